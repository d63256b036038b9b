package jobenv

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/secret"
)

// minSecret keeps a value such as "1" from being blanked out of all output.
const minSecret = 4

// Redacted returns what stands in for the value of a passed-through variable.
func Redacted(name string) string { return "[redacted:" + name + "]" }

// Redactor returns one for what must not be stored in facts, reports or
// recordings: the values of the passed-through variables, the credentials for
// package indexes and proxies, and the user's keys.
func (e *Env) Redactor() secret.Redactor {
	var secrets []secret.Secret
	add := func(value, replacement string) {
		if len(value) >= minSecret && !strings.Contains(e.Public, value) && !slices.Contains([]string{"true", "false"}, strings.ToLower(value)) {
			secrets = append(secrets, secret.Secret{Value: value, Replacement: replacement})
		}
	}
	for _, name := range e.Pass {
		add(os.Getenv(name), Redacted(name))
	}
	for _, value := range e.Credentials {
		add(value, secret.Hidden)
	}
	return secret.NewRedactor(secrets...)
}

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
