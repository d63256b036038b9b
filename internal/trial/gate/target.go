package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
)

// target is where a pull request would put the candidate's configuration.
type target struct {
	// Dir is the directory whose configuration is replaced, and Parent the commit to build on.
	Dir    string `json:"dir"`
	Parent string `json:"parent"`
	Remote string `json:"remote"`
	// Repository is the address of Remote. It is set only if there are several remotes.
	Repository string `json:"repository,omitempty"`
	// Base is the branch to merge into; if blank, it is the repository's default.
	Base string `json:"base"`
}

// findTarget returns an error if anything that a pull request needs is missing.
// The target then has what was found up to that point, which is enough to describe one.
func (s *state) findTarget(ctx context.Context) (target, error) {
	dir, ref := s.replacedRevision()
	t := target{Dir: dir}
	if git.Top(dir) == "" {
		return t, errors.New("neither side, nor the current directory, is in a git repository")
	}
	parent, err := t.repo().Run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return t, fmt.Errorf("%s has no commit %s", dir, ref)
	}
	t.Parent = parent
	if err := t.chooseRemote(ctx, ref, s.Options); err != nil {
		return t, err
	}
	if err := t.usePushedParent(ctx, ref); err != nil {
		return t, err
	}
	if _, err := exec.LookPath("gh"); err != nil {
		return t, errors.New("gh is not on PATH; install the GitHub CLI, and run `gh auth login`")
	}
	return t, nil
}

// replacedRevision returns the directory and the revision whose configuration the candidate is to replace.
// These are the baseline's if that is in a repository, else the candidate's, else those of the current directory.
func (s *state) replacedRevision() (dir, ref string) {
	if ref, isRevision := strings.CutPrefix(s.Sides.Baseline, agentconfig.GitPrefix); isRevision {
		return s.Dir, ref
	}
	for _, dir := range s.Sides.dirs() {
		if git.Top(dir) != "" {
			return dir, "HEAD"
		}
	}
	return s.Dir, "HEAD"
}

func (t *target) repo() git.Repo { return git.Repo{Dir: t.Dir} }

// chooseRemote sets Remote, Base and Repository, from the options or else from the branch that ref names.
func (t *target) chooseRemote(ctx context.Context, ref string, o Options) error {
	listing, _ := t.repo().Run(ctx, "remote")
	remotes := strings.Fields(listing)
	remote, branch := branchOf(ctx, t.repo(), ref)
	if len(remotes) == 1 {
		remote = remotes[0]
	}
	t.Remote = cmp.Or(o.Remote, remote, "origin")
	t.Base = cmp.Or(o.PRBase, branch)
	if !slices.Contains(remotes, t.Remote) {
		return fmt.Errorf("the repository has no remote %q; add it, or name another with --remote", t.Remote)
	}
	if len(remotes) > 1 {
		address, _ := t.repo().Run(ctx, "remote", "get-url", t.Remote)
		t.Repository = withoutCredentials(address)
	}
	return nil
}

// branchOf returns the branch that ref names, if any, and the remote if it is a remote's branch.
func branchOf(ctx context.Context, repo git.Repo, ref string) (remote, branch string) {
	fullName, _ := repo.Run(ctx, "rev-parse", "--symbolic-full-name", ref)
	if local, ok := strings.CutPrefix(fullName, "refs/heads/"); ok {
		return "", local
	}
	if tracked, ok := strings.CutPrefix(fullName, "refs/remotes/"); ok {
		remote, branch, _ = strings.Cut(tracked, "/")
	}
	return remote, branch
}

func withoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") {
		return address
	}
	u.User = nil
	return u.String()
}

// usePushedParent makes sure that Parent is on the remote's base branch. Otherwise the pull request would also
// bring commits that the user has not pushed, or those of another branch.
func (t *target) usePushedParent(ctx context.Context, ref string) error {
	repo := t.repo()
	remoteRefs := "refs/remotes/" + t.Remote
	if tip, err := repo.Run(ctx, "rev-parse", "--verify", remoteRefs+"/"+cmp.Or(t.Base, "HEAD")); err == nil {
		if !isAncestor(ctx, repo, t.Parent, tip) {
			t.Parent = tip
		}
		return nil
	}
	if fetched, _ := repo.Run(ctx, "for-each-ref", "--count=1", remoteRefs); fetched == "" {
		return nil // nothing is known of the remote
	}
	// Which branch is the default is not known, so any that has the commit will do.
	if t.Base == "" {
		if pushed, _ := repo.Run(ctx, "for-each-ref", "--count=1", "--contains", t.Parent, remoteRefs); pushed != "" {
			return nil
		}
	}
	return fmt.Errorf("%s is not known to be on %s; push or fetch it, or name a branch that is with --pr-base",
		cmp.Or(t.Base, ref), t.Remote)
}
