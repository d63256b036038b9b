package gate

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
)

// commit builds the commit in an index of its own, so that the user's work tree, index and branches stay as they are.
// It returns "" if there is nothing to commit.
func (s *state) commit(ctx context.Context, job *flow.Job) (string, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return "", err
	}
	index := filepath.Join(flow.PrivateDir(job.Dir()), "index")
	_ = os.Remove(index + ".lock") // that of a run that was killed, if any
	repo := git.Repo{Dir: s.Target.Dir, Env: []string{"GIT_INDEX_FILE=" + index}}
	if _, err := repo.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil { // as in most CI jobs
		repo.Env = append(repo.Env, "GIT_AUTHOR_NAME="+contract.Tool, "GIT_COMMITTER_NAME="+contract.Tool, "EMAIL="+contract.Tool+"@localhost")
	}
	if _, err := repo.Run(ctx, "read-tree", s.Target.Parent); err != nil {
		return "", err
	}
	entries, err := indexEntries(ctx, repo, before, after, s.Ignored)
	if err == nil {
		_, err = repo.Pipe(ctx, entries, "update-index", "-z", "--replace", "--index-info")
	}
	if err != nil {
		return "", err
	}
	tree, err := repo.Run(ctx, "write-tree")
	if old, _ := repo.Run(ctx, "rev-parse", s.Target.Parent+"^{tree}"); err != nil || tree == old {
		return "", err
	}
	message := s.Result.PullRequest.Title + "\n\n- " + strings.Join(s.Result.Reasons, "\n- ") + "\n"
	commit, err := repo.Pipe(ctx, message, "commit-tree", tree, "-p", s.Target.Parent)
	return strings.TrimSpace(commit), err
}

// indexEntries returns the changes from one configuration to another, less the ignored files, as git update-index reads them.
func indexEntries(ctx context.Context, repo git.Repo, before, after *agentconfig.Set, ignored []string) (string, error) {
	prefix, err := repo.Run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return "", err
	}
	empty, err := repo.Run(ctx, "hash-object", "--stdin")
	if err != nil {
		return "", err
	}
	var entries strings.Builder
	for name := range before.Stored {
		// A file that is merely no longer imported, or linked to, is the project's own, and stays.
		if _, kept := after.Stored[name]; !kept && agentconfig.Covers(name) {
			fmt.Fprintf(&entries, "0 %s\t%s\x00", empty, prefix+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after.Stored)) {
		file := after.Stored[name]
		if old, had := before.Stored[name]; had && old.Same(file) || slices.Contains(ignored, name) {
			continue
		}
		mode, filters := fmt.Sprintf("100%o", file.Mode), "--path="+name
		if file.Mode == fs.ModeSymlink {
			mode, filters = "120000", "--no-filters"
		}
		object, err := repo.Pipe(ctx, string(file.Data), "hash-object", "-w", "--stdin", filters)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", mode, strings.TrimSpace(object), prefix+name)
	}
	return entries.String(), nil
}
