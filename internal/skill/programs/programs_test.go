package programs_test

import (
	"slices"
	"testing"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/testutil/skilltest"
)

// The archives of internal/lint test the findings. These test what only the verdict on a run asks.

func of(t *testing.T, body string, files ...string) *programs.Programs {
	t.Helper()
	s := skilltest.Load(t, "---\nname: demo\ndescription: A demo.\n---\n"+body+"\n", files...)
	sources, err := languages.All.Parse(t.Context(), nil, s)
	if err != nil {
		t.Fatal(err)
	}
	return programs.Of(analysis.Read(sources[0], analysis.Options{Folder: "demo"}))
}

func TestStanding(t *testing.T) {
	p := of(t, "Needs LibreOffice. Run `tallyho count`, then `demo list`, and `node a.js`.",
		"bin/tallyho.py", "", "a.js", "")
	for name, want := range map[string]programs.Standing{
		"sed":        programs.Stock,
		"osascript":  programs.Stock,
		"python3.12": programs.Stock,
		"npx":        programs.Stock,
		"soffice":    programs.Documented,
		"demo":       programs.Documented,
		"tallyho":    programs.Own,
		"jq":         programs.Undeclared,
		"brew":       programs.Undeclared,
		"":           programs.Undeclared,
	} {
		if got := p.Standing(name); got != want {
			t.Errorf("%q: got %d, want %d", name, got, want)
		}
	}
}

func TestUseAndLookedFor(t *testing.T) {
	p := of(t, "Run `bash a.sh`.",
		"a.sh", ". ./lib.sh\nneed yq 'a message'\nyq .\njq . || true\njq .\nsox a || true\nneed_not x\n",
		"lib.sh", "need() { command -v \"$1\"; }\nwhich gh\nxclip || true\n")
	for name, want := range map[string]programs.Use{
		"yq":    {Line: 3, LookedFor: true},
		"jq":    {Line: 5},
		"sox":   {Line: 6, Optional: true},
		"xclip": {Optional: true},
		"gh":    {LookedFor: true},
		"other": {},
	} {
		if got := p.Use("a.sh", name); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if got := p.LookedFor("a.sh"); !slices.Equal(got, []string{"gh", "yq"}) {
		t.Errorf("looked for %q", got)
	}
	if got := p.Use("absent.sh", "jq"); got != (programs.Use{}) {
		t.Errorf("an absent file: got %+v", got)
	}
}

func TestTheFixForAnUnavailableCommandEndsTheFault(t *testing.T) {
	for _, c := range []struct {
		files     []string
		fix, step string
	}{
		{
			files: []string{"package.json", `{"bin": {"tallyho": "dist/cli.js"}, "scripts": {"build": "tsc"}}`},
			step:  "npm install && npm run build && npm link",
			fix:   "Say in SKILL.md to run `npm install && npm run build && npm link` in the skill's folder first.",
		},
		{
			files: []string{"cli/pyproject.toml", "[tool.poetry.scripts]\ntallyho = 'a:main'"},
			step:  "pip install .",
			fix:   "Say in SKILL.md to run `pip install .` in cli/ first.",
		},
	} {
		if _, fix := of(t, "Run `tallyho count`.", c.files...).Unavailable("tallyho"); fix != c.fix {
			t.Errorf("got %q, want %q", fix, c.fix)
		}
		mended := of(t, "Run `"+c.step+"` first. Run `tallyho count`.", c.files...)
		if reason, _ := mended.Unavailable("tallyho"); reason != "" || mended.Standing("tallyho") != programs.Own {
			t.Errorf("after %s: %q", c.step, reason)
		}
	}
}
