package cli

import (
	"os"
	"strings"
	"testing"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/secret"
)

func TestARefreshedLoginGoesBackToTheUserAndStaysSecret(t *testing.T) {
	const before, after = `{"accessToken": "first-token-1"}`, `{"accessToken": "second-token-2"}`
	original := t.TempDir() + "/auth.json"
	must(t, os.WriteFile(original, []byte(before), 0o600))
	l := &launch{Task: agent.Task{Keys: new(secret.Keyring)}, home: t.TempDir()}
	must(t, l.link("auth.json", original))
	must(t, l.write("next", []byte(after)))
	must(t, os.Rename(l.path("next"), l.path("auth.json")))
	l.saveRefreshedLogins(t.Context())
	if got, _ := os.ReadFile(original); string(got) != after {
		t.Errorf("the user has %s", got)
	}
	if got := l.Keys.Redactor().Replace(before + after); strings.Contains(got, "-token-") {
		t.Errorf("a key was not learnt: %s", got)
	}
}
