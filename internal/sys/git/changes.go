package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

const deepen = "fetch the history with `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"

// ChangedSince returns the absolute paths that differ between the work tree and the merge base of ref and HEAD.
// Untracked files are among them, and both names of a renamed one. Dir must be the top of the work tree.
func (r Repo) ChangedSince(ctx context.Context, ref string) ([]string, error) {
	base, err := r.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, args := range [][]string{
		// Without the refresh, a file that was only touched would be listed.
		{"-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames", base, "--"},
		{"ls-files", "-z", "--others", "--exclude-standard"},
	} {
		listing, err := r.Pipe(ctx, "", args...)
		if err != nil {
			return nil, contract.Errorf(contract.CodeInput,
				"cannot list the changes in %s: %w; see whether `git status` works there", r.Dir, err)
		}
		for name := range strings.SplitSeq(listing, "\x00") {
			if name != "" {
				paths = append(paths, filepath.Join(r.Dir, name))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (r Repo) mergeBase(ctx context.Context, ref string) (string, error) {
	shallow, err := r.Run(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", contract.Errorf(contract.CodeInput,
			"cannot read the repository in %s: %w; see whether `git status` works there", r.Dir, err)
	}
	commit, err := r.commit(ctx, ref)
	if err != nil {
		remedy := "name a branch, tag or commit, such as origin/main, and fetch it first if it is only on the server"
		if shallow == "true" {
			remedy += ". This clone is shallow: " + deepen
		}
		return "", contract.Errorf(contract.CodeInput, "the repository in %s has no commit %q; %s", r.Dir, ref, remedy)
	}
	base, err := r.Run(ctx, "merge-base", commit, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case shallow == "true":
		return "", contract.Errorf(contract.CodeInput,
			"%s is a shallow clone, which has no merge base of %q and HEAD; %s", r.Dir, ref, deepen)
	default:
		return "", contract.Errorf(contract.CodeInput,
			"%q and HEAD have no merge base in %s; name the branch that this one was started from", ref, r.Dir)
	}
}

// commit returns the ID of the commit that ref names.
func (r Repo) commit(ctx context.Context, ref string) (string, error) {
	return r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}
