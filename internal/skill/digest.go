package skill

import (
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/digest"
)

// Digest names the skill in dir by what a new user would get of it, less the
// files for which skip, if given, is true. Its folder's name counts, and so do its bad links.
func (t *Tree) Digest(dir string, skip func(path string) bool) (string, error) {
	files := slices.DeleteFunc(slices.Clone(t.Files), func(name string) bool { return skip != nil && skip(filepath.Join(dir, name)) })
	faults := slices.DeleteFunc(slices.Clone(t.LeftOut), func(out contract.LeftOut) bool {
		return out.Reason == OutLocal || out.Reason == OutTests || out.Reason == OutIgnored
	})
	sum, err := digest.Files(dir, files)
	return digest.Of(filepath.Base(dir), sum, t.MainIgnored, append([]contract.LeftOut{}, faults...)), err
}
