package secret

import "testing"

func TestKeysAreRedactedAndPlaceholdersAreNot(t *testing.T) {
	t.Setenv("SOME_API_KEY", `sk-"quoted"-1`)
	t.Setenv("LOCAL_API_KEY", "ollama")
	t.Setenv("PRIMARY_KEY", "customer_number")
	LearnFrom([]byte(`{"login": {"accessToken": "stored-token-1", "plan": "subscription-tier"}}`))

	got := NewRedactor().Replace(`sk-"quoted"-1 sk-\"quoted\"-1 stored-token-1 ollama customer_number subscription-tier`)
	if want := "[redacted] [redacted] [redacted] ollama customer_number subscription-tier"; got != want {
		t.Errorf("got %q", got)
	}
}
