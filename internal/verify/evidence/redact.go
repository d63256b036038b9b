package evidence

import (
	"encoding/json"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/secret"
)

// Redact removes secrets from the parts of the facts that did not come through exec.
func Redact(facts *contract.Facts, r secret.Redactor) {
	run := &facts.RunRecord
	run.Answer = r.Replace(run.Answer)
	run.Problem = r.Replace(run.Problem)
	for i := range run.Steps {
		step := &run.Steps[i]
		step.Command = r.Replace(step.Command)
		step.Stdout = r.Replace(step.Stdout)
		step.Stderr = r.Replace(step.Stderr)
	}
	// A secret that is a bare number leaves no valid JSON behind.
	run.Envelope = json.RawMessage(r.Replace(string(run.Envelope)))
	if !json.Valid(run.Envelope) {
		run.Envelope = nil
	}
	keys := r.KeysOnly()
	for i := range facts.Artifacts {
		a := &facts.Artifacts[i]
		a.TextHead = r.FileHead(a.Path, a.TextHead)
		a.Path = keys.Replace(a.Path)
	}
	for i, path := range facts.WorkDirTree {
		facts.WorkDirTree[i] = keys.Replace(path)
	}
	for _, step := range facts.ObservedSteps {
		redactSourceLines(step.ProcessTree, keys)
	}
	facts.Demand = keys.Replace(facts.Demand)
}

// redactSourceLines is for a script that has the very key in it that the case passes through.
func redactSourceLines(tree *contract.ProcessTree, r secret.Redactor) {
	if tree == nil {
		return
	}
	for _, p := range tree.Processes {
		if p.Crash != nil {
			p.Crash.Code = r.Replace(p.Crash.Code)
		}
	}
}

// RedactJudgment removes secrets from what the rules quote of files and their names.
func RedactJudgment(j *contract.Judgment, r secret.Redactor) {
	r = r.KeysOnly()
	j.Reason = r.Replace(j.Reason)
	for i := range j.Findings {
		f := &j.Findings[i]
		f.Subject = r.Replace(f.Subject)
		f.Message = r.Replace(f.Message)
		f.Diff = r.Replace(f.Diff)
		f.Cause = r.Replace(f.Cause)
		f.Fix = r.Replace(f.Fix)
	}
}
