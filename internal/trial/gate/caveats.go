package gate

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// How much a note shows of a list of files, and of why a check failed.
const (
	maxNamesShown  = 5
	maxDetailChars = 200
)

func shortList(names []string) string {
	return strings.Join(names[:min(len(names), maxNamesShown)], ", ")
}

// caveats says why the comparison may show less than the user expects.
func (s *state) caveats(before, after *agentconfig.Set) []string {
	var notes []string
	if len(s.Result.Changes) == 0 {
		notes = append(notes, "the two configurations are the same, so any difference is noise")
	}
	cli := s.Options.Agent.Agent
	if unread := unreadChanges(cli, s.Result.Changes, before, after); len(unread) > 0 {
		notes = append(notes,
			fmt.Sprintf("%s does not read %s by itself, so that change may go untested", cli, shortList(unread)))
	}
	for _, t := range s.Tasks {
		notes = append(notes, taskCaveats(t, cli, before, after)...)
	}
	return append(notes, s.Options.Rules.caveats(len(s.Tasks))...)
}

// unreadChanges returns the changed files that a CLI does not read. Without a CLI, nothing is known.
func unreadChanges(cli string, changes []contract.FileChange, before, after *agentconfig.Set) []string {
	if cli == "" {
		return nil
	}
	var unread []string
	for _, change := range changes {
		readers := slices.Concat(before.Files[change.Path].Agents, after.Files[change.Path].Agents)
		if !slices.Contains(readers, cli) {
			unread = append(unread, change.Path)
		}
	}
	return unread
}

func taskCaveats(t task.Task, cli string, before, after *agentconfig.Set) []string {
	var notes []string
	if cli != "" && t.Agent != "" && !strings.Contains(strings.ToLower(t.Agent), cli) {
		notes = append(notes, fmt.Sprintf("task %s was written for %s, and is run with %s", t.ID, t.Agent, cli))
	}
	if names := conflictingImports(t.Fixture, before, after); len(names) > 0 {
		notes = append(notes, fmt.Sprintf(
			"the configuration imports or runs %s, of which the fixture of task %s has its own; "+
				"trials get the sides' where those differ, and otherwise the fixture's", shortList(names), t.ID))
	}
	if !t.CanFail() {
		notes = append(notes, fmt.Sprintf("task %s has no checks and no judgeRubric, so only its cost is compared", t.ID))
	}
	onlyJudged := t.CanFail() && len(t.Expect)+len(t.Checks) == 0
	if onlyJudged && t.JudgeWeight != nil && *t.JudgeWeight == 0 {
		notes = append(notes,
			fmt.Sprintf("task %s has no checks and a judgeRubric.weight of 0, so only its cost is compared", t.ID))
	}
	return notes
}

// conflictingImports returns the imported files that a fixture has too, unless it and both sides agree on them.
func conflictingImports(fixture string, before, after *agentconfig.Set) []string {
	if fixture == "" {
		return nil
	}
	files := maps.Clone(before.Files)
	maps.Copy(files, after.Files)
	var names []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !files[name].Imported() {
			continue
		}
		data, err := os.ReadFile(filepath.Join(fixture, name))
		if err != nil {
			continue
		}
		if !bytes.Equal(data, before.Files[name].Data) || !bytes.Equal(data, after.Files[name].Data) {
			names = append(names, name)
		}
	}
	return names
}

// caveats says if the rules allow too few trials for so many tasks.
func (r Rules) caveats(taskCount int) []string {
	if !r.testsForNoise() {
		return []string{"with one trial, noise cannot be told from change; the default of 3 can"}
	}
	if needed := r.trialsToConfirm(taskCount); r.trialLimit() < needed {
		return []string{fmt.Sprintf("with at most %d trials, not even a task that falls from always passing "+
			"to always failing can be confirmed; that takes --max-trials %d", r.trialLimit(), needed)}
	}
	return nil
}

// neverMetNote returns a note on the first check of a task that failed in every trial, and so cannot show a change.
func neverMetNote(t task.Task, trials []task.Trial) []string {
	first := trials[0]
	for i, check := range first.Checks {
		// A check that some trial lacks did not fail in that one.
		everMet := slices.ContainsFunc(trials, func(trial task.Trial) bool {
			return i >= len(trial.Checks) || trial.Checks[i].Passed
		})
		// A missing program gets a note from task.Notes.
		if everMet || slices.Contains(first.LackedProgram, check.Name) {
			continue
		}
		detail := excerpt.Clip(strings.Join(strings.Fields(check.Detail), " "), maxDetailChars)
		return []string{fmt.Sprintf(
			"in task %s neither side ever met %s (%s); if the fault is the task's own, it can show no regression",
			t.ID, check.Name, detail)}
	}
	return nil
}
