package usage

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/testutil/skilltest"
)

const document = `# Demo

## Make a page

~~~sh
cd {baseDir}/scripts
uv run make.py <input file> --key $ACME_KEY
~~~

More is in references/more.md.

## Common mistakes

~~~sh
python scripts/make.py --old
~~~
`

func TestCommandsAreListedWithAllThatIsKnownOfThem(t *testing.T) {
	s := skilltest.Load(t, document, "scripts/make.py", "", "references/more.md", "Try `./scripts/make.py -v`.")
	commands := Read(s, "demo").Commands
	want := []*Command{
		{
			Place:   skill.Place{File: "SKILL.md", Line: 7},
			Section: []string{"Demo", "Make a page"},
			Call: lang.Invocation{
				Script:   "make.py",
				Launcher: "uv",
				Lead:     []string{"uv", "run"},
				Args:     []string{"{input_file}", "--key", "$ACME_KEY"},
			},
			Script: "scripts/make.py",
			Text:   "uv run make.py <input file> --key $ACME_KEY",
		},
		{
			Place:   skill.Place{File: "references/more.md", Line: 1},
			Call:    lang.Invocation{Script: "./scripts/make.py", Args: []string{"-v"}},
			Script:  "scripts/make.py",
			Direct:  true,
			Text:    "./scripts/make.py -v",
			Partial: true,
		},
	}
	if diff := cmp.Diff(want, commands, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Command{}, "Args", "Dir")); diff != "" {
		t.Fatal(diff)
	}
}

func TestDocumentedScriptsIncludeWhatTheyLoadInAnyLanguage(t *testing.T) {
	s := skilltest.Load(t, "Run `bash run.sh`.",
		"run.sh", `node "$DIR/main.js"`,
		"main.js", "require('./lib')",
		"lib.js", "",
		"unused.js", "",
		"examples/sample.js", "")
	sources, err := languages.All.Parse(t.Context(), nil, s)
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string]bool{}
	for _, script := range Read(s, "demo").Scripts(sources[0]) {
		documented[script.Name] = script.Documented
	}
	want := map[string]bool{"run.sh": true, "main.js": true, "lib.js": true, "unused.js": false}
	if diff := cmp.Diff(want, documented); diff != "" {
		t.Error(diff)
	}
}
