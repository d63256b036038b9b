// Package details gathers what a report page shows of one verification, in
// bounded size: the demand, the steps, previews of the artifacts, and the report.
package details

import (
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/verify/submission"
)

const (
	maxSteps  = 200
	maxOutput = 3000 // characters of each stream
	maxText   = 50_000
)

// File is where a job keeps its details, relative to the job. It has to outlive cleanup, and goes with the state.
var File = filepath.Join(flow.PrivateDir(""), "dossier.json")

// Shown is what a page has beyond the facts.
type Shown struct {
	// Artifacts are as the runner found them when it reached its verdict. Those in the facts have redacted paths.
	Artifacts []contract.Artifact
	Images    []report.ImageChange
}

// Save stores the details of the job in dir, but for the report, which does not exist yet.
func Save(dir string, facts *contract.Facts, shown Shown, secrets secret.Redactor) error {
	local := func(text string) string { return strings.ReplaceAll(text, dir+"/", "") }
	d := report.Details{
		Skill:    facts.Skill,
		Demand:   excerpt.Clip(facts.Demand, maxText),
		Answer:   excerpt.Clip(local(facts.RunRecord.Answer), maxText),
		Replay:   facts.Replay,
		Evidence: facts.Evidence,
		Sandbox:  facts.Sandbox,
		Findings: facts.Findings,
		Scope:    report.ScopeOf(facts),
		Previews: previews(dir, shown.Artifacts, secrets),
		Images:   shown.Images,
	}
	d.Steps = steps(facts.ObservedSteps, local)
	d.StepsOmitted = len(facts.ObservedSteps) - len(d.Steps)
	for _, line := range facts.Unobserved[:min(len(facts.Unobserved), maxSteps)] {
		d.Unobserved = append(d.Unobserved, excerpt.Clip(local(line), maxOutput))
	}
	return disk.WriteJSON(filepath.Join(dir, File), d)
}

// steps returns the steps to show. Of a long run, those are how it began, how it ended, and what failed between.
func steps(observed []contract.ObservedStep, clean func(string) string) (shown []report.Step) {
	failuresBetween := 0
	for i, step := range observed {
		if i >= maxSteps/2 && i < len(observed)-maxSteps/2 {
			if !report.Failed(step) || failuresBetween == maxSteps/2 {
				continue
			}
			failuresBetween++
		}
		step.Command = excerpt.Clip(clean(step.Command), maxOutput)
		step.Stdout = excerpt.Ends(clean(step.Stdout), maxOutput)
		step.Stderr = excerpt.Ends(clean(step.Stderr), maxOutput)
		shown = append(shown, report.NewStep(i+1, step, clean))
	}
	return shown
}

// Load returns the details of a job that has ended and is not yet finished.
// With an error, it still returns what the result itself tells.
func Load(result *contract.Result) (*report.Details, error) {
	d := &report.Details{Evidence: result.Evidence, Sandbox: result.Sandbox, Findings: result.Findings}
	// A job from a release that kept no details still gets a page.
	if err := disk.ReadJSON(filepath.Join(result.WorkDir, File), d); err != nil && !os.IsNotExist(err) {
		return d, err
	}
	text, err := os.ReadFile(result.ReportPath)
	if !d.Replay {
		d.Report = excerpt.Clip(submission.WithoutFacts(string(text)), maxText)
	}
	return d, err
}

// Summary returns a verification as a case of a suite.
func Summary(name string, d *report.Details, result *contract.Result) contract.CaseResult {
	return contract.CaseResult{
		Case:       name,
		Skill:      d.Skill,
		Verdict:    result.Verdict,
		Reason:     result.Reason,
		Evidence:   result.Evidence,
		Findings:   result.Findings,
		Omitted:    result.Omitted,
		ReportPath: result.ReportPath,
		WorkDir:    result.WorkDir,
		Updated:    result.Updated,
		Agent:      result.Agent,
		Conditions: result.Conditions,
	}
}

// Findings returns those that an unfinished job has reached, if it has got that far.
func Findings(dir string) []contract.Finding {
	var d report.Details
	_ = disk.ReadJSON(filepath.Join(dir, File), &d) // there is none before the verdict
	return d.Findings
}
