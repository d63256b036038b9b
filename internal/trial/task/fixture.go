package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/otiai10/copy"
	"github.com/rs/zerolog"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// fixture is a file or directory of the user's that is copied for a task.
type fixture struct {
	root string
	// excluded are the absolute paths to leave out.
	excluded []string
}

// copyTo makes a copy without any link back to an original, which an agent could otherwise read or change.
func (f fixture) copyTo(ctx context.Context, dst string) error {
	return copy.Copy(f.root, dst, copy.Options{
		PermissionControl: skill.WritableDirs,
		OnSymlink: func(link string) copy.SymlinkAction {
			if f.staysInside(link) {
				return copy.Shallow
			}
			return copy.Deep
		},
		Skip: func(info os.FileInfo, path, _ string) (bool, error) {
			return f.skips(ctx, path, info), ctx.Err()
		},
	})
}

// skips reports whether an entry is left out of the copy. It warns of a link that is.
func (f fixture) skips(ctx context.Context, path string, info os.FileInfo) bool {
	// The .git of a linked worktree is a file that leads to the user's repository.
	isGitFile := info.Name() == ".git" && !info.IsDir()
	if f.excludes(path) || isGitFile || generated.ByUs(path, info.Mode()) {
		return true
	}
	if info.Mode()&os.ModeSymlink == 0 {
		return !info.IsDir() && !info.Mode().IsRegular()
	}
	if f.staysInside(path) || f.canCopyTarget(path) {
		return false
	}
	zerolog.Ctx(ctx).Warn().Msgf("%s is left out: it is a link to a task's answers, to nothing, "+
		"or to a directory outside the fixture; copy in what the agent needs", path)
	return true
}

func (f fixture) excludes(path string) bool { return slices.Contains(f.excluded, path) }

// staysInside reports whether a link can be copied as it is, because it then points into the copy.
func (f fixture) staysInside(link string) bool {
	target, _ := os.Readlink(link)
	if filepath.IsAbs(target) || !disk.Within(f.root, filepath.Join(filepath.Dir(link), target)) {
		return false
	}
	resolved, err := disk.Real(link)
	if err != nil {
		return true // it points at nothing, in the copy as well
	}
	return disk.Within(f.root, resolved) && !f.excludes(resolved)
}

// canCopyTarget reports whether a link leads to a regular file that may be copied in its place.
func (f fixture) canCopyTarget(link string) bool {
	info, err := os.Stat(link)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	resolved, _ := disk.Real(link)
	return !f.excludes(resolved)
}
