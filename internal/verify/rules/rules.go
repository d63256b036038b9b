// Package rules says what a run shows about a skill. Each rule is a pure function of the skill and of what was
// observed, and none depends on another; Judge then links their findings. Words in a step's output may explain
// a failure that was observed. They never establish one.
//
// An error is the skill's fault. What the agent did for its own ends, and what this machine lacks, are warnings.
package rules

import (
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/smoke"
)

// Run is all that is known of one use of a skill.
type Run struct {
	Skill *Skill
	Job   Job
	Steps []observe.Step
	// Bypassed are the lines that a CLI agent ran without exec, and that did more than handle files.
	Bypassed []observe.Step

	Install lang.Installation
	Unmet   []contract.Unmet
	// Changes are to the files in the skill's folder, and Home lists the files that appeared in the job's home.
	Changes []Change
	Home    []string
	// Packages are those that entered the job's venv, or changed their version there.
	Packages  []Package
	Artifacts []Artifact

	Record contract.ReportedRun
	// ClaimsEnvelope is set if Record's envelope is the agent's word, not taken from a step.
	ClaimsEnvelope bool
	// Replayed are the findings of a replay.
	Replayed []contract.Finding
	// Elsewhere are the findings of trying the run under other conditions.
	Elsewhere []contract.Finding
	// Counted, if set, returns those of the findings that count by the repository's policy.
	Counted func([]contract.Finding) []contract.Finding
	// Plan is set if the documents took the agent's place.
	Plan *smoke.Plan
}

// Job is what the rules may know of the job after the run.
type Job struct {
	Sandboxed bool
	// Passed names the variables that the case passes through.
	Passed []string
	// Inputs has the base names of the files that the user brought.
	Inputs []string
	// IndexFault is why the package index could not serve the agent's installs, if it could not.
	IndexFault string
	// ProgramPath returns where the job's PATH has a program, or "".
	ProgramPath func(name string) string
	// Provider returns the installed package that a published file loaded.
	Provider func(l *lang.Language, importer, loaded string) (lang.Provider, bool)
	// InstalledAs returns the package that the agent installed for a module, or "".
	InstalledAs func(module string) string
	// HasPackage reports whether a package is known to be installed in the job.
	HasPackage func(l *lang.Language, name string) bool
	// HasModule reports whether a package in the job's venv provides a top-level module.
	HasModule func(name string) bool
}

func (j Job) hasProgram(name string) bool { return j.ProgramPath(name) != "" }

type rule func(*inquiry) []contract.Finding

// skillRules are about what the skill does, whoever gives it its commands.
var skillRules = []rule{
	unmetNeeds,
	failedInstalls,
	staticFindings,
	failures,
	undeclaredPrograms,
	selfInstalls,
}

// agentRules are about what an agent did with the skill, and delivered. They have nothing to go on in a smoke job.
var agentRules = []rule{
	reportedProblem,
	alteredCopies,
	failedEnvelopes,
	changedPackages,
	suppliedImports,
	suppliedVariables,
	changedFiles,
	strayFiles,
	badArtifacts,
	falseClaims,
	bypasses,
	replayed,
}

// Judge returns the findings of a run, less those that match an ignore pattern, and its verdict.
func Judge(run *Run, ignore []string) contract.Judgment {
	in := newInquiry(run)
	all := slices.Clone(run.Elsewhere)
	rules := skillRules
	if run.Plan == nil {
		rules = slices.Concat(skillRules, agentRules)
	}
	for _, rule := range rules {
		all = append(all, rule(in)...)
	}
	excuseConsequences(all)
	linkRepairs(all)
	findings := finding.Settle(all, ignore)
	if run.Counted != nil {
		findings = run.Counted(findings)
	}
	findings = finding.Settle(restOnOutcome(bounded(findings), run.Record.Outcome), nil)

	j := contract.Judgment{Findings: findings, Coverage: in.coverage(), Evidence: contract.EvidenceSelfReported}
	j.Commands = in.triedCommands()
	if len(run.Steps) > 0 {
		j.Evidence = contract.EvidenceObserved
	}
	j.Verdict, j.Reason = finding.Verdict(findings, run.Record.Outcome, in.doubt())
	if j.Verdict == contract.VerdictPass {
		j.Reason += untried(j.Coverage, len(run.Steps) > 0)
	}
	return j
}

// excuseConsequences makes warnings of the errors that may well follow from what this machine lacks.
func excuseConsequences(findings []contract.Finding) {
	if !slices.ContainsFunc(findings, isObstacle) {
		return
	}
	for i, f := range findings {
		if f.Kind == finding.BadArtifact.Name || f.Kind == finding.ReplayDiverged.Name || f.Kind == finding.OutputChanged.Name {
			findings[i].Severity = contract.SeverityWarning
		}
	}
}

// maxOfAKind bounds the warnings of one kind, so that a runaway run cannot flood the facts.
const maxOfAKind = 25

func bounded(findings []contract.Finding) []contract.Finding {
	counts := map[contract.Kind]int{}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		counts[f.Kind]++
		return counts[f.Kind] > maxOfAKind && !isError(f) && !isObstacle(f)
	})
}

func isError(f contract.Finding) bool    { return f.Severity == contract.SeverityError }
func isObstacle(f contract.Finding) bool { return f.Machine }

// newFinding returns a warning, or the kind's only severity. Set Severity to make an error of it.
func newFinding(kind *finding.Kind, subject string, at skill.Place) contract.Finding {
	return contract.Finding{
		Kind:     kind.Name,
		Severity: kind.SeverityWhen(false),
		Subject:  subject,
		File:     at.File,
		Line:     at.Line,
	}
}

func errorIf(certain bool) contract.Severity {
	if certain {
		return contract.SeverityError
	}
	return contract.SeverityWarning
}
