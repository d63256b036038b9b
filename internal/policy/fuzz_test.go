package policy

import (
	"testing"

	"skill-publish-verify/contract"
)

func FuzzConfiguration(f *testing.F) {
	f.Add("exclude = ['a/**', '{b,c}']\nfail_on = \"warning\"\nconditions = ['all']\n[severity]\nbom = 'off'\n")
	f.Add("[[ignore]]\nkind = 'bom' # a\npath = '''b\n'''\n[[ignore]]\n'kind'.a = 1\n")
	f.Add("ignore = [{kind = 'bom', subject = \"\\u00e9\"}]\r\nseverity.bom = 2026-01-01")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := policyIn(t, dir, text)
		if err != nil && contract.AsError(err).Code != contract.CodeInput {
			t.Fatal(err)
		}
		if p.Excluded() && len(p.Exclude) == 0 {
			t.Error("a skill is excluded with no glob")
		}
	})
}
