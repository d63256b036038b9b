package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/envelope"
	"skill-publish-verify/internal/verify/observe"
)

const maxProblem = 600

// reportedProblem passes on what only the agent could notice, such as a wrong result.
func reportedProblem(in *inquiry) []contract.Finding {
	outcome := in.Record.Outcome
	problem := in.Skill.short(in.Record.Problem, maxProblem)
	if problem == "" && outcome != contract.OutcomeFailed {
		return nil
	}
	found := newFinding(finding.AgentReported, string(outcome), skill.Place{})
	found.Message = fmt.Sprintf("by the agent's own account (outcome %s): %s", outcome,
		cmp.Or(problem, in.Skill.short(in.Record.Answer, maxProblem), "it gave no reason"))
	found.Fix = "The runner cannot check this. Compare it with the observed steps and the agent's report, " +
		"and correct the skill if it holds."
	if outcome == contract.OutcomeDone {
		found.Severity = contract.SeverityNote
	}
	if problem == "" {
		found.Severity = contract.SeverityNote // unless the verdict comes to rest on it
	}
	return []contract.Finding{found}
}

// restOnOutcome makes an error of the agent's word where that alone fails the run, so that every fail has one.
func restOnOutcome(findings []contract.Finding, outcome contract.Outcome) []contract.Finding {
	explained := slices.ContainsFunc(findings, isError) || slices.ContainsFunc(findings, isObstacle)
	isBareOutcome := func(f contract.Finding) bool {
		return f.Kind == finding.AgentReported.Name && f.Severity == contract.SeverityNote
	}
	if outcome != contract.OutcomeFailed {
		return findings
	}
	if explained {
		return slices.DeleteFunc(findings, isBareOutcome)
	}
	for i, f := range findings {
		if f.Kind == finding.AgentReported.Name {
			findings[i].Severity = contract.SeverityError
		}
	}
	return findings
}

// falseClaims compares the run record with the observed steps. A command that was never observed contradicts nothing.
func falseClaims(in *inquiry) (findings []contract.Finding) {
	mismatch := func(subject, message string) {
		found := newFinding(finding.ClaimMismatch, subject, skill.Place{})
		found.Message = message
		found.Fix = "Trust observed_steps, not the record, and verify again with a fresh agent."
		findings = append(findings, found)
	}
	observed := map[string][]int{}
	for _, st := range in.Steps {
		key := in.Skill.commandKey(st.Argv)
		observed[key] = append(observed[key], st.ExitCode)
	}
	for _, claim := range in.Record.Steps {
		key := in.Skill.commandKey([]string{"sh", "-c", claim.Command})
		codes := observed[key]
		if key == "" || claim.ExitCode == nil || codes == nil {
			continue
		}
		if !slices.Contains(codes, *claim.ExitCode) && !slices.Contains(codes, observe.ExitUnfinished) {
			command := excerpt.Clip(key, maxSubject)
			mismatch(command, fmt.Sprintf("the record says that `%s` exited with %d, but it was seen to exit with %d",
				command, *claim.ExitCode, codes[len(codes)-1]))
		}
	}
	if in.ClaimsEnvelope && in.contradictsEnvelope() {
		mismatch("envelope", "the record gives an envelope that no observed step printed")
	}
	return findings
}

func (in *inquiry) contradictsEnvelope() bool {
	var printed []json.RawMessage
	anySucceeded := false
	for _, st := range in.Steps {
		if st.Stopped() || strings.Contains(st.Stdout, " bytes cut ...]") {
			return false // not all output was seen
		}
		printed = append(printed, envelope.Find(st.Stdout)...)
		anySucceeded = anySucceeded || st.ExitCode == 0
	}
	if len(printed) > 0 {
		return !slices.ContainsFunc(printed, func(seen json.RawMessage) bool {
			return envelope.Abridges(in.Record.Envelope, seen)
		})
	}
	// With none on stdout, an envelope may have gone to a file; but not an "ok" from a skill that never ran well.
	ok := envelope.OK(in.Record.Envelope)
	return len(in.Steps) > 0 && ok != nil && *ok && !anySucceeded
}

// commandKey is the same for two spellings of one command line.
func (s *Skill) commandKey(argv []string) string {
	var lines []string
	for _, c := range shell.Commands(argv) {
		args := slices.Clone(c.Args)
		if end := slices.Index(args, "--"); end > 1 && args[1] == "exec" { // the record may quote exec_cmd too
			lines = append(lines, s.commandKey(args[end+1:]))
			continue
		}
		if len(args) == 0 || args[0] == "cd" {
			continue
		}
		for i, arg := range args {
			arg = strings.TrimPrefix(strings.ReplaceAll(arg, s.JobDir+"/", ""), "./")
			args[i] = strings.TrimPrefix(arg, jobenv.VenvDir+"/bin/")
		}
		if python.IsInterpreter(args[0]) {
			args[0] = "python3"
		}
		lines = append(lines, shell.Join(args))
	}
	return strings.Join(lines, "; ")
}

// bypasses reports the commands that a CLI agent ran without exec. A failure in one counts as it would through exec.
func bypasses(in *inquiry) (findings []contract.Finding) {
	for _, st := range in.Bypassed {
		found := newFinding(finding.ExecBypassed, Short(st, in.Skill.JobDir), skill.Place{})
		found.Message = fmt.Sprintf("the agent ran `%s` without exec, so it was not confined or recorded, "+
			"and could see the agent's key", found.Subject)
		found.Fix = "This is the agent's lapse. If the verdict rests on that command, " +
			"verify again, perhaps with another model."
		findings = append(findings, found)
	}
	return findings
}
