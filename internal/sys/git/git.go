// Package git runs git.
package git

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// Repo is a directory in a repository.
type Repo struct {
	Dir string
	// Env is added to the user's variables.
	Env []string
}

// hookVariables are set inside a git hook, where they would point at another repository.
var hookVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
}

// Environ returns the user's variables without those that choose a repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
}

// Pipe runs git with stdin, and returns all of its stdout.
func (r Repo) Pipe(ctx context.Context, stdin string, args ...string) (string, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	_, err = proc.Check(ctx, proc.Command{
		// A repository's own fsmonitor setting names a program to run.
		Argv:       append([]string{program, "-c", "core.fsmonitor=false", "--no-optional-locks"}, args...),
		Dir:        r.Dir,
		Env:        slices.Concat(Environ(), r.Env, []string{"GIT_TERMINAL_PROMPT=0"}),
		Stdin:      stdin,
		Stdout:     &out,
		Timeout:    5 * time.Minute,
		SelfEnding: true,
	})
	return out.String(), err
}

// Run runs git, and returns its stdout without the last line feed.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Pipe(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Top returns the top of the work tree that dir is in, or "" if it is in none. It does not run git.
func Top(dir string) string {
	for !disk.Exists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}
