package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/proc"
)

func redactorOf(value string) Redactor { return new(Keyring).Redactor(Secret{value, "K"}) }

func fillAll(text string, values map[string]string) string {
	return markerPattern.ReplaceAllStringFunc(text, func(marker string) string {
		filled, _ := MarkersIn(marker)[0].Fill(values)
		return filled
	})
}

func encode64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestSpellingsGetMarkers(t *testing.T) {
	const dsn = "postgres://app:p%40ss1234word@db/sales"
	for _, test := range []struct{ value, text, want string }{
		{"ab/cd+ef==", "?k=ab%2Fcd%2Bef%3D%3D&", "?k=[redacted:K:url]&"},
		{"ab/cd+ef==", "/ab/cd%2bef%3d%3d", "/[redacted:K:url]"},
		{"ab/cd+ef==", `"ab\/cd%2Bef=="`, `"[redacted:K:url:json]"`},
		{"two words+1", "two+words%2B1", "[redacted:K:url:plus]"},
		{"päss😀1", `"p\u00e4ss\ud83d\ude001"`, `"[redacted:K:json]"`},
		{"päss1", `b'p\xc3\xa4ss1' 'p\xe4ss1' $'p\303\244ss1'`,
			"b'[redacted:K:json]' '[redacted:K:json]' $'[redacted:K:json]'"},
		{`it's "a\b"`, `'it\'s "a\\b"'`, "'[redacted:K:repr]'"},
		{"line one\nline two", "'line one\\n' +\n    'line two'", "'[redacted:K:json]'"},
		{`a<b&"c'`, "a&lt;b&amp;&quot;c&#x27;", "[redacted:K:html]"},
		{"pw$x&12", `pw\$x\&12 "pw\$x&12"`, `[redacted:K:shell] "[redacted:K:shell-double]"`},
		{"it's1", `'it'"'"'s1'`, "'[redacted:K:shell-single]'"},
		{"plain123\r", "(plain123)", "([redacted:K.trimmed])"},
		{"Bearer abcd1234", "abcd1234", "[redacted:K.token]"},
		{"secret12", encode64("secret12"), "[redacted:K:base64]"},
		{"secret12", "Basic " + encode64("user:secret12"), "Basic [redacted:=dXNlcjo+K:base64]"},
		{dsn, "p@ss1234word p%40ss1234word", "[redacted:K.password] [redacted:K.password:url]"},
		{"redis://u:hunter@db", "tcp://u:hunter@h " + encode64("u:hunter"),
			"tcp://[redacted:K.userinfo]h [redacted:K.login:base64]"},
		{"https://tok12345@host/a?api_key=key12345", "tok12345 key12345",
			"[redacted:K.user] [redacted:K.query-api_key]"},
		{"https://host/hook/A1b2C3d4E5f6G7h8I9j0K1", "/hook/A1b2C3d4E5f6G7h8I9j0K1", "/hook/[redacted:K.path-2]"},
		{"json", "[redacted:OTHER:json] json", "[redacted:OTHER:json] [redacted:K]"},
	} {
		if got := redactorOf(test.value).Replace(test.text); got != test.want {
			t.Errorf("with %q, %q became %q, want %q", test.value, test.text, got, test.want)
		}
	}
}

func TestCommonPartsStay(t *testing.T) {
	for value, text := range map[string]string{
		"postgres://postgres:postgres@localhost/sales": "chown postgres:postgres sales on localhost",
		"https://host:8080/team/reports@2024?code=en":  "8080/team/reports in en",
		"https://host/my-quarterly-reports-2024":       "my-quarterly-reports-2024",
		"\tab\r\n":                                     "ab",
		"test":                                         "dGVzdA",
	} {
		if got := redactorOf(value).Replace(text); got != text {
			t.Errorf("with %q, %q became %q", value, text, got)
		}
	}
}

func TestKeysOnlyLeavesSettings(t *testing.T) {
	r := new(Keyring).Redactor(Secret{"json", "FORMAT"}, Secret{"token-22", "TOKEN"})
	if got := r.KeysOnly().Replace("token-22.json"); got != "[redacted:TOKEN].json" {
		t.Errorf("got %q", got)
	}
}

func TestTwoSecretsInOneHeader(t *testing.T) {
	r := new(Keyring).Redactor(Secret{"account-1", "ID"}, Secret{"token-22", "TOKEN"})
	got := fillAll(r.Replace(encode64("account-1:token-22")), map[string]string{"ID": "a", "TOKEN": "b"})
	if got != encode64("a:b") {
		t.Errorf("got %q", got)
	}
}

// spelling is an encoder that this package did not write, and its inverse.
type spelling struct {
	write func(string) string
	read  func(string) (string, error)
}

func readJSON(text string) (plain string, err error) {
	err = json.Unmarshal([]byte(`"`+text+`"`), &plain)
	return plain, err
}

func writeJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func read64(text string) (string, error) {
	plain, err := base64.StdEncoding.DecodeString(text)
	return strings.TrimSuffix(strings.TrimPrefix(string(plain), "user:"), ":x"), err
}

var (
	percentEscape = regexp.MustCompile(`%..`)
	fullLine      = regexp.MustCompile(`.{76}`)

	escapers = []spelling{
		{url.QueryEscape, url.QueryUnescape},
		{func(s string) string { return percentEscape.ReplaceAllStringFunc(url.PathEscape(s), strings.ToLower) },
			url.PathUnescape},
		{writeJSON, readJSON},
		{func(s string) string { return strings.ReplaceAll(writeJSON(s), "/", `\/`) }, readJSON},
		{func(s string) string { q := strconv.QuoteToASCII(s); return q[1 : len(q)-1] }, readJSON},
		{html.EscapeString, func(s string) (string, error) { return html.UnescapeString(s), nil }},
	}
	encoders = []spelling{
		{encode64, read64},
		{func(s string) string { return encode64("user:" + s) }, read64},
		{func(s string) string { return encode64("user:" + s + ":x") }, read64},
		{func(s string) string { return strings.TrimSpace(fullLine.ReplaceAllString(encode64(s), "$0\n")) }, read64},
	}
)

func randomValue(random *rand.Rand) string {
	alphabet := []rune("abcXYZ019 /+=&%$\"'\\<>@:?#\n\tä€😀")
	value := []rune("CANARY")
	for range random.IntN(80) {
		value = append(value, alphabet[random.IntN(len(alphabet))])
	}
	return string(value) + "end"
}

func TestAnySpellingIsHiddenAndCanBeFilledIn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := slices.Concat(escapers, encoders)
	for range 1500 {
		value := randomValue(random)
		inner := all[random.IntN(len(all))]
		outer := escapers[random.IntN(len(escapers))]
		const before, after = `50% \n &amp; (`, `) a+b`
		r := redactorOf(value)

		got := r.Replace(before + outer.write(inner.write(value)) + after)
		markers := MarkersIn(got)
		if len(markers) != 1 || got[:markers[0].Start] != before || got[markers[0].End:] != after {
			t.Fatalf("%q, written as %q, became %q", value, outer.write(inner.write(value)), got)
		}
		if again := r.Replace(got); again != got {
			t.Fatalf("%q became %q the second time", got, again)
		}
		filled, _ := markers[0].Fill(map[string]string{"K": value})
		if r.Replace(filled) == filled {
			t.Fatalf("%q, filled in as %q, is not recognised", got, filled)
		}

		got = r.Replace(inner.write(value))
		if back, err := inner.read(fillAll(got, map[string]string{"K": value})); err != nil || back != value {
			t.Fatalf("%q became %q, which reads back as %q, %v", value, got, back, err)
		}
	}
}

func TestACutLeavesNoPieceOfASecret(t *testing.T) {
	const value = `CANARY/+/+/+/+/+/+/+CANARY`
	written := url.QueryEscape(value)
	r := redactorOf(value)
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte("key "+written+" end"), 0o600); err != nil {
		t.Fatal(err)
	}
	for kept := 1; kept <= len(written); kept++ {
		if got := r.FileHead(path, "key "+written[:kept]); got != "key [redacted:K:url]" {
			t.Errorf("a head became %q", got)
		}
		if got := r.Clipped(strings.Repeat(".", 500) + written[:kept]); got == "" || strings.Trim(got, ".") != "" {
			t.Errorf("a clipped text became %q", got)
		}
	}

	const half = 32 << 10
	head := strings.Repeat(".", half-len(written)+1) + written
	tail := written + strings.Repeat(".", half-len(written)+1)
	result, err := proc.Run(t.Context(), proc.Command{Argv: []string{"/bin/cat"}, Stdin: head + "middle" + tail})
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Trim(r.Output(result.Stdout), ".")
	if !strings.Contains(got, "cut") || strings.Contains(got, "CANAR") {
		t.Errorf("the cut became %q", got)
	}
}

func BenchmarkReplace(b *testing.B) {
	r := redactorOf("CANARY ab/cd+ef==")
	for name, line := range map[string]string{
		"clean": `<a href="/a%20b?x=1&amp;y=2">it\'s</a>` + "\n",
		"leaky": `<a href="/a%20b?k=CANARY+ab%2Fcd%2Bef%3D%3D&amp;y=2">it\'s</a>` + "\n",
	} {
		for _, lines := range []int{1000, 10_000} {
			text := strings.Repeat(line, lines)
			b.Run(fmt.Sprint(name, lines), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Replace(text)
				}
			})
		}
	}
}
