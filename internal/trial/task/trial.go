package task

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

const maxOutsidePathsShown = 5

// Trial is a contract.Trial together with what only Notes needs.
type Trial struct {
	contract.Trial
	// LackedProgram names the checks that failed because the shell did not find their program.
	LackedProgram []string
}

// Reported returns trials as a result lists them.
func Reported(trials []Trial) []contract.Trial {
	reported := make([]contract.Trial, len(trials))
	for i, trial := range trials {
		reported[i] = trial.Trial
	}
	return reported
}

// Missing names the checks and criteria that a trial did not meet.
func Missing(trial contract.Trial) []string {
	var names []string
	for _, result := range slices.Concat(trial.Checks, trial.Criteria) {
		if !result.Passed {
			names = append(names, result.Name)
		}
	}
	return names
}

// Notes returns what a reader should know of a task's trials beyond their scores.
func Notes(t Task, trials []Trial) []string {
	var notes, outside []string
	timesLacked := map[string]int{}
	for _, trial := range trials {
		outside = append(outside, trial.Outside...)
		for _, name := range trial.LackedProgram {
			timesLacked[name]++
		}
	}
	if len(outside) > 0 {
		slices.Sort(outside)
		paths := strings.Join(firstN(slices.Compact(outside), maxOutsidePathsShown), ", ")
		notes = append(notes, fmt.Sprintf("in task %s the agent reached outside its workspace, for %s", t.ID, paths))
	}
	for _, c := range t.Checks {
		if timesLacked[c.Name()] >= len(trials) {
			notes = append(notes, fmt.Sprintf("in task %s the check %s never found its program; "+
				"if that is this machine's lack, the check measured nothing", t.ID, c.Name()))
		}
	}
	return notes
}

// CountPassed returns how many of the trials passed.
func CountPassed(trials []contract.Trial) int {
	passed := 0
	for _, trial := range trials {
		if trial.Passed {
			passed++
		}
	}
	return passed
}
