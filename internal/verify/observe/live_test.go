//go:build live

package observe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

var nodeFiles = map[string]string{
	"skill/helper.js":                       "exports.total = () => ({}).rows.length;\n",
	"skill/own.mjs":                         "import 'alpha';\n",
	"skill/node_modules/alpha/package.json": `{"name": "alpha", "main": "index.js"}`,
	"skill/node_modules/alpha/index.js":     "try { require('optional'); } catch {}\n",
	"lib/extra.js":                          "",
}

func TestLiveCommonJSReports(t *testing.T) {
	check(t, "", "skill/a.js", "node skill/a.js", nodeFiles, []story{
		{"crash behind a pipe", "require('./helper').total();\n", "node skill/a x | cat",
			"a.js x = 1; crash at helper.js:1; line 1 loads ./helper (helper.js)"},
		{"syntax", "\nlet let = ;\n", "RUN; true", "a.js = 1; crash bad_syntax a.js at a.js:2"},
		{"bad data", "JSON.parse('{');\n", "RUN", "a.js = 1; crash at a.js:1"},
		{"rejection", "(async () => {\n  await 0;\n  prnt();\n})();\n", "RUN | cat",
			"a.js = 1; crash no_name prnt at a.js:3"},
		{"thrown text", "throw 'no';\n", "RUN | cat", "a.js = 1; crash"},
		{"handled", "process.on('uncaughtException', () => process.exit(4));\nprnt();\n", "RUN | cat", "a.js = 4"},
		{"late status", "process.on('exit', () => { process.exitCode = 5; });\n", "RUN | cat", "a.js = 5"},
		{"absent", "", "node skill/b.js | cat", "b.js = 1"},
		{"missing package", "require('alpha');\nrequire('beta/x');\n", "RUN | cat",
			"a.js = 1; crash no_module beta/x at a.js:2; line 1 loads alpha (node_modules/alpha/index.js); " +
				"line 1 loads optional (); line 2 loads beta/x ()"},
		{"only looked for", "require.resolve('alpha');\n", "RUN", "a.js = 0"},
		{"through a variable", "require('extra');\n", "NODE_PATH=lib RUN",
			"a.js = 0; line 1 loads extra (lib/extra.js) NODE_PATH"},
		{"file", "require('fs').readFileSync('none.txt');\n", "RUN", "a.js = 1; crash no_file none.txt at a.js:1"},
		{"program", "require('child_process').spawn('frobctl', ['x']);\n", "RUN",
			"a.js = 1; crash no_program frobctl at a.js:1; line 1 starts frobctl x (not found)"},
		{"child", "require('child_process').execSync('false');\n", "RUN 2>&1 | grep -v pid:",
			"a.js = 1; crash child_failed false at a.js:1; line 1 starts sh -c false"},
		{"refusal", "require('util').parseArgs({});\n", "RUN --fast",
			"a.js --fast = 1; refused: Unknown option '--fast'"},
		{"worker", "new (require('worker_threads').Worker)('process.exit(3)', { eval: true });\n", "RUN | cat",
			"a.js = 0"},
		{"closed pipe", "setInterval(() => process.stdout.write('x'.repeat(9999)));\n", "RUN 2>/dev/null | head -c 1",
			"a.js = 1; crash interrupted at a.js:1"},
		{"own options", "\nprnt();\n", "NODE_OPTIONS=--no-warnings RUN", "a.js = 1; crash no_name prnt at a.js:2"},
	})
}

func TestLiveModuleReports(t *testing.T) {
	check(t, "", "skill/a.mjs", "node skill/a.mjs", nodeFiles, []story{
		{"crash", "const rows = JSON.parse('{}').rows;\nrows.length;\n", "RUN 2>/dev/null; true",
			"a.mjs = 1; crash at a.mjs:2"},
		{"syntax", "\nlet let = ;\n", "RUN | cat", "a.mjs = 1; crash bad_syntax a.mjs at a.mjs:2"},
		{"imports", "import fs from 'fs';\nimport './own.mjs';\n", "RUN",
			"a.mjs = 0; line 2 loads ./own.mjs (own.mjs); line 1 loads alpha (node_modules/alpha/package.json)"},
		{"missing package", "// beta\nimport 'beta';\n", "RUN | cat",
			"a.mjs = 1; crash no_module beta at a.mjs:2; line 2 loads beta ()"},
		{"no such export", "import { nope } from 'fs';\n", "RUN", "a.mjs = 1; crash no_name nope at a.mjs:1"},
		{"caught import", "try {\n  await import('beta');\n} catch {\n  process.exit(1);\n}\n", "RUN | cat",
			"a.mjs = 1; line 2 loads beta ()"},
		{"program", "import { spawnSync } from 'child_process';\nspawnSync('true');\n", "RUN",
			"a.mjs = 0; line 2 starts true"},
	})
}

// TestLiveOtherPythons takes those that pyenv has.
func TestLiveOtherPythons(t *testing.T) {
	pythons, _ := filepath.Glob(disk.ExpandHome("~/.pyenv/versions/3.*/bin/python3"))
	for _, python := range pythons {
		version := filepath.Base(filepath.Dir(filepath.Dir(python)))
		if version[3] == '.' && version < "3.8" {
			continue
		}
		t.Run(version, func(t *testing.T) {
			check(t, python, "skill/a.py", "python3 skill/a.py", pythonFiles, pythonStories)
		})
	}
}

func TestLiveOldPythonsAreLeftAlone(t *testing.T) {
	pythons, _ := filepath.Glob(disk.ExpandHome("~/.pyenv/versions/[23].[67].*/bin/python"))
	for _, python := range pythons {
		check(t, "", "skill/a.py", python+" skill/a.py", pythonFiles, []story{
			{"crash", "import sys\nprint(sys.path)\n1 / 0\n", "RUN", "a.py = 1; crash at a.py:3"},
			{"own sitecustomize", "", `PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}own" RUN`, "a.py = 0"},
		})
	}
}

func TestLiveUVRun(t *testing.T) {
	const block = "# /// script\n# dependencies = []\n# ///\n"
	run := "UV_PYTHON=$(readlink venv/bin/python3) UV_OFFLINE=1 UV_CACHE_DIR=$HOME/uv"
	check(t, "", "skill/a.py", run, pythonFiles, []story{
		{"script", block + "1 / 0\n", "RUN uv run -q skill/a.py x | cat", "a.py x = 1; crash at a.py:4"},
		{"plain", "raise SystemExit(3)\n", "RUN uv run -q python skill/a.py | cat", "a.py = 3"},
		{"called directly", "#!/usr/bin/env -S uv run -q --script\n" + block + "1 / 0\n", "RUN skill/a.py | cat",
			"a.py = 1; crash at a.py:5"},
		{"hook replaced", block + "import alpha\n", "RUN PYTHONPATH=lib uv run -q skill/a.py",
			"a.py = 1; crash no_module alpha at a.py:4"},
	})
}

func TestLiveClickCommanderAndTSX(t *testing.T) {
	j := newJob(t, "", map[string]string{
		"skill/a.py": "import click\n@click.command()\ndef main(): pass\nmain()\n",
		"skill/a.js": "require('commander').program.parse();\n",
	})
	j.env.Vars = append(os.Environ(), "PATH="+proc.Getenv(j.env.Vars, "PATH")) // with the user's indexes
	j.write("skill/a.ts", "const rows: any = {};\nrows.all.length;\n")
	result := j.unhooked("uv pip install -q --python venv/bin/python3 click==8.5.1 && " +
		"npm install --prefix . commander@15.1.0 tsx@4.23.18")
	if result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
	for _, line := range []string{"python3 skill/a.py --fast | cat", "node skill/a.js --fast | cat"} {
		step := j.run(line, true)
		if !slices.ContainsFunc(step.Ran, func(p Process) bool { return strings.Contains(p.Refusal, "--fast") }) {
			t.Errorf("%s\n%s", j.summary(step), step.Output())
		}
	}
	for _, untraced := range []bool{false, true} {
		if got := j.summary(j.run("npx tsx skill/a.ts x", untraced)); got != "a.ts x = 1; crash at a.ts:2" {
			t.Errorf("untraced: %v; got %s", untraced, got)
		}
	}
}
