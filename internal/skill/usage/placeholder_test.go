package usage

import (
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/testutil/skilltest"
)

func TestArgumentsAreClassed(t *testing.T) {
	// A letter stands for each argument: literal, placeholder, optional or the rest.
	for line, want := range map[string]string{
		`<file> <a|b> <a | b> <user's file> <1-10> a|b (a|b)`:          "ppppppp",
		`{name} {{name}} {{ a name }} {a|b} "a <b c>" out/<id>.md`:     "pppppp",
		`$VAR ${VAR} "$1" "$(date +%F)" --key=$KEY "[topic]"`:          "pppppp",
		`FILE YOUR_KEY path/to/x N your-name YYYY-MM-DD --shape SHAPE`: "pppppplp",
		`[--as a|b] x [a [b]] y`:                                       "oolool",
		`... $ARGUMENTS <options> "$@"`:                                "rrrr",
		`GET USD '$250' '{"a": 1}' a[0] -N --max=3 Uni_AC-ID *.txt`:    "lllllllll",
		`a <in.txt >out.txt`:                                           "l",
		`a|jq`:                                                         "l",
	} {
		s := skilltest.Load(t, "```sh\npython go.py "+line+"\n```", "go.py", "")
		var got []byte
		for _, arg := range Read(s, "demo").Commands[0].Args {
			kind := slices.Index([]bool{arg.Literal(), arg.Rest, arg.Optional, true}, true)
			got = append(got, "lrop"[kind])
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestWhatIsSkipped(t *testing.T) {
	const run = "```sh\npython absent.py a/b.txt\n```\n"
	const marker = "<!-- skill-verify: skip -->\n"
	for text, want := range map[string][]Skip{
		marker + run + run:      {Marked, ""},
		"Text. " + marker + run: {Marked},
		marker + "<!-- skill-verify: ignore a -->\n\n" + run + run:                   {Marked, ""},
		marker + "- `sh a.sh`\n- `sh b.sh`\n\nThen `sh c.sh`.":                       {Marked, Marked, ""},
		marker + "## A\n### B\n" + run + "## C\n" + run:                              {Marked, ""},
		"Write `" + strings.TrimSpace(marker) + "`\n" + run:                          {""},
		"## For maintainers\n### A\n" + run + "## Use\n" + run:                       {ForMaintainers, ""},
		"# Common mistakes\n" + run + "## What not to do\n" + run:                    {"", Counterexample},
		"## Run migrations\n" + run + "## Top contributors\n" + run:                  {"", ""},
		"**Wrong:**\n" + run + "**Right:**\n" + run:                                  {Counterexample, ""},
		"# bad-choice\n## Generate Changelog\n" + run + "## Remove bad rows\n" + run: {"", ""},
		"## Find mistakes\n" + run + "## Wrong adapter active\n" + run:               {"", ""},
		"## Bad: no name\n" + run + "## Mistake 2: old\n" + run:                      {Counterexample, Counterexample},
		"## Changelog\n" + run + "### 1.2\n" + run:                                   {"", Past},
		"```\nsh a.sh  # prints the options\nsh a.sh -h # show help\n```":            {ShownToFail, ""},
		"```\nsh a.sh x # fails\nsh a.sh y # fails if y is dead\n```":                {ShownToFail, ""},
		"```\n$ sh a.sh x\na.sh: error: no x\n$ sh a.sh\nUsage: 41%\n```":            {ShownToFail, ""},
		"A text file is rejected:\n" + run + "If that fails:\n" + run:                {ShownToFail, ""},
		"So `sh a.sh x` is refused.":                                                 {ShownToFail},
		"Never run `sh a.sh -f`.":                                                    {Counterexample},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			used := Read(skilltest.Load(t, strings.ReplaceAll(text, "\n", end)), "demo")
			var got []Skip
			for _, line := range used.Lines {
				if line.Command != nil {
					got = append(got, line.Command.Skip)
				}
			}
			if !slices.Equal(got, want) || len(used.Commands)+len(used.Skipped) != len(want) {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
			if len(used.Commands) == 0 && len(used.References) > 0 {
				t.Errorf("%q: has the references %v", text, used.References)
			}
		}
	}
}

func TestVariablesArePutIn(t *testing.T) {
	for text, want := range map[string]string{
		"T=~/dev/go.sh\n\"$T\" a":                   "~/dev/go.sh a",
		"D=scripts\nT=\"sh $D/go.sh\"\n$T $D":       "scripts/go.sh scripts",
		"${BUN_X} a.ts b":                           "a.ts b",
		"alias go='sh go.sh -v'\ngo a":              "go.sh -v a",
		"A=$(date)\nB='x; y'\nsh go.sh $A $B '$B'":  "go.sh $A x; y $B",
		"SKILL_DIR=/path/to/it\nsh $SKILL_DIR/a.sh": "$SKILL_DIR/a.sh",
	} {
		call := Read(skilltest.Load(t, "```sh\n"+text+"\n```"), "demo").Commands[0].Call
		if got := strings.Join(append([]string{call.Script}, call.Args...), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
