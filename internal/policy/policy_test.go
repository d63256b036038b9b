package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/testutil/seeded"
)

func policyIn(t rapid.TB, dir, config string) (Policy, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, ConfigFile), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return NewFinder(Flags{}).For(filepath.Join(dir, "skills", "a"))
}

func TestABadConfigurationNamesItsLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\nfail_on = warning":                               ":2: `fail_on = warning` is not TOML",
		"fail_on = 'never'":                                 `:1: fail_on is "never"`,
		"# a\nfailon = 'error'":                             ":2: there is no key failon",
		"exclude = 'old'":                                   ":1: exclude takes a list of globs",
		"exclude = ['a[']":                                  `:1: exclude: "a[" is no glob`,
		"\n\nconditions = ['mac']":                          `:3: conditions: there is no condition called "mac"`,
		"[severity]\nbom = 'off'\nboom = 'off'":             `:3: severity: there is no kind of finding called "boom"`,
		"[severity]\nbom = 'warn'":                          `:2: severity.bom is "warn"`,
		"[severity]\nbom = false":                           ":2: severity takes a table",
		"[severity]\nfail_on = 'error'":                     ":2: fail_on stands below [severity]",
		"[[ignore]]\nkind = 'bom'\n[[ignore]]\npath = 'a'":  ":3: this ignore has no kind",
		"[[ignore]]\nkind = 'bom'\n[[ignore]]\nkind = 'x'":  ":4: ignore.kind: there is no kind",
		"[[ignore]]\nkind = 'bom'\nfile = 'a'":              ":3: ignore has no key file",
		"[[ignore]]\nkind = 'bom'\nexclude = ['a']":         ":3: exclude stands below [[ignore]]",
		"ignore = ['bom']":                                  ":1: ignore takes [[ignore]] tables",
		"fail_on = 'error'\nfail_on = 'warning'":            ":2: ",
		"\nignore = [{kind = 'bom', path = '..\\\\other'}]": ":2: ignore.path:",
	} {
		if _, err := policyIn(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), ConfigFile+want) {
			t.Errorf("%q: got %v, want %q in it", text, err, want)
		}
	}
}

func TestAnyConfigurationIsReadOrRefused(t *testing.T) {
	dir := t.TempDir()
	text := seeded.Soup("[[ignore]]", "[severity]", "\n", "\n", "kind", "exclude", "fail_on", " = ", "'bom'", "[", "]", ".")
	seeded.Check(t, func(t *rapid.T) {
		if _, err := policyIn(t, dir, text.Draw(t, "text")); err != nil && contract.AsError(err).Code != contract.CodeInput {
			t.Fatal(err)
		}
	})
}

func TestWhatAGlobExcludes(t *testing.T) {
	for glob, want := range map[string]bool{
		"skills": true, "skills/": true, "./skills/a": true, "/skills/a/**": true, "**/a": true, "skills/*": true,
		"a": false, "skills/b": false, "skills/a/scripts": false,
	} {
		p, err := policyIn(t, t.TempDir(), "\ufeffexclude = ['"+glob+"']\r\n")
		if err != nil || p.Excluded() != want {
			t.Errorf("%s: excluded is %v, with the error %v", glob, p.Excluded(), err)
		}
	}
}

func TestAnEntryOfTheBaselineExcusesOneFault(t *testing.T) {
	crash := func(message string, severity contract.Severity) contract.Finding {
		return contract.Finding{
			Kind: contract.KindScriptFailed, Severity: severity, Subject: "a.py", File: "SKILL.md", Message: message,
			Cause: message,
		}
	}
	known := func(f contract.Finding) []Known {
		_, o := Policy{AcceptAll: true, Command: "smoke"}.Apply(finding.Settle([]contract.Finding{f}, nil), Evidence{})
		return o.Known
	}
	old := crash("old", contract.SeverityError)
	added := crash("new", contract.SeverityError)

	left, o := Policy{Known: known(old)}.Apply([]contract.Finding{added, old}, Evidence{})
	if len(left) != 1 || left[0].Message != "new" || o.Baselined != 1 {
		t.Errorf("beside a new fault: %+v, %+v", left, o)
	}
	left, o = Policy{Known: known(crash("old", contract.SeverityWarning))}.Apply([]contract.Finding{old}, Evidence{})
	if len(left) != 1 || len(o.Mended) > 0 {
		t.Errorf("a warning that has become an error: %+v, %+v", left, o)
	}
	silencing := Policy{Known: known(old), Command: "smoke", Severity: map[string]string{"script_failed": off}}
	if _, o = silencing.Apply([]contract.Finding{old}, Evidence{}); len(o.Mended) > 0 {
		t.Errorf("a fault that is only turned off is taken for mended: %+v", o)
	}
	for command, want := range map[string]int{"lint": 0, "smoke": 1} {
		if _, o = (Policy{Known: known(old), Command: command}).Apply(nil, Evidence{}); len(o.Mended) != want {
			t.Errorf("%s takes %d of smoke's faults for mended", command, len(o.Mended))
		}
	}
}
