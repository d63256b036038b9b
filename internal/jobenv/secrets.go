package jobenv

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/secret"
)

// Redacted returns what stands in for the value of a passed-through variable.
func Redacted(name string) string { return secret.Named(name).String() }

// Redactor returns one for what must not be stored in facts, reports or recordings: Secrets, and the keys in e.Keys.
func (e *Env) Redactor() secret.Redactor { return e.Keys.Redactor(e.Secrets()...) }

// Secrets returns the values of the passed-through variables, and the credentials for package indexes and proxies.
func (e *Env) Secrets() []secret.Secret {
	var secrets []secret.Secret
	for _, name := range e.Pass {
		secrets = append(secrets, secret.Secret{Value: os.Getenv(name), Name: name})
	}
	for _, value := range e.Credentials {
		secrets = append(secrets, secret.Secret{Value: value})
	}
	return slices.DeleteFunc(secrets, func(s secret.Secret) bool { return e.isPlain(s.Value) })
}

// isPlain reports whether redacting a value would garble text and hide nothing.
func (e *Env) isPlain(value string) bool {
	value = strings.TrimSpace(value)
	lower := strings.ToLower(value)
	return len(value) < secret.MinLength || lower == "true" || lower == "false" || strings.Contains(e.Public, value)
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

// SecretNames returns the passed-through variables whose values are among Secrets.
func (e *Env) SecretNames() []string {
	return slices.DeleteFunc(slices.Clone(e.Pass), func(name string) bool { return e.isPlain(os.Getenv(name)) })
}
