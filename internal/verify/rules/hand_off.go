package rules

import (
	"cmp"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// markHandOffs finds the steps in which a skill stopped for its agent: a plain exit 2, with
// a brief that says how to resume, or with a later call of the same script or program that resumes.
func markHandOffs(steps []*step) {
	resumed := map[string]bool{}
	for _, st := range slices.Backward(steps) {
		brokeDown := false
		for i, p := range slices.Backward(st.Ran) {
			name := cmp.Or(p.Script, p.Name)
			brokeDown = brokeDown || endingOf(&st.Ran[i]) > exited
			if p.ExitCode == contract.ExitToAgent && (resumed[name] || hasResumeKey(st.Stdout)) {
				st.handOff = true
			}
			resumed[name] = resumed[name] || slices.ContainsFunc(p.Args, isResumeFlag)
		}
		st.handOff = st.handOff && !brokeDown
	}
}

func isResumeFlag(arg string) bool { return arg == "--resume" || strings.HasPrefix(arg, "--resume=") }

// hasResumeKey reports whether output has a JSON object that says how to resume.
func hasResumeKey(output string) bool {
	return strings.Contains(output, `"resume_cmd":`) || strings.Contains(output, `"resume_command":`)
}
