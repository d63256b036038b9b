package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
)

// maxBody is below the 65,536 characters that GitHub takes.
const maxBody = 60_000

// plan returns nil if git ignores all that changed.
func (s *state) plan(job *flow.Job) *contract.PullRequest {
	pr := &contract.PullRequest{Branch: "agent-config/" + strings.TrimPrefix(filepath.Base(job.Dir()), FlowName+"-"), Base: s.Target.Base}
	for _, change := range s.Result.Changes {
		if !slices.Contains(s.Ignored, change.Path) {
			pr.Files = append(pr.Files, change.Path)
		}
	}
	if len(pr.Files) == 0 {
		return nil
	}
	if pr.Title = "Update the agent configuration: " + pr.Files[0]; len(pr.Files) > 1 {
		pr.Title += fmt.Sprintf(" and %d more", len(pr.Files)-1)
	}
	return pr
}

// openPR pushes the candidate to a new branch and opens a pull request. Each part is done once, however often the node runs.
func openPR(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	pr := s.Result.PullRequest
	if pr == nil || !s.Options.OpenPR {
		return nil, nil
	}
	commit, err := flow.Once(job, "commit", func() (string, error) { return s.commit(ctx, job) })
	if err != nil {
		return nil, err
	}
	if commit == "" {
		s.Result.PullRequest = nil
		s.Result.Notes = append(s.Result.Notes, "no pull request was opened: the repository has these changes already, or git ignores their files")
		return writeReports(ctx, job, s)
	}
	if _, err := (git.Repo{Dir: s.Target.Dir}).Run(ctx, "push", "--quiet", s.Target.Remote, commit+":refs/heads/"+pr.Branch); err != nil {
		return nil, err
	}
	if pr.URL, err = flow.Once(job, "pull request", func() (string, error) { return s.createPR(ctx, job) }); err != nil {
		return nil, err
	}
	pr.Opened = true
	return writeReports(ctx, job, s)
}

var prURL = lazy.Regexp(`https?://\S+`)

func (s *state) createPR(ctx context.Context, job *flow.Job) (string, error) {
	gh, err := exec.LookPath("gh")
	if err != nil {
		return "", err
	}
	var body strings.Builder
	pr, summary := s.Result.PullRequest, s.Result
	summary.PullRequest = nil
	file := filepath.Join(flow.PrivateDir(job.Dir()), "pull_request.md")
	if err := errors.Join(report.Gate(summary).Markdown(&body), os.WriteFile(file, []byte(excerpt.Clip(body.String(), maxBody)), 0o600)); err != nil {
		return "", err
	}
	argv := []string{gh, "pr", "create", "--head", pr.Branch, "--title", pr.Title, "--body-file", file}
	if pr.Base != "" {
		argv = append(argv, "--base", pr.Base)
	}
	// Of several remotes, gh may pick another than the one that has the branch.
	if s.Target.Repository != "" {
		argv = append(argv, "--repo", s.Target.Repository)
	}
	result, err := proc.Check(ctx, proc.Command{Argv: argv, Dir: s.Target.Dir, Env: append(git.Environ(), "GH_PROMPT_DISABLED=1"), Timeout: 2 * time.Minute})
	// After a kill between the request and its answer, gh names the one that it made.
	if stderr := result.Stderr.String(); err != nil && strings.Contains(stderr, "already exists") && prURL().MatchString(stderr) {
		return prURL().FindString(stderr), nil
	}
	return prURL().FindString(result.Stdout.String()), err
}
