package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
)

// Stage is the directory where a job keeps its own copy of each task's starting files,
// so that every trial begins alike whatever happens to the originals.
type Stage string

// StageOf returns the Stage of a job.
func StageOf(job *flow.Job) Stage {
	return Stage(filepath.Join(flow.PrivateDir(job.Dir()), "fixtures"))
}

// Exclude says what to leave out of the copies of the starting files.
type Exclude struct {
	// Paths are absolute, with their links resolved.
	Paths []string
	// Names are relative to each fixture.
	Names []string
}

// Fill copies the starting files of the tasks, and sets Staged in each. The tasks' answers are always left out.
func (s Stage) Fill(ctx context.Context, tasks []Task, exclude Exclude) error {
	if err := disk.RemoveAll(string(s)); err != nil {
		return err
	}
	exclude.Paths = slices.Concat(exclude.Paths, Answers(tasks))
	assignFolders(tasks)
	for _, t := range tasks {
		if err := s.copyHiddenTests(ctx, t); err != nil {
			return err
		}
		if err := s.copyStartingFiles(ctx, t, exclude); err != nil {
			return err
		}
	}
	return nil
}

// assignFolders sets Staged to a number, which is the same for tasks that start with the same files.
func assignFolders(tasks []Task) {
	folders := map[string]string{}
	for i, t := range tasks {
		key := digest.Of(t.Fixture, t.Inputs, len(t.Expect) > 0)
		if folders[key] == "" {
			folders[key] = strconv.Itoa(len(folders) + 1)
		}
		tasks[i].Staged = folders[key]
	}
}

func (s Stage) startDir(t Task) string { return filepath.Join(string(s), t.Staged) }

// hasHiddenTests reports whether a check uses files from the task's private directory.
func (t Task) hasHiddenTests() bool {
	usesTaskDir := func(c Check) bool { return strings.Contains(c.Cmd, taskDirVariable) }
	return t.privateDir() != "" && slices.ContainsFunc(t.Checks, usesTaskDir)
}

// testsDir returns the value of taskDirVariable.
func (s Stage) testsDir(t Task) string {
	if t.hasHiddenTests() {
		return filepath.Join(string(s), "tests-"+digest.Of(t.ID)[:16])
	}
	return filepath.Dir(t.File)
}

func (s Stage) copyHiddenTests(ctx context.Context, t Task) error {
	if !t.hasHiddenTests() {
		return nil
	}
	tests := fixture{root: t.privateDir(), excluded: []string{t.Fixture}}
	if err := tests.copyTo(ctx, s.testsDir(t)); err != nil {
		return contract.Errorf(contract.CodeCopy, "cannot copy %s: %w; check that its files are readable", tests.root, err)
	}
	return nil
}

func (s Stage) copyStartingFiles(ctx context.Context, t Task, exclude Exclude) error {
	dir := s.startDir(t)
	if disk.Exists(dir) {
		return nil // an earlier task starts with the same files
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := t.Inputs
	if t.Fixture != "" {
		files = append([]File{{Source: t.Fixture, Name: "."}}, files...)
	}
	for _, file := range files {
		source := fixture{root: file.Source, excluded: exclude.pathsFor(t, file.Source)}
		if err := source.copyTo(ctx, filepath.Join(dir, file.Name)); err != nil {
			return contract.Errorf(contract.CodeCopy,
				"cannot copy %s for task %s: %w; check that its files are readable", file.Source, t.ID, err)
		}
	}
	return nil
}

// pathsFor returns the absolute paths to leave out when source is copied for a task.
func (e Exclude) pathsFor(t Task, source string) []string {
	paths := slices.Clone(e.Paths)
	for _, name := range e.Names {
		paths = append(paths, filepath.Join(source, name))
	}
	if len(t.Expect) > 0 {
		paths = append(paths, filepath.Join(source, answerFile))
	}
	// The history of a repository would still have what is left out of its work tree.
	if slices.ContainsFunc(e.Paths, func(path string) bool { return disk.Within(source, path) }) {
		paths = append(paths, filepath.Join(source, ".git"))
	}
	return paths
}

// Populate fills a workspace for a trial.
func (s Stage) Populate(ctx context.Context, t Task, arm Arm, workspace string) error {
	if err := skill.CopyAll(s.startDir(t), workspace); err != nil {
		return err
	}
	if arm.Populate != nil {
		if err := arm.Populate(workspace); err != nil {
			return err
		}
	}
	if disk.Exists(filepath.Join(workspace, ".git")) {
		commitConfiguration(ctx, workspace)
	}
	return nil
}

// commitConfiguration commits an arm's files in a workspace that is a repository. Otherwise a check would see them
// as changes, and git stash would undo them. Errors are ignored, since a task's repository may be broken on purpose.
func commitConfiguration(ctx context.Context, workspace string) {
	repo := git.Repo{Dir: workspace, Env: []string{
		"GIT_DIR=" + filepath.Join(workspace, ".git"),
		"GIT_WORK_TREE=" + workspace,
		"GIT_LITERAL_PATHSPECS=1",
		"GIT_AUTHOR_NAME=" + contract.Tool,
		"GIT_COMMITTER_NAME=" + contract.Tool,
		"EMAIL=" + contract.Tool + "@localhost",
	}}
	listChanged := append([]string{"ls-files", "-z", "--modified", "--others", "--"}, agentconfig.Places()...)
	paths, _ := repo.Pipe(ctx, "", listChanged...)
	_, _ = repo.Pipe(ctx, paths, "update-index", "--add", "--remove", "-z", "--stdin")
	_, _ = repo.Pipe(ctx, paths, "-c", "core.hooksPath=/dev/null", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--only", "--allow-empty", "--message", "Configure the agent",
		"--pathspec-from-file=-", "--pathspec-file-nul")
}
