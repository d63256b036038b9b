package secret

import "testing"

func TestKeysAreRedactedAndPlaceholdersAreNot(t *testing.T) {
	t.Setenv("SOME_API_KEY", `sk-"quoted"-1`)
	t.Setenv("LOCAL_API_KEY", "ollama")
	t.Setenv("PRIMARY_KEY", "customer_number")
	var keys Keyring
	keys.LearnFrom([]byte(`{"login": {"accessToken": "stored-token-1", "plan": "subscription-tier"}}`))

	text := `sk-"quoted"-1 sk-\"quoted\"-1 stored-token-1 ollama customer_number subscription-tier`
	got := keys.Redactor().Replace(text)
	if want := "[redacted] [redacted] [redacted] ollama customer_number subscription-tier"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestKeyringsShareOnlyTheEnvironment(t *testing.T) {
	t.Setenv("SOME_API_KEY", "from-the-env-1")
	new(Keyring).Learn("from-a-login-1")
	for _, other := range []*Keyring{new(Keyring), nil} {
		if got := other.Redactor().Replace("from-the-env-1 from-a-login-1"); got != "[redacted] from-a-login-1" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPublicTextExemptsVariablesButNoLogin(t *testing.T) {
	t.Setenv("DB_PASSWORD", "default-pass-1")
	t.Setenv("SOME_API_KEY", "from-the-env-1")
	var keys Keyring
	keys.Learn("from-a-login-1")
	keys.Exempt("Log in with default-pass-1, or from-a-login-1.")
	got := keys.Redactor().Replace("default-pass-1 from-a-login-1 from-the-env-1")
	if got != "default-pass-1 [redacted] [redacted]" {
		t.Errorf("got %q", got)
	}
}
