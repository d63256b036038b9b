package gate

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

func someOf(names []string) string { return strings.Join(names[:min(len(names), 5)], ", ") }

// caveats says why the comparison may show less than the user expects.
func (s *state) caveats(before, after *agentconfig.Set) (notes []string) {
	cli := s.Options.Agent.Agent
	var unread []string
	for _, change := range s.Result.Changes {
		if cli != "" && !slices.Contains(slices.Concat(before.Files[change.Path].Agents, after.Files[change.Path].Agents), cli) {
			unread = append(unread, change.Path)
		}
	}
	if len(s.Result.Changes) == 0 {
		notes = append(notes, "the two configurations are the same, so any difference is noise")
	}
	if len(unread) > 0 {
		notes = append(notes, fmt.Sprintf("%s does not read %s by itself, so that change may go untested", cli, someOf(unread)))
	}
	for _, t := range s.Tasks {
		if cli != "" && t.Agent != "" && !strings.Contains(strings.ToLower(t.Agent), cli) {
			notes = append(notes, fmt.Sprintf("task %s was written for %s, and is run with %s", t.ID, t.Agent, cli))
		}
		if names := clashes(t, before, after); len(names) > 0 {
			notes = append(notes, fmt.Sprintf("the configuration imports or runs %s, of which the fixture of task %s has its own; trials get the sides' where those differ, and otherwise the fixture's",
				someOf(names), t.ID))
		}
		if len(t.Expect)+len(t.Checks)+len(t.Rubric) == 0 {
			notes = append(notes, fmt.Sprintf("task %s has no checks and no judgeRubric, so only its cost is compared", t.ID))
		}
	}
	if r := s.Options.Rules; r.Trials > 1 && r.limit() < r.trialsToConfirm(len(s.Tasks)) {
		notes = append(notes, fmt.Sprintf("with at most %d trials, not even a task that falls from always passing to always failing can be confirmed; that takes --max-trials %d",
			r.limit(), r.trialsToConfirm(len(s.Tasks))))
	}
	if s.Options.Rules.Trials == 1 {
		notes = append(notes, "with one trial, noise cannot be told from change; the default of 3 can")
	}
	return notes
}

// clashes returns the imported files that a task's fixture has in a version that neither side has, or that the sides differ in.
func clashes(t task.Task, before, after *agentconfig.Set) (names []string) {
	files := maps.Clone(before.Files)
	maps.Copy(files, after.Files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if t.Fixture == "" || !files[name].Imported() {
			continue
		}
		if own, err := os.ReadFile(filepath.Join(t.Fixture, name)); err == nil && (!bytes.Equal(own, before.Files[name].Data) || !bytes.Equal(own, after.Files[name].Data)) {
			names = append(names, name)
		}
	}
	return names
}

// undone returns those of the changed files that the baseline changed after the candidate's branch left it.
// The candidate merely lacks those changes, and a pull request would take them back.
func (s *state) undone(ctx context.Context, changed []string) []string {
	base, isRevision := strings.CutPrefix(s.Sides[baseline], agentconfig.GitPrefix)
	if !isRevision {
		return nil
	}
	repo, tip := git.Repo{Dir: s.Sides[candidate]}, "HEAD"
	if ref, ok := strings.CutPrefix(s.Sides[candidate], agentconfig.GitPrefix); ok {
		repo.Dir, tip = s.Dir, ref
		if _, err := repo.Run(ctx, "merge-base", "--is-ancestor", tip, base); err == nil {
			return nil // to name an earlier revision is to ask for that
		}
	}
	listing, _ := repo.Run(ctx, "diff", "--name-only", "--no-renames", "--relative", "-z", tip+"..."+base, "--") // with no history in common, nothing is known
	return slices.DeleteFunc(strings.Split(listing, "\x00"), func(name string) bool { return !slices.Contains(changed, name) })
}

// ignored returns those of the changed files that git would keep out of a pull request.
func (s *state) ignored(ctx context.Context, changed []string) []string {
	if s.Target.Parent == "" {
		return nil
	}
	// One at a time: git gives up on a whole list for one path that lies behind a link.
	return slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		_, err := git.Repo{Dir: s.Target.Dir}.Run(ctx, "check-ignore", "--quiet", "./"+name)
		return err != nil
	})
}

// neverMet returns a note if a task has checks that failed in all its trials, and so told the sides nothing apart.
func neverMet(t task.Task, trials []task.Trial) []string {
	for i, c := range trials[0].Checks {
		met := slices.ContainsFunc(trials, func(other task.Trial) bool { return i >= len(other.Checks) || other.Checks[i].Passed })
		if !met && !slices.Contains(trials[0].LackedProgram, c.Name) { // which has a note of its own
			return []string{fmt.Sprintf("in task %s neither side ever met %s (%s); if the fault is the task's own, it can show no regression",
				t.ID, c.Name, excerpt.Clip(strings.Join(strings.Fields(c.Detail), " "), 200))}
		}
	}
	return nil
}
