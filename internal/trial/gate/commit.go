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

// commit commits the candidate's changes on top of the target's parent. It returns "" if they change nothing there.
func (s *state) commit(ctx context.Context, job *flow.Job) (string, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return "", err
	}
	repo := s.repoWithOwnIndex(ctx, job)
	tree, err := s.writeTree(ctx, repo, before, after)
	if err != nil {
		return "", err
	}
	if parentTree, _ := repo.Run(ctx, "rev-parse", s.Target.Parent+"^{tree}"); tree == parentTree {
		return "", nil
	}
	message := s.Result.PullRequest.Title + "\n\n- " + strings.Join(s.Result.Reasons, "\n- ") + "\n"
	commit, err := repo.Pipe(ctx, message, "commit-tree", tree, "-p", s.Target.Parent)
	return strings.TrimSpace(commit), err
}

// repoWithOwnIndex returns the target's repository with an index in the job,
// so that the user's work tree, index and branches stay as they are.
func (s *state) repoWithOwnIndex(ctx context.Context, job *flow.Job) git.Repo {
	index := filepath.Join(flow.PrivateDir(job.Dir()), "index")
	_ = os.Remove(index + ".lock") // a run that was killed may have left one
	repo := git.Repo{Dir: s.Target.Dir, Env: []string{"GIT_INDEX_FILE=" + index}}
	// In most CI jobs, git has no identity to commit under.
	if _, err := repo.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		repo.Env = append(repo.Env,
			"GIT_AUTHOR_NAME="+contract.Tool,
			"GIT_COMMITTER_NAME="+contract.Tool,
			"EMAIL="+contract.Tool+"@localhost",
		)
	}
	return repo
}

// writeTree stores the parent's tree with the changes from one configuration to the other, and returns its ID.
func (s *state) writeTree(ctx context.Context, repo git.Repo, before, after *agentconfig.Set) (string, error) {
	if _, err := repo.Run(ctx, "read-tree", s.Target.Parent); err != nil {
		return "", err
	}
	entries, err := indexEntries(ctx, repo, before, after, s.Ignored)
	if err != nil {
		return "", err
	}
	if _, err := repo.Pipe(ctx, entries, "update-index", "-z", "--replace", "--index-info"); err != nil {
		return "", err
	}
	return repo.Run(ctx, "write-tree")
}

// indexEntries returns the changes from one configuration to another as git update-index reads them.
// No ignored file is added.
func indexEntries(
	ctx context.Context, repo git.Repo, before, after *agentconfig.Set, ignored []string,
) (string, error) {
	prefix, err := repo.Run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return "", err
	}
	// An entry with mode 0 removes a file. It still needs an object ID of the repository's length.
	anyObject, err := repo.Run(ctx, "hash-object", "--stdin")
	if err != nil {
		return "", err
	}
	var entries strings.Builder
	for name := range before.Stored {
		// A file that is only no longer imported, or linked to, is the project's own, and stays.
		if _, kept := after.Stored[name]; !kept && agentconfig.Covers(name) {
			fmt.Fprintf(&entries, "0 %s\t%s\x00", anyObject, prefix+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after.Stored)) {
		file := after.Stored[name]
		if old, had := before.Stored[name]; had && old.Same(file) || slices.Contains(ignored, name) {
			continue
		}
		mode, object, err := writeBlob(ctx, repo, name, file)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", mode, object, prefix+name)
	}
	return entries.String(), nil
}

// writeBlob stores a file as git add would, and returns git's mode for it and its object ID.
func writeBlob(
	ctx context.Context, repo git.Repo, name string, file agentconfig.File,
) (mode, object string, err error) {
	mode = fmt.Sprintf("100%o", file.Mode)
	filters := "--path=" + name
	if file.Mode == fs.ModeSymlink {
		mode = "120000"
		filters = "--no-filters"
	}
	object, err = repo.Pipe(ctx, string(file.Data), "hash-object", "-w", "--stdin", filters)
	return mode, strings.TrimSpace(object), err
}
