package gate

import (
	"context"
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

const (
	// maxBodyChars is below the 65,536 characters that GitHub takes.
	maxBodyChars = 60_000
	ghTimeout    = 2 * time.Minute
)

var prURL = lazy.Regexp(`https?://\S+`)

// planPR describes the pull request that would promote the candidate. It returns nil if git ignores all that changed.
func (s *state) planPR(job *flow.Job) *contract.PullRequest {
	var files []string
	for _, change := range s.Result.Changes {
		if !slices.Contains(s.Ignored, change.Path) {
			files = append(files, change.Path)
		}
	}
	if len(files) == 0 {
		return nil
	}
	title := "Update the agent configuration: " + files[0]
	if len(files) > 1 {
		title += fmt.Sprintf(" and %d more", len(files)-1)
	}
	jobID := strings.TrimPrefix(filepath.Base(job.Dir()), FlowName+"-")
	return &contract.PullRequest{Branch: "agent-config/" + jobID, Base: s.Target.Base, Title: title, Files: files}
}

// openPR pushes the candidate to a new branch and opens a pull request.
// However often the node runs, it makes one commit and one pull request.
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
		s.Result.Notes = append(s.Result.Notes,
			"no pull request was opened: the repository has these changes already, or git ignores their files")
		return writeReports(ctx, job, s)
	}
	refspec := commit + ":refs/heads/" + pr.Branch
	if _, err := s.Target.repo().Run(ctx, "push", "--quiet", s.Target.Remote, refspec); err != nil {
		return nil, err
	}
	pr.URL, err = flow.Once(job, "pull request", func() (string, error) { return s.createPR(ctx, job) })
	if err != nil {
		return nil, err
	}
	pr.Opened = true
	return writeReports(ctx, job, s)
}

// createPR opens the pull request with gh, and returns its address.
func (s *state) createPR(ctx context.Context, job *flow.Job) (string, error) {
	gh, err := exec.LookPath("gh")
	if err != nil {
		return "", err
	}
	bodyFile := filepath.Join(flow.PrivateDir(job.Dir()), "pull_request.md")
	if err := writePRBody(bodyFile, s.Result); err != nil {
		return "", err
	}
	pr := s.Result.PullRequest
	argv := []string{gh, "pr", "create", "--head", pr.Branch, "--title", pr.Title, "--body-file", bodyFile}
	if pr.Base != "" {
		argv = append(argv, "--base", pr.Base)
	}
	// Of several remotes, gh may pick one that does not have the branch.
	if s.Target.Repository != "" {
		argv = append(argv, "--repo", s.Target.Repository)
	}
	result, err := proc.Check(ctx, proc.Command{
		Argv:    argv,
		Dir:     s.Target.Dir,
		Env:     append(git.Environ(), "GH_PROMPT_DISABLED=1"),
		Timeout: ghTimeout,
	})
	if err == nil {
		return prURL().FindString(result.Stdout.String()), nil
	}
	// An earlier run may have been killed after GitHub had opened the pull request. gh then fails, and names it.
	stderr := result.Stderr.String()
	if address := prURL().FindString(stderr); address != "" && strings.Contains(stderr, "already exists") {
		return address, nil
	}
	return "", err
}

// writePRBody writes the gate's report, without its section on the pull request itself.
func writePRBody(path string, result contract.Gate) error {
	result.PullRequest = nil
	var body strings.Builder
	if err := report.Gate(result).Markdown(&body); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(excerpt.Clip(body.String(), maxBodyChars)), 0o600)
}
