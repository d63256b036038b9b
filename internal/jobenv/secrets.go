package jobenv

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/proc"
)

// minSecret keeps a value such as "1" from being blanked out of all output.
const minSecret = 4

// Redacted returns what stands in for the value of a passed-through variable.
func Redacted(name string) string { return "[redacted:" + name + "]" }

// Redactor removes what must not be stored in facts, reports or recordings.
type Redactor struct {
	*strings.Replacer
	longest int
}

// Redactor returns one for the values of the passed-through variables, and the
// credentials for package indexes and proxies.
func (e *Env) Redactor() Redactor {
	var pairs [][2]string
	add := func(value, replacement string) {
		if len(value) >= minSecret && !strings.Contains(e.Public, value) && !slices.Contains([]string{"true", "false"}, strings.ToLower(value)) {
			inJSON, _ := json.Marshal(value)
			pairs = append(pairs, [2]string{value, replacement}, [2]string{string(inJSON[1 : len(inJSON)-1]), replacement})
		}
	}
	for _, name := range e.Pass {
		add(os.Getenv(name), Redacted(name))
	}
	for _, value := range e.Credentials {
		add(value, "[redacted]")
	}
	// The longest goes first, as one secret may hold another.
	slices.SortStableFunc(pairs, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	var r Redactor
	var flat []string
	for _, pair := range pairs {
		flat, r.longest = append(flat, pair[:]...), max(r.longest, len(pair[0]))
	}
	r.Replacer = strings.NewReplacer(flat...)
	return r
}

// Output redacts what a command printed. A cut may have split a secret, so a secret's length on each side of it goes too.
func (r Redactor) Output(o proc.Output) string { return o.Filtered(r.Replace, r.longest) }

// credentialsIn finds the passwords and tokens in KEY=VALUE settings.
func credentialsIn(settings []string) []string {
	var found []string
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if strings.Contains(key, ":_") { // npm's //host/:_authToken and its kin
			found = append(found, value)
		}
		for word := range strings.FieldsSeq(value) {
			if u, err := url.Parse(word); err == nil && u.User != nil {
				name, password, _ := strings.Cut(u.User.String(), ":")
				plain, _ := u.User.Password()
				found = append(found, cmp.Or(password, name), plain)
			}
		}
	}
	return found
}
