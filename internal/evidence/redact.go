package evidence

import (
	"encoding/json"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/proc"
)

// Redacted returns what stands in for a secret.
func Redacted(secret jobenv.Secret) string {
	if secret.Name == "" {
		return "[redacted]"
	}
	return "[redacted:" + secret.Name + "]"
}

type redactor struct {
	*strings.Replacer
	longest int
}

func newRedactor(secrets []jobenv.Secret) redactor {
	var r redactor
	var pairs []string
	for _, secret := range secrets {
		escaped, _ := json.Marshal(secret.Value)
		pairs = append(pairs, secret.Value, Redacted(secret), strings.Trim(string(escaped), `"`), Redacted(secret))
		r.longest = max(r.longest, len(escaped))
	}
	r.Replacer = strings.NewReplacer(pairs...)
	return r
}

// output redacts what a command printed. A cut may have split a secret, so a secret's length on each side of it goes too.
func (r redactor) output(o proc.Output) string { return o.Filtered(r.Replace, r.longest) }

// Redact removes secrets from the parts of the facts that did not come through exec.
func Redact(facts *contract.Facts, secrets []jobenv.Secret) {
	r := newRedactor(secrets)
	run := &facts.RunRecord
	run.Answer = r.Replace(run.Answer)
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

// RedactText removes secrets from text.
func RedactText(text string, secrets []jobenv.Secret) string {
	return newRedactor(secrets).Replace(text)
}
