// Package dossier gathers what a report page shows of one verification, in
// bounded size: the demand, the steps, previews of the artifacts, and the report.
package dossier

import (
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/delivery"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/excerpt"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/secret"
)

const (
	maxSteps  = 200
	maxOutput = 3000 // characters of each stream
	maxText   = 50_000
)

// File is where a job keeps its dossier, relative to the job. It has to outlive cleanup, and goes with the state.
var File = filepath.Join(flow.PrivateDir(""), "dossier.json")

// Save stores the dossier of the job in dir, but for the report, which does not exist yet.
// The artifacts are shown as the runner found them when it reached its verdict.
func Save(dir string, facts *contract.Facts, secrets secret.Redactor) error {
	local := func(text string) string { return strings.ReplaceAll(text, dir+"/", "") }
	d := report.Dossier{
		Skill: facts.Skill, Demand: excerpt.Clip(facts.Demand, maxText), Answer: excerpt.Clip(local(facts.RunRecord.Answer), maxText),
		Replay: facts.Replay, Evidence: facts.Evidence, Sandbox: facts.Sandbox, Findings: facts.Findings,
		Previews: previews(dir, facts.Artifacts, secrets),
	}
	for i, step := range facts.ObservedSteps {
		// The last steps show how the run ended.
		if i >= maxSteps/2 && i < len(facts.ObservedSteps)-maxSteps/2 {
			d.StepsOmitted++
			continue
		}
		step.Command = excerpt.Clip(local(step.Command), maxOutput)
		step.Stdout, step.Stderr = excerpt.Ends(local(step.Stdout), maxOutput), excerpt.Ends(local(step.Stderr), maxOutput)
		d.Steps = append(d.Steps, report.Step{Number: i + 1, ObservedStep: step})
	}
	for _, line := range facts.Unobserved[:min(len(facts.Unobserved), maxSteps)] {
		d.Unobserved = append(d.Unobserved, excerpt.Clip(local(line), maxOutput))
	}
	return disk.WriteJSON(filepath.Join(dir, File), d)
}

// Load returns the dossier of a job that has ended and is not yet finished.
func Load(result *contract.Result) (*report.Dossier, error) {
	d := &report.Dossier{Evidence: result.Evidence, Sandbox: result.Sandbox, Findings: result.Findings}
	// A job from a release that kept no dossier still gets a page.
	if err := disk.ReadJSON(filepath.Join(result.WorkDir, File), d); err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	text, err := os.ReadFile(result.ReportPath)
	if !d.Replay {
		d.Report = excerpt.Clip(delivery.WithoutFacts(string(text)), maxText)
	}
	return d, err
}

// Summary returns a verification as a case of a suite.
func Summary(name string, d *report.Dossier, result *contract.Result) contract.CaseResult {
	return contract.CaseResult{
		Case: name, Skill: d.Skill, Verdict: result.Verdict, Reason: result.Reason, Evidence: result.Evidence, Findings: result.Findings, Omitted: result.Omitted,
		ReportPath: result.ReportPath, WorkDir: result.WorkDir, Agent: result.Agent,
	}
}

// Findings returns those that an unfinished job has reached, if it has got that far.
func Findings(dir string) []contract.Finding {
	var d report.Dossier
	_ = disk.ReadJSON(filepath.Join(dir, File), &d) // there is none before the verdict
	return d.Findings
}
