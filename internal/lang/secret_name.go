package lang

import "skill-publish-verify/internal/sys/lazy"

var secretName = lazy.Regexp(`(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$`)

// IsSecretName reports whether a variable is named like a key, which only its user can supply.
func IsSecretName(name string) bool { return secretName().MatchString(name) }
