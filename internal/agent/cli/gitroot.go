package cli

import (
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/disk"
)

// markGitRoot makes the workspace the top of a git repository, since the CLIs look
// for skills and instructions in each parent directory up to one. Call undo even after an error.
func (l *launch) markGitRoot() (undo func(), err error) {
	dotGit := filepath.Join(l.Workspace, ".git")
	if os.Mkdir(dotGit, 0o755) != nil {
		return func() {}, nil // it is one already
	}
	// In both cases, os.Remove fails and the repository stays if the agent has put it to use.
	if !l.WritesOutput {
		undo = func() {
			if os.Remove(filepath.Join(dotGit, "objects")) == nil {
				_ = disk.RemoveAll(dotGit)
			}
		}
		return undo, initRepository(dotGit)
	}
	// A skill's commands must not find a repository that a replay will not have.
	// They ignore an empty .git, and exec does not pass these variables on.
	repository := l.path("repository")
	l.set("GIT_DIR", repository)
	l.set("GIT_WORK_TREE", l.Workspace)
	return func() { _ = os.Remove(dotGit) }, initRepository(repository)
}

// initRepository writes the least that git takes for a repository.
func initRepository(dir string) error {
	for _, name := range []string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644)
}
