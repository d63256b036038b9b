package stated

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/testutil/seeded"
	"skill-publish-verify/internal/testutil/skilltest"
)

// summary lists the needs, but for the interpreters that their versions imply.
func summary(n *Needs) string {
	var parts []string
	if n.Systems.AnyOf != nil {
		parts = append(parts, "on "+strings.Join(n.Systems.AnyOf, "|"))
	}
	var implied []string
	for _, l := range languages.All {
		if v, ok := n.Versions[l]; ok {
			parts = append(parts, l.Name+" "+v.String())
			implied = append(implied, l.Versions.Program)
		}
	}
	for _, c := range slices.Concat(n.Programs, n.Variables) {
		if names := strings.Join(c.AnyOf, "|"); !slices.Contains(implied, names) {
			parts = append(parts, names)
		}
	}
	return strings.Join(parts, "; ")
}

func inMemory(front, body string) *skill.Skill {
	text := "---\nname: demo\n" + front + "\n---\n" + body
	return skill.Restored("", &skill.Tree{}, map[string]string{skill.FileName: text})
}

func check(t *testing.T, s *skill.Skill, want string) {
	t.Helper()
	needs := Read(s)
	if got := summary(needs); got != want {
		t.Errorf("got %q, want %q, of:\n%s", got, want, strings.TrimPrefix(s.Text, "---\nname: demo\n"))
	}
	if quick := VersionsOf(s, python.Language); !slices.Equal(quick.Range, needs.Versions[python.Language].Range) {
		t.Errorf("VersionsOf gives %s of:\n%s", quick, s.Text)
	}
}

func TestCompatibility(t *testing.T) {
	for text, want := range map[string]string{
		"Needs Python 3.12 or newer.":                          "Python 3.12 or newer",
		"Python 3.12+, API key required":                       "Python 3.12 or newer",
		"python>=3.9,<3.12":                                    "Python 3.9 to 3.11",
		"Python 3.9–3.11":                                      "Python 3.9 to 3.11",
		"Python 3.10+ (3.12 recommended)":                      "Python 3.10 or newer",
		"Requires python3 (3.12+) and Node.js v22+":            "Python 3.12 or newer; Node 22.0 or newer",
		"Works with Python 3.12 and later, with no packages":   "Python 3.12 or newer",
		"[macOS, Python 3.10+, ffmpeg]":                        "on darwin; Python 3.10 or newer; ffmpeg",
		"[linux, darwin]":                                      "on darwin|linux",
		"Linux or macOS, with Python 3.8 or newer.":            "on darwin|linux; Python 3.8 or newer",
		"macOS 14+ with Xcode":                                 "on darwin",
		"Claude Code on macOS only":                            "on darwin",
		"Windows (WSL works too)":                              "on linux|windows",
		"Requires git, docker, jq, and access to the internet": "git; docker; jq",
		"Requires ImageMagick and the `tallyho` CLI":           "convert; tallyho",
		"A_API_KEY and B_API_KEY required":                     "A_API_KEY; B_API_KEY",
		"Requires A_API_KEY or B_API_KEY":                      "A_API_KEY|B_API_KEY",
		"Requires curl or wget":                                "curl|wget",
		"Requires jq or a similar tool":                        "",
		"Some features require HF_TOKEN":                       "",
		"Designed for Claude Code; tested on macOS":            "",
		"Works on macOS and Linux":                             "",
		"Best on macOS":                                        "",
		"Tested with Python 3.13":                              "",
		"Not for Windows":                                      "",
		"null":                                                 "",
	} {
		check(t, inMemory("compatibility: "+text, ""), want)
	}
}

func TestProseThatStatesANeed(t *testing.T) {
	for text, want := range map[string]string{
		"Requires Python 3.12+":                               "Python 3.12 or newer",
		"Requires **Python 3.12** (no other dependencies).":   "Python 3.12 or newer",
		"Requires [Python](https://python.org) ≥ 3.12.":       "Python 3.12 or newer",
		"> **Note:** Python 3.12 or later is required.":       "Python 3.12 or newer",
		"You need at least Python 3.12.":                      "Python 3.12 or newer",
		"The script needs\nPython 3.12 or newer.":             "Python 3.12 or newer",
		"`scripts/a.py` requires Python 3.12+.":               "Python 3.12 or newer",
		"Demo needs Python 3.12.":                             "Python 3.12 or newer",
		"# Demo\n## How to run it\nRequires Python 3.12.":     "Python 3.12 or newer",
		"Requires Python 3.10 or 3.12.":                       "Python 3.10, or 3.12",
		"Requires Node 18, 20 or 21.":                         "Node 18.0 to 18.x, or 20.0 to 21.x",
		"Requires Python 2.7.":                                "Python 2.7 to 2.x",
		"Requires Python 2.7+.":                               "Python 2.7 or newer",
		"Does not work on Linux.":                             "on darwin|windows",
		"This skill doesn't run on Windows or Linux.":         "on darwin",
		"Linux is not supported.":                             "on darwin|windows",
		"Does not work on Linux without a display.":           "",
		"Does not work on Ubuntu.":                            "",
		"仅支持 macOS。":                                          "on darwin",
		"不支持 Linux。":                                          "on darwin|windows",
		"Requires Python 3.10 or 3.11.":                       "Python 3.10 to 3.11",
		"Requires Python 3.9+, but below 3.12.":               "Python 3.9 to 3.11",
		"Needs Python 3.10 or older.":                         "Python 3.10 or older",
		"Python 3.9 only.":                                    "Python 3.9",
		"Requires Python 2.7 or 3.6+.":                        "Python 2.7 or newer",
		"需要 Python 3.12 以上。":                                  "Python 3.12 or newer",
		"Node 22 or newer":                                    "Node 22.0 or newer",
		"# Demo\n## Setup\nInstall Node.js 22 LTS or later.":  "Node 22.0 or newer",
		"## Requirements\n- Python: 3.10-3.13\n- `jq`":        "Python 3.10 to 3.13; jq",
		"## Requirements\n|a|b|\n|-|-|\n| Python | 3.12+ |":   "Python 3.12 or newer",
		"**Requirements**: Python 3.8+, CUDA 11.8+":           "Python 3.8 or newer",
		"Requires:\n- macOS 13+\n- ffmpeg\n\nOptional:\n- jq": "on darwin; ffmpeg",
		"# Demo\n## Charts\nThis skill requires Node 22.":     "Node 22.0 or newer",
		"macOS only": "on darwin",
		"# Demo\n\n⚠️ **macOS only** — it uses AppleScript.":     "on darwin",
		"This skill only works on macOS. It is not for Linux.":   "on darwin",
		"This skill is macOS-only.":                              "on darwin",
		"This is a macOS-only skill.":                            "on darwin",
		"Requires macOS.":                                        "on darwin",
		"Windows only.":                                          "on windows",
		"**Platform:** macOS":                                    "on darwin",
		"Requires the `DEMO_URL` environment variable.":          "DEMO_URL",
		"## Prerequisites\n- `DEMO_API_KEY`, from the dashboard": "DEMO_API_KEY",
	} {
		check(t, inMemory("", text), want)
	}
	check(t, inMemory("description: Reads your notes (macOS only).", ""), "on darwin")
}

func TestProseThatStatesNone(t *testing.T) {
	for _, text := range []string{
		"Works on macOS and Linux.",
		"Use `--notify` (macOS only).",
		"**macOS only:** run `xattr -d` first.",
		"# Demo\n## Notifications\nmacOS only.",
		"## Requirements\n- macOS: `brew install x`\n- Linux: `apt install x`",
		"## Requirements\n- macOS (for notifications)",
		"## Requirements\n- Homebrew on macOS",
		"**Platforms:** iOS 17+, macOS 14+, watchOS",
		"## Platforms\n- macOS\n- Android",
		"Requires Windows line ends.",
		"It is not macOS only.",
		"# Demo\n## Video\nRequires ffmpeg.",
		"# Demo\n## Pattern matching\nPython 3.13+",
		"Tested on Python 3.13.",
		"Python 3.13 or newer is recommended.",
		"Python 3.13+ (optional)",
		"Python 3.13+ has no GIL.",
		"Django 9 requires Python 3.13+.",
		"If you use --fast, it requires Python 3.13+.",
		"It does not require Python 3.13.",
		"Say which version, e.g. Python 3.13+.",
		"Supports Python 3.6-3.8.",
		"```\nRequires Python 3.13+\n```",
		"# Demo\n## Example\n### Requirements\n- Python 3.13+",
		"# Demo\n## Requirements\n### Optional\n- ffmpeg",
		"## Requirements\n- 1 node (16 cores)\n- Nodes: 32\n- Multi-node: 24 or more machines",
		"## Requirements\n- Make a plan, and go ahead\n- `pandas`",
		"## Requirements\n- DEMO_SEARCH_TOOLS is available",
		"## Requirements\n- `DEMO_TOKEN` (optional)\n- No DEMO_KEY is needed",
	} {
		check(t, inMemory("", text), "")
	}
}

func TestMetadata(t *testing.T) {
	const block = `{"os": ["darwin"], "requires": {"bins": ["a", "b"], "anyBins": ["c", "d"], "env": ["E"]}}`
	const all = "on darwin; a; b; c|d; E"
	for text, want := range map[string]string{
		`{"openclaw": ` + block + `}`:                              all,
		`{"clawdbot": ` + block + `,}`:                             all,
		`'{"openclaw": ` + block + `}'`:                            all,
		"|\n  {openclaw: " + block + "}":                           all,
		"\n  openclaw: '" + block + "'":                            all,
		"\n  {\n    \"openclaw\":\n      " + block + ",\n}":        all,
		"\n  openclaw:\n    os: win32\n    requires: {env: 'A,B'}": "on windows; A; B",
		`{openclaw: {os: []}, clawdbot: {os: [darwin]}}`:           "",
		`{"openclaw":{"emoji":"\ud83d\udc3e","os":["darwin"]}}`:    "on darwin",
		`{openclaw: {os: [any]}}`:                                  "",
		`{openclaw: {install: 3, requires: {bins: [a, {}]}}}`:      "a",
		`{openclaw: {install: [{kind: go, bins: [a]}]}}`:           "a",
		`{openclaw: {install: [{bins: [a], os: [win32]}]}}`:        "",
		`{other: ` + block + `}`:                                   "",
		`[1]`:                                                      "",
	} {
		check(t, inMemory("metadata: "+text, ""), want)
	}
}

func TestInstallCommands(t *testing.T) {
	needs := Read(inMemory(`metadata: {openclaw: {requires: {bins: [a]}, install: [`+
		`{kind: node, package: "a;b", bins: [a]}, {kind: download, bins: [a]}, `+
		`{kind: uv, package: c, bins: [c]}]}}`, ""))
	if got := needs.InstallCommands(needs.Programs[0]); !slices.Equal(got, []string{"npm install -g 'a;b'"}) {
		t.Errorf("got %q", got)
	}
}

func TestManifests(t *testing.T) {
	const block = "# /// script\n# requires-python = \">=3.12\"\n# ///\n"
	for _, c := range []struct{ body, file, text, want string }{
		{"", "pyproject.toml", "\ufeff[project]\r\nrequires-python = '>=3.12'\r\n", "Python 3.12 or newer"},
		{"", "pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.12'", "Python 3.12 to 3.x"},
		{"Needs Python 3.9+.", "pyproject.toml", "[project]\nrequires-python = '<3.11'", "Python 3.9 to 3.10"},
		{"Needs Python 3.12+.", "pyproject.toml", "[project]\nrequires-python = '<3.11'", "Python 3.10 or older"},
		{"", "templates/pyproject.toml", "[project]\nrequires-python = '>=3.12'", ""},
		{"Run scripts/a.py.", "scripts/a.py", block, "Python 3.12 or newer"},
		{"", "scripts/a.py", block, ""},
		{"", "scripts/package.json", `{"engines": {"node": ">=22"}}`, "Node 22.0 or newer"},
		{"", "package.json", `{"engines": ["node"]}`, ""},
		{"", "README.md", "Requires Python 3.12+.", "Python 3.12 or newer"},
		{"", ".python-version", "3.13", ""},
	} {
		s := skilltest.Load(t, c.body, c.file, c.text)
		check(t, s, c.want)
		peeked, err := Peek(s.Dir)
		if err != nil {
			t.Fatal(err)
		}
		check(t, peeked, c.want)
	}
}

func TestAnyTextIsRead(t *testing.T) {
	soup := seeded.Soup("Requires ", "Python ", "node", "3.12", "22", "+", " or ", "newer", ">=", "macOS", " only",
		"`", "A_KEY", "jq", ", ", "(", "\n\n", "# ", "Requirements", ":", "|", "{openclaw: ", "{os: ", "}")
	seeded.Check(t, func(t *rapid.T) {
		s := inMemory("compatibility: "+soup.Draw(t, "compatibility")+"\nmetadata: "+soup.Draw(t, "metadata"),
			soup.Draw(t, "body"))
		quick := VersionsOf(s, python.Language)
		if full := Read(s).Versions[python.Language]; !slices.Equal(quick.Range, full.Range) {
			t.Fatalf("VersionsOf gives %s, and Read %s", quick, full)
		}
	})
}

// BenchmarkRead is what stated needs add to a job's first step, for a skill that states none and one that does.
func BenchmarkRead(b *testing.B) {
	body := strings.Repeat("## Step\n\nRun `python3 scripts/a.py`, and show the user what it prints.\n\n", 50)
	for name, front := range map[string]string{"none": "", "some": "compatibility: Python 3.12+, jq"} {
		b.Run(name, func(b *testing.B) {
			s := inMemory(front, body)
			for b.Loop() {
				VersionsOf(s, python.Language)
				Read(s)
			}
		})
	}
}
