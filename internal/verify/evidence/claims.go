package evidence

import (
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// falseClaims compares the run record with the observed steps. A command that
// was never observed contradicts nothing.
func (r *Run) falseClaims() (findings []contract.Finding) {
	mismatch := func(subject, message string) {
		findings = append(findings, contract.Finding{
			Kind: contract.KindClaimMismatch, Severity: contract.SeverityWarning, Subject: subject, Message: message,
			Fix: "Trust observed_steps, not the record, and verify again with a fresh agent.",
		})
	}
	observed := map[string][]int{}
	var envelopes []json.RawMessage
	whole := true // whether all output was seen
	for _, step := range r.Steps {
		key := r.commandKey(step.Argv)
		observed[key] = append(observed[key], step.ExitCode)
		envelopes = append(envelopes, Envelopes(step.Stdout)...)
		whole = whole && !step.Stopped() && !strings.Contains(step.Stdout, " bytes cut ...]")
	}
	for _, claim := range r.Record.Steps {
		key := r.commandKey([]string{"sh", "-c", claim.Command})
		if codes := observed[key]; key != "" && claim.ExitCode != nil && codes != nil && !slices.Contains(codes, *claim.ExitCode) && !slices.Contains(codes, observe.ExitUnfinished) {
			mismatch(excerpt.Clip(key, 120), fmt.Sprintf("the record says that `%s` exited with %d, but it was seen to exit with %d", excerpt.Clip(key, 120), *claim.ExitCode, codes[len(codes)-1]))
		}
	}
	if !r.ClaimsEnvelope || !whole || len(r.Steps) == 0 {
		return findings
	}
	// With none on stdout, an envelope may have gone to a file; but not an "ok" from a skill that never ran well.
	claimsOK := EnvelopeOK(r.Record.Envelope)
	unfounded := len(envelopes) == 0 && claimsOK != nil && *claimsOK && !slices.ContainsFunc(r.Steps, func(s observe.Step) bool { return s.ExitCode == 0 })
	if unfounded || len(envelopes) > 0 && !slices.ContainsFunc(envelopes, func(seen json.RawMessage) bool { return abridges(r.Record.Envelope, seen) }) {
		mismatch("envelope", "the record gives an envelope that no observed step printed")
	}
	return findings
}

// commandKey is the same for two spellings of one command line.
func (r *Run) commandKey(argv []string) string {
	var lines []string
	for _, c := range shell.Commands(argv) {
		args := slices.Clone(c.Args)
		if end := slices.Index(args, "--"); end > 1 && args[1] == "exec" { // the record may quote exec_cmd too
			lines = append(lines, r.commandKey(args[end+1:]))
			continue
		}
		if len(args) == 0 || args[0] == "cd" {
			continue
		}
		for i, arg := range args {
			args[i] = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(arg, r.Env.Dir+"/", ""), "./"), "venv/bin/")
		}
		if python.IsInterpreter(path.Base(args[0])) {
			args[0] = "python3"
		}
		lines = append(lines, shell.Join(args))
	}
	return strings.Join(lines, "; ")
}

// abridges reports whether claim is seen, or seen with parts left out.
func abridges(claim, seen json.RawMessage) bool {
	var c, s any
	return json.Unmarshal(claim, &c) == nil && json.Unmarshal(seen, &s) == nil && within(c, s)
}

func within(claim, seen any) bool {
	switch claim := claim.(type) {
	case map[string]any:
		members, ok := seen.(map[string]any)
		for key, value := range claim {
			ok = ok && within(value, members[key])
		}
		return ok
	case []any:
		items, ok := seen.([]any)
		for i, value := range claim {
			ok = ok && i < len(items) && within(value, items[i])
		}
		return ok
	case string:
		return claim == seen || strings.Contains(claim, "...") || strings.Contains(claim, "…")
	}
	return reflect.DeepEqual(claim, seen)
}
