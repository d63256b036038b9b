// Package secret keeps keys and passwords out of what is stored.
package secret

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// MinLength keeps a value such as "1" from being blanked out of all output.
const MinLength = 4

// Secret is a value, and the name of the variable that it can be had from again, if there is one.
type Secret struct{ Value, Name string }

// Redactor puts markers in place of secrets and their telling parts, also where they are escaped or in base64.
// Its time grows in step with the text. It is safe for concurrent use, and the zero Redactor changes nothing.
type Redactor struct {
	needles []needle
	// encodable are the texts whose base64 is among the needles.
	encodable []needle
	// reach is the most bytes that one secret takes up.
	reach int
}

// EnvRedactor returns a Redactor for the keys among this process's variables.
// It is for text that no agent has had a hand in; for any other, use the agent's Keyring.
func EnvRedactor() Redactor { return new(Keyring).Redactor() }

// Redactor returns one for the keys that k has so far, and for more secrets.
func (k *Keyring) Redactor(more ...Secret) Redactor {
	secrets := slices.Clone(more)
	for _, key := range k.keys() {
		secrets = append(secrets, Secret{Value: key})
	}
	var r Redactor
	seen := map[string]bool{"": true}
	add := func(text string, marker Marker, isTelling bool) {
		if !seen[text] {
			seen[text] = true
			r.add(newNeedle(text, marker), isTelling)
		}
	}
	// Whole values go first, as one may also be a part of another.
	for _, s := range secrets {
		add(s.Value, s.marker(""), true)
	}
	for _, s := range secrets {
		for _, p := range partsOf(s.Value) {
			if p.telling || p.name == loginPart {
				add(p.text, s.marker("."+p.name), p.telling)
			}
		}
	}
	for _, n := range r.needles {
		r.reach = max(r.reach, n.reach())
	}
	return r
}

func (s Secret) marker(suffix string) Marker {
	if s.Name == "" {
		return Marker{}
	}
	return Named(s.Name + suffix)
}

// add has r look for a needle in base64, and if it is telling, as it is.
func (r *Redactor) add(n needle, isTelling bool) {
	if isTelling {
		r.needles = append(r.needles, n)
	}
	r.encodable = append(r.encodable, n)
	r.needles = append(r.needles, base64Needles(n.text)...)
}

// KeysOnly returns a Redactor that leaves short, plain values alone. It is for the names of files
// and for sentences, where a setting such as "json" is likelier to be a word than a leak.
func (r Redactor) KeysOnly() Redactor {
	r.needles = slices.DeleteFunc(slices.Clone(r.needles), func(n needle) bool {
		return n.encoding == "" && !looksRandom(n.text)
	})
	return r
}

// Replace redacts a text. Doing so again changes nothing.
func (r Redactor) Replace(text string) string { return r.replaceUpTo(text, len(text)) }

// replaceUpTo redacts text[:limit]. What follows shows a secret that the limit would split.
func (r Redactor) replaceUpTo(text string, limit int) string {
	found := r.find(text)
	if len(found) == 0 {
		return text[:limit]
	}
	var b strings.Builder
	done := 0
	for _, m := range found {
		if m.start >= limit {
			break
		}
		b.WriteString(text[done:max(done, m.start)])
		b.WriteString(m.marker.String())
		done = m.end
	}
	b.WriteString(text[min(done, limit):limit])
	return b.String()
}

// Output redacts what a command printed.
// A cut may have split a secret, so as much as one can take up goes too, on each side of it.
func (r Redactor) Output(o proc.Output) string { return o.Filtered(r.Replace, r.reach) }

// Clipped is Replace for a text that has lost its end, and so perhaps the end of a secret.
func (r Redactor) Clipped(text string) string {
	return strings.ToValidUTF8(r.replaceUpTo(text, max(0, len(text)-r.reach)), "")
}

// FileHead redacts the start of a text file. It reads on in the file, in case head ends inside a secret.
func (r Redactor) FileHead(path, head string) string {
	if head == "" || len(r.needles) == 0 {
		return head
	}
	const utf16Size = 2
	data := disk.Head(path, int64(utf16Size*(len(head)+r.reach)))
	longer, _ := contract.DecodeText(data) // the cut may split a character
	if !strings.HasPrefix(longer, head) {
		return r.Replace(head)
	}
	return r.replaceUpTo(longer, len(head))
}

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
