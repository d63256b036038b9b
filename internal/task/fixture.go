package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/otiai10/copy"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/casefile"
	"skill-publish-verify/internal/digest"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/skill"
)

// Stage is where a job keeps its own copy of each task's starting files, so that
// every trial begins alike whatever happens to the originals.
type Stage string

// dir is the same for tasks that begin alike.
func (s Stage) dir(t Task) string {
	return filepath.Join(string(s), digest.Of(t.Fixture, t.Inputs, len(t.Expect) > 0)[:16])
}

// Set copies the starting files of the tasks. Paths in secret, which are absolute
// with links resolved, are left out, and so are the tasks' own files. So are the paths in without, relative to a fixture.
func (s Stage) Set(ctx context.Context, tasks []Task, secret, without []string) error {
	if err := disk.RemoveAll(string(s)); err != nil {
		return err
	}
	secret = slices.Concat(secret, Files(tasks))
	for _, t := range tasks {
		dir := s.dir(t)
		if disk.Exists(dir) {
			continue
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		sources := t.Inputs
		if t.Fixture != "" {
			sources = append([]casefile.Input{{Source: t.Fixture, Name: "."}}, sources...)
		}
		for _, in := range sources {
			left := slices.Clone(secret)
			for _, name := range without {
				left = append(left, filepath.Join(in.Source, name))
			}
			if len(t.Expect) > 0 {
				left = append(left, filepath.Join(in.Source, AnswerFile))
			}
			if slices.ContainsFunc(secret, func(path string) bool { return disk.Within(in.Source, path) }) {
				left = append(left, filepath.Join(in.Source, ".git")) // whose history has them too
			}
			if err := copyFixture(ctx, in.Source, filepath.Join(dir, in.Name), left); err != nil {
				return contract.Errorf(contract.CodeCopy, "cannot copy %s for task %s: %w; check that its files are readable", in.Source, t.ID, err)
			}
		}
	}
	return nil
}

// copyFixture leaves no link in the copy that leads back to an original, which an agent could then read or change.
func copyFixture(ctx context.Context, src, dst string, left []string) error {
	staysInside := func(link string) bool {
		target, _ := os.Readlink(link)
		resolved, err := disk.Real(link)
		return !filepath.IsAbs(target) && disk.Within(src, filepath.Join(filepath.Dir(link), target)) && (err != nil || disk.Within(src, resolved) && !slices.Contains(left, resolved))
	}
	return copy.Copy(src, dst, copy.Options{
		PermissionControl: skill.WritableDirs,
		OnSymlink: func(link string) copy.SymlinkAction {
			if staysInside(link) {
				return copy.Shallow
			}
			return copy.Deep
		},
		Skip: func(info os.FileInfo, from, _ string) (bool, error) {
			// A linked worktree's .git is a file that leads to the user's repository.
			if slices.Contains(left, from) || info.Name() == ".git" && !info.IsDir() {
				return true, nil
			}
			if info.Mode()&os.ModeSymlink == 0 || staysInside(from) {
				return !info.IsDir() && !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0, ctx.Err()
			}
			resolved, _ := disk.Real(from)
			if target, err := os.Stat(from); err != nil || !target.Mode().IsRegular() || slices.Contains(left, resolved) {
				zerolog.Ctx(ctx).Warn().Msgf("%s is left out: it is a link to what an agent must not reach", from)
				return true, nil
			}
			return false, nil
		},
	})
}

// Furnish fills a workspace for a trial.
func (s Stage) Furnish(t Task, arm Arm, workspace string) error {
	if err := skill.CopyAll(s.dir(t), workspace); err != nil || arm.Furnish == nil {
		return err
	}
	return arm.Furnish(workspace)
}

// Hidden returns the directories that an agent must not read: those of the tasks' files and of more, and the repositories around them.
func Hidden(tasks []Task, more ...string) []string {
	dirs := slices.Clone(more)
	for _, file := range Files(tasks) {
		dirs = append(dirs, filepath.Dir(file))
	}
	return agent.HiddenWith(dirs...)
}
