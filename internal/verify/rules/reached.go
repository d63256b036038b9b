package rules

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/verify/smoke"
)

// triedCommands says how far each of the plan's commands got.
func (in *inquiry) triedCommands() (commands []contract.TriedCommand) {
	if in.Plan == nil {
		return nil
	}
	steps := map[string]*step{}
	for _, st := range in.steps {
		steps[st.ID] = st
	}
	for _, planned := range in.Plan.Steps {
		got := stop{contract.ReachedSkipped, planned.Skip}
		number := 0
		if st := steps[planned.Observed]; st != nil {
			got = in.reached(st)
			number = st.index + 1
		} else if static, ok := in.Skill.staticErrorAt(planned.Place); ok {
			got = stop{contract.ReachedFailed, static.Message}
		}
		if planned.FollowsUp && got.reached != contract.ReachedFailed {
			continue // the command before it says all that there is to say
		}
		commands = append(commands, contract.TriedCommand{
			File:    planned.File,
			Line:    planned.Line,
			Command: planned.Command,
			Reached: got.reached,
			Reason:  got.reason,
			Step:    number,
		})
	}
	return commands
}

func (in *inquiry) reached(st *step) stop {
	findings := in.findingsOf(st)
	if at := slices.IndexFunc(findings, isError); at >= 0 {
		return stop{contract.ReachedFailed, findings[at].Message}
	}
	if static, ok := in.Skill.staticErrorAt(st.planned.Place); ok && st.planned.Purpose == smoke.Try {
		return stop{contract.ReachedFailed, static.Message}
	}
	if st.stop.reason != "" {
		return st.stop
	}
	if len(findings) > 0 {
		return stop{in.got(failure{step: st}), findings[0].Message}
	}
	if st.planned.Purpose == smoke.Load || st.planned.Purpose == smoke.Import {
		return stop{reached: contract.ReachedLoaded}
	}
	if st.ExitCode != 0 { // the documents explain that status, but it may as well be for want of a file
		return stop{contract.ReachedAccepted, in.lastWords(failure{step: st})}
	}
	// Many scripts say what they lack and exit with 0.
	if words := excerpt.LastLines(cmp.Or(st.Stderr, st.Stdout), 1); saysNotOK(st.Stdout) || blamesMachine(words) {
		return stop{contract.ReachedAccepted, in.Skill.short(words, maxQuote)}
	}
	return stop{reached: contract.ReachedRan}
}
