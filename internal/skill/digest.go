package skill

import (
	"io/fs"
	"os"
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
	if skip == nil {
		skip = func(string) bool { return false }
	}
	sum, err := t.sum(dir, skip)
	missed := slices.DeleteFunc(t.Missed(dir), func(out contract.LeftOut) bool {
		return skip(filepath.Join(dir, out.Path))
	})
	return digest.Of(filepath.Base(dir), sum, t.MainIgnored, missed), err
}

// PluginDigest names what a copy takes of the rest of the plugin. It is "" if there is no plugin.
func (t *Tree) PluginDigest() (string, error) {
	if t.source == nil {
		return "", nil
	}
	taken, _ := t.choose()
	sums := []string{t.PluginPath}
	for _, name := range taken {
		part := t.source.part(name)
		sum, err := part.digest()
		if err != nil {
			return "", err
		}
		if sum != noFiles { // what a run leaves in the plugin, and is not published, changes nothing
			sums = append(sums, sum)
		}
	}
	return digest.Of(sums), nil
}

var noFiles, _ = digest.Files("", nil)

// sum names the content and modes of the files in dir, as a copy has them.
func (t *Tree) sum(dir string, skip func(path string) bool) (string, error) {
	names := slices.DeleteFunc(slices.Clone(t.Files), func(name string) bool { return skip(filepath.Join(dir, name)) })
	sum, err := digest.Files(dir, names)
	if err != nil {
		return "", err
	}
	// A copy differs from the folder where git has another mode, and where a link is followed.
	for _, name := range names {
		path := filepath.Join(dir, name)
		mode := t.Entries[name]
		if info, err := os.Lstat(path); err == nil && (info.Mode()^mode)&(fs.ModeType|0o100) == 0 {
			continue
		}
		content, err := digest.File(path)
		if err != nil {
			return "", err
		}
		sum = digest.Of(sum, name, mode, content)
	}
	return sum, nil
}
