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
	for i := range facts.Artifacts {
		facts.Artifacts[i].TextHead = r.Replace(facts.Artifacts[i].TextHead)
	}
}
