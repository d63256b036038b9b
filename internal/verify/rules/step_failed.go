package rules

import (
	"fmt"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
)

// stepFailed returns the warning for a plain exit, a timeout, or a failure of the agent's own.
func (in *inquiry) stepFailed(f failure) contract.Finding {
	command := in.command(f)
	found := newFinding(finding.StepFailed, command, f.at)
	found.Message = fmt.Sprintf("`%s` exited with %d", command, f.step.ExitCode)
	found.Fix = "If the skill's documents give or suggest this command, correct it there. " +
		"No change is needed if it was the agent's own probe."
	if f.reason == lang.NotRunnable {
		found.Cause = in.Skill.staticCause(finding.NotExecutable, in.Skill.Named(f.subject, f.dir()))
	}
	if f.step.TimedOut() {
		found.Message = fmt.Sprintf("`%s` timed out after %s", command, f.step.Timeout)
		found.Fix = "If it needs that long, say so in SKILL.md, and give a driven agent a higher --timeout. " +
			"Otherwise find out what it waits for."
		return found
	}
	if f.process != nil && f.process.ExitCode != f.step.ExitCode {
		found.Message = fmt.Sprintf("%s failed in `%s`", f.process.Name, command)
	}
	if c := f.call; c != nil && !in.Skill.crashedInAgentsCode(c) {
		if c.ExitCode != f.step.ExitCode {
			found.Message = fmt.Sprintf("%s exited with %d in `%s`", describe(c), c.ExitCode, command)
		}
		found.Fix = "This ran one of the skill's scripts. Correct the script, or say in SKILL.md what it needs, " +
			"unless the agent misused it."
		// A checker that finds what it looks for says so on stdout. Its last line is then no error message.
		if strings.TrimSpace(f.step.Stderr) == "" && f.step.Stdout != "" && !HasErrorLine(*f.step.Step) {
			found.Message += ", and printed only to stdout"
			found.Fix = "If that is how the script reports a result, say so in SKILL.md. " +
				"Otherwise see its output, in the observed steps."
			return found
		}
	}
	if f.step.Stderr != "" || f.call != nil || HasErrorLine(*f.step.Step) {
		found.Message = strings.TrimSuffix(found.Message+": "+in.Skill.LastWords(*f.step.Step), ": ")
	}
	return found
}

// failedEnvelopes reports the scripts that exited with 0, and said in their envelope that they had failed.
func failedEnvelopes(in *inquiry) (findings []contract.Finding) {
	for _, st := range in.steps {
		if len(st.calls) == 0 || st.calls[0].ending != succeeded || !saysNotOK(st.Stdout) {
			continue
		}
		command := Short(*st.Step, in.Skill.JobDir)
		found := newFinding(finding.StepFailed, command, skill.Place{File: st.calls[0].script})
		found.Message = fmt.Sprintf("`%s` exited with 0, and its envelope is not ok: %s",
			command, in.Skill.short(excerpt.LastLines(st.Stdout, 5), maxQuote))
		found.Fix = "Correct what it complains of, unless the agent misused it; and have it exit with another status."
		findings = append(findings, found)
	}
	return findings
}
