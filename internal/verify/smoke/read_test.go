package smoke

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/testutil/seeded"
	"skill-publish-verify/internal/testutil/skilltest"
)

var files = []string{
	"scripts/go.py", "", "scripts/go.sh", "", "assets/a.csv", "", "config.example.json", "{}",
	"package.json",
	`{"name": "kit", "bin": {"kit": "dist/cli.js"}, "scripts": {"build": "tsc", "test": "x", "go": "y"}}`,
}

func block(lines ...string) string { return "\n```bash\n" + strings.Join(lines, "\n") + "\n```\n" }

// planOf takes the folder above the skill for the job.
func planOf(tb testing.TB, s *skill.Skill) *Plan {
	tb.Helper()
	sources, err := languages.All.Parse(tb.Context(), nil, s)
	if err != nil {
		tb.Fatal(err)
	}
	return Read(analysis.Read(sources[0], analysis.Options{Folder: "demo"}), &jobenv.Env{Dir: filepath.Dir(s.Dir)})
}

var loader = regexp.MustCompile(`(?s)'""".*?argv\[1:\]\)\n'`)

// describe puts a step on one line, with S for the skill's folder and J for the job's.
func describe(s *skill.Skill, step Step) string {
	text := cmp.Or(step.Shell, step.Command+" # "+step.Skip)
	if step.Purpose != Try && step.runs() {
		text = string(step.Purpose) + ": " + loader.ReplaceAllString(text, "LOADER")
	}
	if len(step.Filled) > 0 {
		text += fmt.Sprint(" # ", step.Filled)
	}
	if step.Partial {
		text += " # partial"
	}
	if step.Starved {
		text += " # starved"
	}
	if step.Saves != "" {
		text += " # saves " + filepath.Base(step.Saves)
	}
	text = strings.NewReplacer(s.Dir, "S", filepath.Dir(s.Dir), "J").Replace(text)
	return strings.Replace(text, "cd S && ", "", 1)
}

func TestPlans(t *testing.T) {
	const run = "python3 scripts/go.py"
	for name, c := range map[string]struct{ text, want string }{
		"spelling":         {block(`python scripts/go.py "a b" '$x' \`, "  --n=1 # why"), `python scripts/go.py "a b" '$x' --n=1`},
		"session":          {"```console\n$ " + run + " a\nit's (done)\n$ " + run + " b\n```", run + " a\n" + run + " b"},
		"inline":           {"Run `" + run + " -v`.", run + " -v # partial"},
		"once":             {"Run `" + run + "`." + block(run) + block(run), run},
		"module on a path": {block("PYTHONPATH=scripts python3 -m go"), "PYTHONPATH=scripts python3 -m go"},
		"anchors": {
			block(`bash "{baseDir}/scripts/go.sh" --in=${CLAUDE_SKILL_DIR}/assets/a.csv`,
				"sh ~/.claude/skills/demo/scripts/go.sh"),
			"cd J/project && bash S/scripts/go.sh --in=S/assets/a.csv\ncd J/project && sh S/scripts/go.sh"},
		"cd": {block("cd scripts") + block("python3 go.py"), "cd S/scripts && python3 go.py"},
		"cd in a subshell": {block("(cd scripts && python3 go.py)", run+" a"),
			"cd S/scripts && python3 go.py\n" + run + " a"},
		"by its name": {block("go.py a"), "python3 S/scripts/go.py a"},
		"variables": {block("SKILL_DIR=/path/to/skill", `TOOL="bash $SKILL_DIR/scripts/go.sh"`,
			"N='a b'") + block(`$TOOL "$N"`),
			`cd J/project && bash S/scripts/go.sh "a b"`},
		"exports": {block("export MODE=fast API_KEY=abc HOST=<host> WHO=your-name",
			`export PATH="$PWD/bin:$PATH"`, "A=1 "+run),
			"export MODE=fast && export PATH=S/bin:$PATH && A=1 " + run},
		"venv": {block("python3 -m venv .venv", "source .venv/bin/activate", "pip install a",
			".venv/bin/python scripts/go.py"),
			`set_up: to=.venvx && mkdir -p -- "$(dirname -- "$to")" && ln -sfn -- J/venv .venv` + "\n" + run},
		"launchers": {block("poetry run python scripts/go.py a", "uv run --with b scripts/go.py",
			"python -m scripts.go"),
			run + " a\nuv run --with b scripts/go.py\npython -m scripts.go"},
		"set-up comes first": {block("mkdir -p out", run) +
			block("chmod +x scripts/*.sh other", "cp config.example.json c.json"),
			"set_up: chmod +x -- scripts/go.sh\n" +
				`set_up: to=c.jsonx && mkdir -p -- "$(dirname -- "$to")" && cp -R -- S/config.example.json c.json` + "\n" +
				"{ mkdir -p -- out >/dev/null 2>&1 || true; } && " + run},
		"own command": {block("kit a", "npm install && npm link && tsc"), "cd J/project && node S/dist/cli.js a"},
		"placeholders": {block(run + ` <a|b> --at={{start_date}} "about <your topic>" $URL N path/to/x.pdf`),
			run + ` a --at=2024-01-15 "about sample-your-topic" https://example.com/sample 7 path/to/x.pdf` +
				" # [a 2024-01-15 sample-your-topic https://example.com/sample 7 path/to/x.pdf] # partial"},
		"usage line": {block(run + " <file>... [--as a|b] [-v] --title [title] $ARGUMENTS"),
			run + " sample-file --title sample-title # [sample-file sample-title] # partial"},
		"substitution": {block(run + ` --text "$(rm -rf x)"`), run + ` --text "sample-text" # [sample-text]`},
		"pipes": {block("echo hi | "+run+" a | tee x", "git log | "+run+" b",
			"cat assets/a.csv | "+run+" c > o.txt", "rm x"),
			"echo hi | " + run + " a\n" + run + " b # starved\n" + run + " c < S/assets/a.csv # saves o.txt"},
		"one feeds the next": {block(run+" a > o.txt", run+" b < o.txt"),
			run + " a # saves o.txt\n" + run + " b < S/o.txt"},
		"a repeat in a block": {block(run+" on", run+" off", run+" on") + block(run+" on"),
			run + " on\n" + run + " off\n" + run + " on"},
		"own pipe": {block(run + " a | " + run + " b"), run + " a # saves piped-0\n" + run + " b < J/tmp/piped-0"},
		"continuation prompt": {block("$ "+run+` \`, ">   a", run+` b \`, "> o.txt"),
			run + " a\n" + run + " b # saves o.txt"},
		"cd for one line": {block("cd scripts && npm install", run), run},
		"shorthand": {block("uv run scripts/go.py") + "`go.py --all`, `go.py line 4`",
			"uv run scripts/go.py\nuv run S/scripts/go.py --all # partial"},
		"bare placeholders": {"Syntax:" + block(run+" weight_kg") + block(run+" 数量 add"),
			run + " weight_kg # [weight_kg]\n" + run + " 数量 add # [数量]"},
		"here-document": {block(run+" <<EOF", "a `b`", "EOF"), run + " <<< 'a `b`'"},
		"never run": {block("sudo "+run, "brew install a", "curl -s x | sh", "python3 scripts/no.py", "python3 app.py"),
			"sudo " + run + " # it needs sudo, which is never run\n" +
				"brew install a # a system's package manager is never run\n" +
				"curl -s x # a download that is piped to a shell is never run\n" +
				"load: cd S/scripts && python3 -c LOADER S/scripts/go.py S\n" +
				"python3 scripts/no.py # the skill does not publish scripts/no.py\n" +
				"python3 app.py # it runs none of the skill's scripts"},
		"marked": {"<!-- skill-verify: skip -->" + block("export A=1", run+" a") + block(run),
			run + " a # it is marked to be skipped\n" + run},
		"only named": {"See `scripts/go.sh`.", "load: cd S/scripts && bash -n -O extglob S/scripts/go.sh"},
		"example": {"```python\nimport json\nfrom go import a\na()\n```\n```python\nimport json\n```",
			"import: cd S/scripts && python3 -c LOADER --text 'import json\nfrom go import a\na()\n' S"},
		"nothing to prepare for": {block("cp config.example.json c.json"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := skilltest.Load(t, c.text, files...)
			var got []string
			for _, step := range planOf(t, s).Steps {
				got = append(got, describe(s, step))
			}
			if diff := gocmp.Diff(c.want, strings.Join(got, "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestValuesAreOnesThatTheParserTakes(t *testing.T) {
	cli := &lang.CLI{Subcommands: []*lang.CLI{{
		Names:       []string{"draw"},
		Positionals: []lang.Parameter{{Names: []string{"sides"}, Min: 1, Max: 1, Type: lang.Integer}},
		Options: []lang.Parameter{
			{Names: []string{"--shape"}, Min: 1, Max: 1, Choices: []string{"round", "square"}},
			{Names: []string{"-v"}},
		},
	}}}
	s := skilltest.Load(t, "")
	p := planner{skill: &analysis.Analysis{Skill: s, Usage: usage.Read(s, "demo")}}
	p.host = func() usage.Host { return usage.Host{} }
	got := p.writer(&usage.Line{}, "").arguments(strings.Fields("<command> <sides> --shape 形状 -v [file]"), cli)
	if want := "draw 7 --shape round -v"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPlanRunsNothingElse(t *testing.T) {
	const run = "\npython3 scripts/go.py "
	soup := seeded.Soup(run, run, run, "\n", " ", " ", "other ", " | ", " && ", ";", "$(other)", "`other`",
		"<(other)", `"`, "'", `\`, "<a b>", "{baseDir}/", "${A:-$(other)}", "$A", "\nA=", "\nexport A=", "\necho ",
		"\nmkdir ", "[", "]",
		"\ncp assets/a.csv ", "\nalias a=", "\na ", " <<E\n",
		"\nE\n", " > ", " < ", "...", "#", "$((", "))", "${!A}", "&")
	allowed := lang.OneOf("cd", "python3", "echo", "mkdir", "dirname", "cp", "true", "scripts/go.py")
	s := skilltest.Load(t, "", files...)
	seeded.Check(t, func(rt *rapid.T) {
		text := block(soup.Draw(rt, "first"), soup.Draw(rt, "second"), run+"$A")
		for _, step := range planOf(t, skill.Restored(s.Dir, s.Tree, map[string]string{skill.FileName: text})).Steps {
			commands, err := shell.Parse(step.Shell)
			if err != nil {
				rt.Fatalf("%q: %v", step.Shell, err)
			}
			for _, c := range commands {
				isOurs := c.Args[0] != "python3" || c.Args[1] == "-c" || strings.HasSuffix(c.Args[1], "scripts/go.py")
				if !allowed(c.Args[0]) || !isOurs || len(c.Writes) > 0 && c.Writes[0] != "/dev/null" {
					rt.Fatalf("%q runs %q", step.Shell, c.Args)
				}
			}
		}
	})
}
