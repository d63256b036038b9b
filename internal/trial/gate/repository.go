package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
)

// checkRepository notes the changed files that a pull request would get wrong: those that it would revert,
// which is an error under --open-pr, and those that it would leave out.
func (s *state) checkRepository(ctx context.Context, changed []string) error {
	if reverted := s.revertedFiles(ctx, changed); len(reverted) > 0 {
		note := fmt.Sprintf("the candidate's branch lacks what %s has since changed in %s, "+
			"so that counts as taken back; merge or rebase first", s.Options.Baseline, shortList(reverted))
		if s.Options.OpenPR {
			return contract.Errorf(contract.CodeInput, "--open-pr could not be done: %s", note)
		}
		s.Result.Notes = append(s.Result.Notes, note)
	}
	s.Ignored = s.ignoredFiles(ctx, changed)
	if len(s.Ignored) > 0 {
		s.Result.Notes = append(s.Result.Notes, fmt.Sprintf(
			"git ignores %s, so that is part of what is tested and not of a pull request; a gain may rest on it",
			shortList(s.Ignored)))
	}
	return nil
}

// revertedFiles returns those of the changed files that the baseline changed after the candidate's branch left it.
// The candidate only lacks those changes, but a pull request would revert them.
func (s *state) revertedFiles(ctx context.Context, changed []string) []string {
	base, isRevision := strings.CutPrefix(s.Sides.Baseline, agentconfig.GitPrefix)
	if !isRevision {
		return nil
	}
	repo := git.Repo{Dir: s.Sides.Candidate}
	tip := "HEAD"
	if ref, isRevision := strings.CutPrefix(s.Sides.Candidate, agentconfig.GitPrefix); isRevision {
		repo.Dir = s.Dir
		tip = ref
		if isAncestor(ctx, repo, tip, base) {
			return nil // a user who names an earlier revision means to go back to it
		}
	}
	// This fails, and lists nothing, if the two have no history in common.
	listing, _ := repo.Run(ctx, "diff", "--name-only", "--no-renames", "--relative", "-z", tip+"..."+base, "--")
	return slices.DeleteFunc(strings.Split(listing, "\x00"), func(name string) bool {
		return !slices.Contains(changed, name)
	})
}

// ignoredFiles returns those of the changed files that git would keep out of a pull request.
func (s *state) ignoredFiles(ctx context.Context, changed []string) []string {
	if s.Target.Parent == "" {
		return nil
	}
	repo := git.Repo{Dir: s.Target.Dir}
	var ignored []string
	// They are asked about one by one, since git rejects a whole list if one path lies behind a link.
	for _, name := range changed {
		if _, err := repo.Run(ctx, "check-ignore", "--quiet", "./"+name); err == nil {
			ignored = append(ignored, name)
		}
	}
	return ignored
}

func isAncestor(ctx context.Context, repo git.Repo, ancestor, descendant string) bool {
	_, err := repo.Run(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}
