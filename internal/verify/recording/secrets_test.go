package recording

import (
	"os/exec"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/secret"
)

func TestQuotedSecretIsOneWordOfTheReplayedScript(t *testing.T) {
	const other = "it's \"$an `other`\\ one;"
	for _, test := range []struct{ value, word string }{
		{"CANARY1", `CANARY1`},
		{"CANARY1", `'CANARY1'`},
		{"CANARY1", `"CANARY1"`},
		{"CANARY1", `"$(printf %s 'CANARY1')"`},
		{"CANARY$a&b", `CANARY\$a\&b`},
		{"CANARY$a&b", `"CANARY\$a&b"`},
		{`CANARY"a`, `CANARY\"a`},
		{`CANARY"a`, `"CANARY\"a"`},
		{"CANARY'a", `CANARY\'a`},
		{"CANARY'a", `'CANARY'\''a'`},
		{"CANARY'a", `'CANARY'"'"'a'`},
	} {
		secrets := new(secret.Keyring).Redactor(secret.Secret{Value: test.value, Name: "K"})
		script := secrets.Replace("printf %s " + test.word)
		if strings.Contains(script, "CANARY") {
			t.Errorf("%s is stored as %s", test.word, script)
		}
		for _, value := range []string{test.value, other} {
			argv := secretValues{"K": value}.fillScript([]string{"sh", "-c", script})
			if got, err := exec.Command(argv[0], argv[1:]...).Output(); err != nil || string(got) != value {
				t.Errorf("%s, replayed as %s, printed %q, %v; want %q", test.word, argv[2], got, err, value)
			}
		}
	}
}

func TestMarkerThatIsNotUnderstoodStays(t *testing.T) {
	const text = "[redacted] [redacted:OTHER] [redacted:K:rot13] "
	r := &Recording{Answer: text + "[redacted:K:url]"}
	if got := (markers{list: (secretValues{"K": "a/b"}).markersFor(r)}).expand(r.Answer); got != text+"a%2Fb" {
		t.Errorf("got %q", got)
	}
}
