package jobenv

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"
)

// minSecret keeps a value such as "1" from being blanked out of all output.
const minSecret = 4

// Secret is a value that must not be stored in facts, reports or recordings.
type Secret struct {
	// Name is that of the variable that it came in; "" for a credential in the index settings.
	Name, Value string
}

// Secrets returns the values of the passed-through variables and the
// credentials for package indexes and proxies, the longest first.
func (e *Env) Secrets() []Secret {
	var secrets []Secret
	for _, name := range e.Pass {
		secrets = append(secrets, Secret{name, os.Getenv(name)})
	}
	for _, value := range e.Credentials {
		secrets = append(secrets, Secret{"", value})
	}
	secrets = slices.DeleteFunc(secrets, func(s Secret) bool {
		return len(s.Value) < minSecret || strings.Contains(e.Public, s.Value) || slices.Contains([]string{"true", "false"}, strings.ToLower(s.Value))
	})
	slices.SortStableFunc(secrets, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	return secrets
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
