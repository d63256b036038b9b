package evidence

import (
	"encoding/json"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/secret"
)

// Redact removes secrets from the parts of the facts that did not come through exec.
func Redact(facts *contract.Facts, r secret.Redactor) {
	run := &facts.RunRecord
	run.Answer, run.Problem = r.Replace(run.Answer), r.Replace(run.Problem)
	for i := range run.Steps {
		step := &run.Steps[i]
		step.Command, step.Stdout, step.Stderr = r.Replace(step.Command), r.Replace(step.Stdout), r.Replace(step.Stderr)
	}
	// A secret that is a bare number leaves no valid JSON behind.
	if run.Envelope = json.RawMessage(r.Replace(string(run.Envelope))); !json.Valid(run.Envelope) {
		run.Envelope = nil
	}
	for i := range facts.Artifacts {
		facts.Artifacts[i].TextHead = r.Replace(facts.Artifacts[i].TextHead)
	}
}
