package evidence

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// maxOfAKind bounds the findings of one rule, so that a runaway run cannot flood the facts.
const maxOfAKind = 25

// Run is all that is known of an agent's use of a skill.
type Run struct {
	Env      *jobenv.Env
	Baseline *Baseline
	Install  jobenv.Installation
	Steps    []observe.Step
	// Unobserved are the shell lines that a CLI agent ran without exec.
	Unobserved []Unobserved
	Record     contract.ReportedRun
	Artifacts  []contract.Artifact
	// ClaimsEnvelope is set if Record's envelope is the agent's word, not taken from a step.
	ClaimsEnvelope bool
	// Replayed are the findings of a replay.
	Replayed []contract.Finding

	venv *venv
	// succeeded has the index of the last step that ran a command, or some scripts, well.
	succeeded map[string]int
	// indexFault is why the package index could not serve the agent's installs, if it could not.
	indexFault string
}

// Findings returns what the run shows. An error is the skill's fault: what the
// agent did for its own ends, and what this machine lacks, are warnings at most.
func (r *Run) Findings(ctx context.Context) []contract.Finding {
	r.indexFault, r.venv = r.askIndex(ctx), readVenv(r.Env, r.Baseline)
	var all []contract.Finding
	for _, found := range [][]contract.Finding{
		r.reportedProblem(), r.failedInstalls(), r.staticFindings(), r.failedSteps(), r.changedPackages(), r.changedFiles(), r.newFiles(), r.badArtifacts(), r.falseClaims(), r.bypasses(), r.Replayed,
	} {
		all = append(all, found...)
	}
	if slices.ContainsFunc(all, func(f contract.Finding) bool { return f.Machine }) {
		for i, f := range all {
			if f.Kind == contract.KindBadArtifact || f.Kind == contract.KindReplayDiverged {
				all[i].Severity = contract.SeverityWarning // it may well follow from what the machine lacks
			}
		}
	}
	counts := map[contract.Kind]int{}
	return slices.DeleteFunc(all, func(f contract.Finding) bool {
		counts[f.Kind]++
		return counts[f.Kind] > maxOfAKind && f.Severity != contract.SeverityError && !f.Machine
	})
}

// Worked reports whether the run has anything to show.
func (r *Run) Worked() bool {
	if len(r.Artifacts) > 0 || strings.TrimSpace(r.Record.Answer) != "" {
		return true
	}
	if len(r.Steps) > 0 {
		return slices.ContainsFunc(r.Steps, func(s observe.Step) bool { return s.ExitCode == 0 })
	}
	return slices.ContainsFunc(r.Record.Steps, func(s contract.Step) bool { return s.ExitCode == nil || *s.ExitCode == 0 })
}

// LeftScriptsUntried reports whether commands were observed, and none ran a script though SKILL.md names some.
func (r *Run) LeftScriptsUntried() bool {
	named := func(name string) bool {
		return languages.All.IsCode(name) && strings.Contains(r.Baseline.SkillMD, path.Base(name))
	}
	return len(r.Steps) > 0 && !slices.ContainsFunc(r.Steps, r.Baseline.Involves) && slices.ContainsFunc(r.Baseline.Tree.Files, named)
}

// stuck reports whether the request went unmet.
func (r *Run) stuck() bool {
	return r.Record.Outcome != contract.OutcomeDone || r.diverged()
}

func (r *Run) diverged() bool {
	return slices.ContainsFunc(r.Replayed, func(f contract.Finding) bool { return f.Kind == contract.KindReplayDiverged })
}

// Short returns a step's command as a subject: with paths relative to the job, on one line of bounded length.
func Short(step observe.Step, job string) string {
	command := step.Command
	if at := shell.InlineScript(step.Argv); at > 0 {
		command = step.Argv[at]
	}
	return excerpt.Clip(strings.Join(strings.Fields(strings.ReplaceAll(command, job+"/", "")), " "), 120)
}

func severity(isError bool) contract.Severity {
	if isError {
		return contract.SeverityError
	}
	return contract.SeverityWarning
}

// someOf lists the first few names.
func someOf(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), 3)] {
		shown = append(shown, excerpt.Clip(name, 80))
	}
	if rest := len(names) - len(shown); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), rest)
	}
	return strings.Join(shown, ", ")
}
