package skill

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
)

// Missed returns what is left out of the skill in dir and may be missed: bad links
// and the like, and what git ignores though SKILL.md names it.
func (t *Tree) Missed(dir string) []contract.LeftOut {
	names := namer(dir)
	missed := []contract.LeftOut{} // never nil, which would change the digest
	for _, out := range t.LeftOut {
		if !Routine(out.Reason) || out.Reason == OutIgnored && names(out.Path) {
			missed = append(missed, out)
		}
	}
	return missed
}

// namer returns a function that reports whether the SKILL.md in dir names a file, or something in a directory.
func namer(dir string) func(path string) bool {
	paths := sync.OnceValue(func() map[string]bool {
		text, _ := contract.ReadText(filepath.Join(dir, FileName), contract.MaxSkillMDBytes)
		found := map[string]bool{}
		for _, word := range fileWord().FindAllString(text, -1) {
			// It may be written from anywhere above the skill.
			parts := strings.Split(word, "/")
			for first := range min(len(parts), 10) {
				for end := first + 1; end <= min(len(parts), 20); end++ {
					found[strings.Join(parts[first:end], "/")] = true
				}
			}
		}
		return found
	})
	return func(path string) bool { return paths()[path] }
}

var fileWord = lazy.Regexp(`[\pL\pN_./-]*\.\w+`)

// Digest names the skill in dir by what a new user would get of it, less the
// files for which skip, if given, is true. Its folder's name counts, and so does what is Missed.
func (t *Tree) Digest(dir string, skip func(path string) bool) (string, error) {
	skipped := func(name string) bool { return skip != nil && skip(filepath.Join(dir, name)) }
	sum, err := digest.Files(dir, slices.DeleteFunc(slices.Clone(t.Files), skipped))
	missed := slices.DeleteFunc(t.Missed(dir), func(out contract.LeftOut) bool { return skipped(out.Path) })
	return digest.Of(filepath.Base(dir), sum, t.MainIgnored, missed), err
}
