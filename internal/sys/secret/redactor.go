// Package secret keeps keys and passwords out of what is stored.
package secret

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// Hidden stands in for a secret that has no name.
const Hidden = "[redacted]"

// Secret is a value, and the text that takes its place.
type Secret struct{ Value, Replacement string }

// Redactor replaces secrets, also where they stand inside a JSON string.
type Redactor struct {
	*strings.Replacer
	longest int
}

// EnvRedactor returns a Redactor for the keys among this process's variables.
// It is for text that no agent has had a hand in; for any other, use the agent's Keyring.
func EnvRedactor() Redactor { return new(Keyring).Redactor() }

// Redactor returns one for the keys that k has so far, and for more secrets.
func (k *Keyring) Redactor(more ...Secret) Redactor {
	secrets := slices.Clone(more)
	for _, key := range k.keys() {
		secrets = append(secrets, Secret{key, Hidden})
	}
	var all []Secret
	for _, s := range secrets {
		quoted, _ := json.Marshal(s.Value) // a string always encodes
		all = append(all, s, Secret{string(quoted[1 : len(quoted)-1]), s.Replacement})
	}
	// The longest goes first, as one secret may hold another.
	slices.SortStableFunc(all, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	var pairs []string
	longest := 0
	for _, s := range all {
		pairs = append(pairs, s.Value, s.Replacement)
		longest = max(longest, len(s.Value))
	}
	return Redactor{strings.NewReplacer(pairs...), longest}
}

// Output redacts what a command printed.
// A cut may have split a secret, so a secret's length on each side of it goes too.
func (r Redactor) Output(o proc.Output) string { return o.Filtered(r.Replace, r.longest) }

// Scrub redacts text files that another process wrote. One that cannot be read is skipped.
func (r Redactor) Scrub(paths ...string) error {
	for _, path := range paths {
		text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
		if err != nil {
			continue
		}
		clean := r.Replace(text)
		if clean == text {
			continue
		}
		if err := disk.WriteFile(path, []byte(clean), 0o600); err != nil {
			return err
		}
	}
	return nil
}
