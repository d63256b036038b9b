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
	// Repository is the remote's address, if there are several.
	Repository string `json:"repository,omitempty"`
	// Base is the branch to merge into; if blank, it is the repository's default.
	Base string `json:"base"`
}

// findTarget goes by the baseline, since that is what the candidate is to replace. It
// fails if anything is lacking for a pull request, so that no trial is paid for in vain.
func (s *state) findTarget(ctx context.Context) (target, error) {
	t, ref := target{Dir: s.Dir}, "HEAD"
	if given, ok := strings.CutPrefix(s.Sides[baseline], agentconfig.GitPrefix); ok {
		ref = given
	} else if git.Top(s.Sides[baseline]) != "" {
		t.Dir = s.Sides[baseline]
	} else if git.Top(s.Sides[candidate]) != "" && !strings.HasPrefix(s.Sides[candidate], agentconfig.GitPrefix) {
		t.Dir = s.Sides[candidate]
	}
	if git.Top(t.Dir) == "" {
		return t, errors.New("neither side, nor the current directory, is in a git repository")
	}
	repo := git.Repo{Dir: t.Dir}
	var err error
	if t.Parent, err = repo.Run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}"); err != nil {
		return t, fmt.Errorf("%s has no commit %s", t.Dir, ref)
	}
	listing, _ := repo.Run(ctx, "remote")
	remotes := strings.Fields(listing)
	full, _ := repo.Run(ctx, "rev-parse", "--symbolic-full-name", ref)
	if branch, ok := strings.CutPrefix(full, "refs/heads/"); ok {
		t.Base = branch
	} else if tracked, ok := strings.CutPrefix(full, "refs/remotes/"); ok {
		t.Remote, t.Base, _ = strings.Cut(tracked, "/")
	}
	if len(remotes) == 1 {
		t.Remote = remotes[0]
	}
	t.Remote, t.Base = cmp.Or(s.Options.Remote, t.Remote, "origin"), cmp.Or(s.Options.PRBase, t.Base)
	if !slices.Contains(remotes, t.Remote) {
		return t, fmt.Errorf("the repository has no remote %q; add it, or name another with --remote", t.Remote)
	}
	if address, _ := repo.Run(ctx, "remote", "get-url", t.Remote); len(remotes) > 1 {
		if u, err := url.Parse(address); err == nil && strings.HasPrefix(u.Scheme, "http") {
			u.User = nil
			address = u.String()
		}
		t.Repository = address
	}
	// The pull request is to have one commit: none that the user has not pushed, and none of another branch.
	tip, noTip := repo.Run(ctx, "rev-parse", "--verify", "refs/remotes/"+t.Remote+"/"+cmp.Or(t.Base, "HEAD"))
	known, _ := repo.Run(ctx, "for-each-ref", "--count=1", "refs/remotes/"+t.Remote)
	pushed, _ := repo.Run(ctx, "for-each-ref", "--count=1", "--contains", t.Parent, "refs/remotes/"+t.Remote)
	if _, err := repo.Run(ctx, "merge-base", "--is-ancestor", t.Parent, cmp.Or(tip, "HEAD")); noTip == nil && err != nil {
		t.Parent = tip
	} else if noTip != nil && known != "" && (pushed == "" || t.Base != "") {
		return t, fmt.Errorf("%s is not known to be on %s; push or fetch it, or name a branch that is with --pr-base", cmp.Or(t.Base, ref), t.Remote)
	}
	if _, err := exec.LookPath("gh"); err != nil {
		return t, errors.New("gh is not on PATH; install the GitHub CLI, and run `gh auth login`")
	}
	return t, nil
}
