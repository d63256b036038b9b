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

// NewRedactor returns a Redactor for the given secrets and for the user's keys; see Keys.
func NewRedactor(secrets ...Secret) Redactor {
	for _, key := range Keys() {
		secrets = append(secrets, Secret{key, Hidden})
	}
	var all []Secret
	for _, s := range secrets {
		inJSON, _ := json.Marshal(s.Value)
		all = append(all, s, Secret{string(inJSON[1 : len(inJSON)-1]), s.Replacement})
	}
	// The longest goes first, as one secret may hold another.
	slices.SortStableFunc(all, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	var r Redactor
	var flat []string
	for _, s := range all {
		flat, r.longest = append(flat, s.Value, s.Replacement), max(r.longest, len(s.Value))
	}
	r.Replacer = strings.NewReplacer(flat...)
	return r
}

// Output redacts what a command printed. A cut may have split a secret, so a secret's length on each side of it goes too.
func (r Redactor) Output(o proc.Output) string { return o.Filtered(r.Replace, r.longest) }

// Scrub removes the user's keys from text files that another process wrote. One that cannot be read is passed over.
func Scrub(paths ...string) error {
	r := NewRedactor()
	for _, path := range paths {
		text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
		if clean := r.Replace(text); err == nil && clean != text {
			if err := disk.WriteFile(path, []byte(clean), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
