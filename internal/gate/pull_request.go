package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agentconfig"
	"skill-publish-verify/internal/excerpt"
	"skill-publish-verify/internal/git"
	"skill-publish-verify/internal/lazy"
	"skill-publish-verify/internal/proc"
	"skill-publish-verify/internal/report"
)

// maxBody is below the 65,536 characters that GitHub takes.
const maxBody = 60_000

func (s *state) plan(job *flow.Job) *contract.PullRequest {
	pr := &contract.PullRequest{Branch: "agent-config/" + strings.TrimPrefix(filepath.Base(job.Dir()), FlowName+"-"), Base: s.Target.Base}
	for _, change := range s.Result.Changes {
		pr.Files = append(pr.Files, change.Path)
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
	return writeReports(ctx, job, s)
}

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
	entries, err := indexEntries(ctx, repo, before, after)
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

// indexEntries returns the changes from one configuration to another, as git update-index reads them.
func indexEntries(ctx context.Context, repo git.Repo, before, after *agentconfig.Set) (string, error) {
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
		if old, had := before.Stored[name]; had && old.Same(file) {
			continue
		}
		if _, err := repo.Run(ctx, "check-ignore", "--quiet", "./"+name); err == nil {
			zerolog.Ctx(ctx).Warn().Msgf("%s is left out of the pull request, since git ignores it", name)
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
	result, err := proc.Check(ctx, proc.Command{Argv: argv, Dir: s.Target.Dir, Env: append(git.Environ(), "GH_PROMPT_DISABLED=1"), Timeout: 2 * time.Minute})
	// After a kill between the request and its answer, gh names the one that it made.
	if stderr := result.Stderr.String(); err != nil && strings.Contains(stderr, "already exists") && prURL().MatchString(stderr) {
		return prURL().FindString(stderr), nil
	}
	return cmp.Or(prURL().FindString(result.Stdout.String()), "(gh printed no address)"), err
}
