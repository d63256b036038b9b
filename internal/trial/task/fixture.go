package task

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/otiai10/copy"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
)

// Stage is where a job keeps its own copy of each task's starting files, so that
// every trial begins alike whatever happens to the originals.
type Stage string

func (s Stage) dir(t Task) string { return filepath.Join(string(s), t.Staged) }

// taskDirVariable tells a check where the directory of its task's file is.
const taskDirVariable = "SKILL_VERIFY_TASK_DIR"

func (t Task) hasHiddenTests() bool {
	return t.ownDir() != "" && slices.ContainsFunc(t.Checks, func(c Check) bool { return strings.Contains(c.Cmd, taskDirVariable) })
}

// testsOf returns the value of taskDirVariable.
func (s Stage) testsOf(t Task) string {
	if t.hasHiddenTests() {
		return filepath.Join(string(s), "tests-"+digest.Of(t.ID)[:16])
	}
	return filepath.Dir(t.File)
}

// Set copies the starting files of the tasks, and notes in each where they are. Paths in secret, which are absolute
// with links resolved, are left out, and so are the tasks' own files. So are the paths in without, relative to a fixture.
func (s Stage) Set(ctx context.Context, tasks []Task, secret, without []string) error {
	if err := disk.RemoveAll(string(s)); err != nil {
		return err
	}
	secret = slices.Concat(secret, Answers(tasks))
	alike := map[string]string{}
	for i := range tasks {
		t := &tasks[i]
		start := digest.Of(t.Fixture, t.Inputs, len(t.Expect) > 0)
		alike[start] = cmp.Or(alike[start], fmt.Sprint(len(alike)+1))
		t.Staged = alike[start]
	}
	for _, t := range tasks {
		if t.hasHiddenTests() {
			if err := copyFixture(ctx, t.ownDir(), s.testsOf(t), []string{t.Fixture}); err != nil {
				return contract.Errorf(contract.CodeCopy, "cannot copy %s: %w; check that its files are readable", t.ownDir(), err)
			}
		}
		dir := s.dir(t)
		if disk.Exists(dir) {
			continue
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		sources := t.Inputs
		if t.Fixture != "" {
			sources = append([]File{{Source: t.Fixture, Name: "."}}, sources...)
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
			if slices.Contains(left, from) || info.Name() == ".git" && !info.IsDir() || generated.ByUs(from, info.Mode()) {
				return true, nil
			}
			if info.Mode()&os.ModeSymlink == 0 || staysInside(from) {
				return !info.IsDir() && !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0, ctx.Err()
			}
			resolved, _ := disk.Real(from)
			if target, err := os.Stat(from); err != nil || !target.Mode().IsRegular() || slices.Contains(left, resolved) {
				zerolog.Ctx(ctx).Warn().Msgf("%s is left out: it is a link to a task's answers, to nothing, or to a directory outside the fixture; copy in what the agent needs", from)
				return true, nil
			}
			return false, nil
		},
	})
}

// Populate fills a workspace for a trial.
func (s Stage) Populate(ctx context.Context, t Task, arm Arm, workspace string) error {
	err := skill.CopyAll(s.dir(t), workspace)
	if err == nil && arm.Populate != nil {
		err = arm.Populate(workspace)
	}
	if err == nil && disk.Exists(filepath.Join(workspace, ".git")) {
		commitConfiguration(ctx, workspace)
	}
	return err
}

// commitConfiguration keeps an arm's files from showing as changes in a fixture that is a repository,
// where a check would see them and git stash would undo them. It does what it can: the repository may be broken on purpose.
func commitConfiguration(ctx context.Context, workspace string) {
	repo := git.Repo{Dir: workspace, Env: []string{
		"GIT_DIR=" + filepath.Join(workspace, ".git"), "GIT_WORK_TREE=" + workspace, "GIT_LITERAL_PATHSPECS=1",
		"GIT_AUTHOR_NAME=" + contract.Tool, "GIT_COMMITTER_NAME=" + contract.Tool, "EMAIL=" + contract.Tool + "@localhost",
	}}
	paths, _ := repo.Pipe(ctx, "", append([]string{"ls-files", "-z", "--modified", "--others", "--"}, agentconfig.Places()...)...)
	_, _ = repo.Pipe(ctx, paths, "update-index", "--add", "--remove", "-z", "--stdin")
	_, _ = repo.Pipe(ctx, paths, "-c", "core.hooksPath=/dev/null", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--only", "--allow-empty", "--message", "Configure the agent", "--pathspec-from-file=-", "--pathspec-file-nul")
}

// Hidden returns the directories that an agent must not read: those of the tasks' files and of more, and the repositories around them.
func Hidden(tasks []Task, more ...string) []string {
	dirs := slices.Clone(more)
	for _, file := range Files(tasks) {
		dirs = append(dirs, filepath.Dir(file))
	}
	return batch.DirsToHide(dirs...)
}
