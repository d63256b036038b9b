package rules

import "skill-publish-verify/contract"

// triedCommands says how far each of the plan's commands got.
func (in *inquiry) triedCommands() (commands []contract.TriedCommand) {
	if in.Plan == nil {
		return nil
	}
	for _, planned := range in.Plan.Steps {
		tried := contract.TriedCommand{File: planned.File, Line: planned.Line, Command: planned.Command}
		tried.Reached = contract.ReachedSkipped
		tried.Reason = planned.Skip
		for _, st := range in.steps {
			if st.ID == planned.Observed && st.ExitCode == 0 {
				tried.Reached = contract.ReachedRan
			} else if st.ID == planned.Observed {
				tried.Reached = contract.ReachedFailed
			}
		}
		commands = append(commands, tried)
	}
	return commands
}
