package agent

import (
	"errors"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/disk"
)

// fence makes the workspace the top of a git repository, since the CLIs look
// for skills and instructions in each parent directory up to one. The result takes it down again.
func (l *launch) fence() (remove func(), err error) {
	marker := filepath.Join(l.Workspace, ".git")
	if os.Mkdir(marker, 0o755) != nil {
		return func() {}, nil // it is one already
	}
	repository := marker
	if l.Delivers {
		// A skill's commands must not find a repository that a replay will not have.
		// They pass over an empty .git, and exec does not hand these variables on.
		repository = l.path("repository")
		l.set("GIT_DIR", repository)
		l.set("GIT_WORK_TREE", l.Workspace)
	}
	objects := filepath.Join(repository, "objects")
	err = errors.Join(os.MkdirAll(objects, 0o755), os.MkdirAll(filepath.Join(repository, "refs"), 0o755),
		os.WriteFile(filepath.Join(repository, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644))
	return func() {
		// Neither removal succeeds if the agent has put the repository to use.
		if l.Delivers {
			_ = os.Remove(marker)
		} else if os.Remove(objects) == nil {
			_ = disk.RemoveAll(marker)
		}
	}, err
}
