package skill

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/digest"
)

// Missed returns what is left out of the skill in dir and may be missed: bad links
// and the like, and what git ignores though SKILL.md names it.
func (t *Tree) Missed(dir string) []contract.LeftOut {
	text, _ := contract.ReadText(filepath.Join(dir, FileName), contract.MaxSkillMDBytes)
	return slices.DeleteFunc(append([]contract.LeftOut{}, t.LeftOut...), func(out contract.LeftOut) bool {
		return Routine(out.Reason) && (out.Reason != OutIgnored || !strings.Contains(text, path.Base(out.Path)))
	})
}

// Digest names the skill in dir by what a new user would get of it, less the
// files for which skip, if given, is true. Its folder's name counts, and so does what is Missed.
func (t *Tree) Digest(dir string, skip func(path string) bool) (string, error) {
	skipped := func(name string) bool { return skip != nil && skip(filepath.Join(dir, name)) }
	sum, err := digest.Files(dir, slices.DeleteFunc(slices.Clone(t.Files), skipped))
	missed := slices.DeleteFunc(t.Missed(dir), func(out contract.LeftOut) bool { return skipped(out.Path) })
	return digest.Of(filepath.Base(dir), sum, t.MainIgnored, missed), err
}
