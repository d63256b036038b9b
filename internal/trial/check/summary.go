package check

import (
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/trial/task"
)

// maxPromptChars is how much of a task's prompt the result shows.
const maxPromptChars = 2000

// summarize fills in the result from the trials that tryTasks returned.
func (s *state) summarize(trialsByTask [][]task.Trial) {
	result := &s.Result
	var passes, passesWithout int
	var passedOnce, passedAlways int
	for i, t := range s.Tasks {
		checked := s.summarizeTask(t, task.Reported(trialsByTask[i]))
		result.Tasks = append(result.Tasks, checked)
		result.Notes = append(result.Notes, task.Notes(t, trialsByTask[i])...)
		passes += checked.Passes
		if checked.PassesWithout != nil {
			passesWithout += *checked.PassesWithout
		}
		if checked.Passes > 0 {
			passedOnce++
		}
		if checked.Passed {
			passedAlways++
		}
	}
	trialsPerArm := len(s.Tasks) * s.Options.Trials
	result.PassRate = share(passes, trialsPerArm)
	result.PassAtK = share(passedOnce, len(s.Tasks))
	result.PassHatK = share(passedAlways, len(s.Tasks))
	if s.Options.Baseline {
		result.Uplift = new(stats.RateDifference(passesWithout, passes, trialsPerArm).Points())
	}
}

func (s *state) summarizeTask(t task.Task, trials []contract.Trial) contract.CheckedTask {
	withSkill := trials[:s.Options.Trials]
	passes := task.CountPassed(withSkill)
	checked := contract.CheckedTask{
		ID:      t.ID,
		Skill:   t.Skill,
		Prompt:  excerpt.Clip(t.Prompt, maxPromptChars),
		Passes:  passes,
		Passed:  passes == len(withSkill),
		Missing: missingInAny(withSkill),
		Runs:    trials,
	}
	if s.Options.Baseline {
		checked.PassesWithout = new(task.CountPassed(trials[s.Options.Trials:]))
	}
	return checked
}

// missingInAny names what at least one of the trials did not meet, without repeats.
func missingInAny(trials []contract.Trial) []string {
	var names []string
	for _, trial := range trials {
		for _, name := range task.Missing(trial) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func share(part, whole int) float64 { return stats.Round(float64(part) / float64(whole)) }
