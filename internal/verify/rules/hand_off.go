package rules

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// isHandOff reports whether a step is a skill stopping for its agent: a plain
// exit 2, with a brief that says how to resume or with a resume to follow.
func (st *step) isHandOff(lastResume int) bool {
	brokeDown := slices.ContainsFunc(st.Ran, func(p observe.Process) bool { return endingOf(&p) > exited })
	exitsWith2 := slices.ContainsFunc(st.calls, func(c *call) bool { return c.ExitCode == contract.ExitToAgent })
	if brokeDown || st.ExitCode != contract.ExitToAgent && !exitsWith2 {
		return false
	}
	return lastResume > st.index || hasResumeKey(st.Stdout)
}

func (st *step) resumes() bool {
	return slices.ContainsFunc(shell.Commands(st.Argv), func(c shell.Command) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			option, _, _ := strings.Cut(arg, "=")
			return option == "--resume"
		})
	})
}

// hasResumeKey reports whether output has a JSON object that says how to resume.
func hasResumeKey(output string) bool {
	return strings.Contains(output, `"resume_cmd":`) || strings.Contains(output, `"resume_command":`)
}
