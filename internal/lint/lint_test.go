package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/testutil/seeded"
)

const (
	front  = "---\nname: demo\ndescription: Shows a thing. Use in tests.\n---\n# Demo\n\n"
	parser = "import argparse\np = argparse.ArgumentParser(epilog='try --format csv')\np.add_argument('--output')\np.parse_args()\n"
	runA   = "~~~sh\npython3 scripts/a.py\n~~~\n"
	key    = "-----BEGIN " + "PRIVATE KEY-----\n"
)

// shape is a skill and what lint should say of it.
type shape struct {
	// want lists the findings as SEVERITY:KIND:SUBJECT, with the severity's first letter.
	want string
	// body follows a valid frontmatter, unless it starts with one of its own. In it, ´ stands for a backtick.
	body string
	// files alternates names and contents. A name that ends in * is executable.
	files []string
}

func sh(lines string) string { return "~~~sh\n" + lines + "\n~~~\n" }

func a(source string, more ...string) []string {
	return append([]string{"scripts/a.py", source}, more...)
}

// check lints the shapes as one collection, each in a folder of the given name.
func check(t *testing.T, folder string, shapes []shape) {
	t.Helper()
	t.Parallel()
	root := t.TempDir()
	for i, s := range shapes {
		text := strings.ReplaceAll(s.body, "´", "`")
		if !strings.Contains(text[:min(len(text), 8)], "---") {
			text = front + text
		}
		for pair := range slices.Chunk(append([]string{skill.FileName, text}, s.files...), 2) {
			name, mode := pair[0], os.FileMode(0o644)
			if trimmed, executable := strings.CutSuffix(name, "*"); executable {
				name, mode = trimmed, 0o755
			}
			path := filepath.Join(root, fmt.Sprintf("%03d", i), folder, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(pair[1]), mode); err != nil {
				t.Fatal(err)
			}
		}
	}
	result, err := Run(t.Context(), []string{root}, Options{})
	if err != nil || len(result.Skills) != len(shapes) || len(result.Skipped) > 0 {
		t.Fatalf("%d skills, skipped %q: %v", len(result.Skills), result.Skipped, err)
	}
	for i, s := range result.Skills {
		var got []string
		for _, f := range s.Findings {
			if got = append(got, fmt.Sprintf("%c:%s:%s", f.Severity[0], f.Kind, f.Subject)); f.File == "" || f.Line < 1 || f.Fix == "" {
				t.Errorf("incomplete: %+v", f)
			}
		}
		if diff := cmp.Diff(shapes[i].want, strings.Join(got, " ")); diff != "" || s.Error != nil {
			t.Errorf("%s\n%q %v\n%s", shapes[i].body, shapes[i].files, s.Error, diff)
		}
	}
}

func with(fields string) string { return "---\n" + fields + "\n---\nBody.\n" }

func TestFrontmatter(t *testing.T) {
	const invalid, described = "e:frontmatter_invalid:frontmatter", "\ndescription: x"
	check(t, "demo", []shape{
		{"", with("name: demo\ndescription: >\n  Folded.\nlicense: MIT\nallowed-tools: Bash(jq:*)\nunknown: 1\nmetadata: {\"host\": {\"requires\": {\"bins\": [\"jq\"]}}}"), nil},
		{"", strings.ReplaceAll(front, "\n", "\r\n"), nil},
		{"", with("name: demo\ndescription: " + strings.Repeat("é", 1024)), nil},
		{"e:description_too_long:description", with("name: demo\ndescription: " + strings.Repeat("x", 1025)), nil},
		{"e:description_missing:description", with("name: demo"), nil},
		{"e:description_missing:description", with("name: demo\ndescription: [a, b]"), nil},
		{"e:description_missing:description", with("name: demo\nDescription: x"), nil},
		{"e:frontmatter_invalid:compatibility", with("name: demo" + described + "\ncompatibility: " + strings.Repeat("x", 501)), nil},
		{invalid, with("name: demo\ndescription: Use when: asked"), nil},
		{invalid, with("name: demo" + described + described), nil},
		{invalid, with("- a\n- list"), nil},
		{invalid, "---\nname: demo" + described, nil},
		{invalid, "\n---\nname: demo\n---\n", nil},
		{"w:bom:SKILL.md", "\ufeff" + front, nil},
		{"w:name_invalid:name", with("description: x"), nil},
		{"w:name_mismatch:name", with("name: other" + described), nil},
	})
}

func TestNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"pdf-2": true, "表格": true, "отчёт-дня": true, "ОТЧЁТ": false, "Pdf": false, "-a": false, "a-": false, "a--b": false, "a_b": false,
		strings.Repeat("я", 64): true, strings.Repeat("a", 65): false,
	} {
		if problem := nameProblem(name); valid != (problem == "") {
			t.Errorf("%s: %q", name, problem)
		}
	}
	check(t, "caf\u00e9", []shape{{"", with("name: cafe\u0301\ndescription: x"), nil}})
}

func TestReferences(t *testing.T) {
	check(t, "demo", []shape{
		{"e:missing_file:references/guide.md", "See [the guide](references/guide.md#top).", []string{"references/Guide.md", ""}},
		{"e:missing_file:reference/a.md", "| [references/a.md](reference/a.md) |", []string{"references/a.md", ""}},
		{"w:missing_file:scripts/b", "See references/forms.md.", []string{"references/forms.md", "Run `python scripts/b in.pdf`, then `python scripts/a.py`.", "scripts/a.py", "", "scripts/b.py", ""}},
		{"e:missing_file:example.md", "See [it][1].\n\n[1]: example.md", nil},
		{"e:missing_file:scripts/b.py", sh("python {baseDir}/scripts/b.py"), nil},
		{"e:missing_file:scripts/b.py", "Run ´python <skill-dir>/scripts/b.py´.", nil},
		{"e:missing_file:Scripts/a.py", sh("python Scripts/a.py"), a("")},
		{"e:missing_file:scripts/b.py", sh("cd {baseDir}\npython scripts/b.py"), nil},
		{"e:missing_file:dist/cli.js", sh("node {baseDir}/dist/cli.js"), nil},
		{"", sh("npm run build\nnode {baseDir}/dist/cli.js"), nil},
		{"e:missing_file:scripts/lib/gone.py", runA, a("from lib.gone import x\nfrom lib import here", "scripts/lib/__init__.py", "")},
		{"e:missing_file:gone.js", sh("node a.js"), []string{"a.js", "require('./gone.js')\nrequire('./data')", "data.json", ""}},
		{"e:missing_file:common.sh", sh("bash a.sh"), []string{"a.sh", `source "$DIR/common.sh"; [ -f "$DIR/mine.sh" ] && . "$DIR/mine.sh"`}},
		{"w:missing_file:FORMS.md", "Read FORMS.md, then the user's NOTES.md.", []string{"forms.md", ""}},
		{"w:missing_file:docs/1.md", "Add a row like [one](docs/1.md).", nil},
		{"w:missing_file:scripts/b.py", "Create a chart with ´python scripts/b.py´.", nil},
		{"w:missing_file:scripts/setup.sh", "## Installation\n" + sh("bash scripts/setup.sh"), nil},
		{"w:missing_file:demo_cli.py", sh("python demo_cli.py"), nil},
		{"w:missing_file:references/a.md", "Details are in references/a.md.", nil},
		{"", "[a](a%20b.md), [b](https://example.com/x.md), [c](#top), [d](url), [e](/docs/x.md), [f](references/)", []string{"a b.md", "", "references/x", ""}},
		{"", "´´´´md\n[x](examples/x.md)\n´´´\n[y](references/y.md)\n´´´´", nil},
		{"", "Save the result to ´{baseDir}/data/seen.json´. Create ´references/mine.md´, then read ´references/mine.md´.", nil},
		{"", sh("python scripts/NAME.py\npython path/to/run.py\npython scripts/<tool>.py\npython train.py\nlint scripts/build.py"), nil},
		{"", sh("git clone https://example.com/tool") + "Then:\n" + sh("python scripts/fit.py"), nil},
		{"", sh("cd <project>\nbash scripts/build.sh"), nil},
		{"", "## Installation\n" + sh("git clone https://example.com/skills") + sh("./scripts/convert.sh demo"), nil},
		{"", "See the charts skill's\n´references/notes.md´.", nil},
		{"", "---\nname: demo\ndescription: Use when creating new skills.\n---\nA skill may hold ´scripts/rotate.py´.", nil},
		{"", sh(`python scripts\\a.py` + "\ncd scripts && python a.py\nnode {baseDir}/lib/main.js"), a("", "lib/main.ts", "")},
		{"", "~~~yaml\nrun: python scripts/ci.py\n~~~", nil},

		{"e:outside_reference:../other/x.py", sh("python ${CLAUDE_SKILL_DIR}/../other/x.py"), nil},
		{"w:outside_reference:../other/SKILL.md", "See also [other](../other/SKILL.md).", nil},
		{"w:outside_reference:skills/other/scripts/x.py", sh("python skills/other/scripts/x.py"), nil},
		{"", sh("cd scripts\npython ../b.py ../../data.csv"), a("", "b.py", "")},
		{"w:assumed_install_path:~/.claude/skills/demo/", sh("python ~/.claude/skills/demo/scripts/a.py"), a("")},

		{"e:hardcoded_path:/Users/studio/", sh("python3 /Users/studio/dev/demo/scripts/a.py"), a("")},
		{"e:hardcoded_path:/home/studio/", runA, a("open('/home/studio/demo/assets/t.html')", "assets/t.html", "")},
		{`w:hardcoded_path:C:\Users\studio\`, runA, a(`DATA = r'C:\Users\studio\data.csv'`)},
		{"w:hardcoded_path:/home/studio/", runA, a("#!/home/studio/venv/bin/python")},
		{"", sh("python scripts/a.py /home/user/a.csv /home/ubuntu/b.csv /home/linuxbrew/x"), a(`"""As in /Users/studio/x."""` + "\n# /Users/studio/y")},
	})
}

func TestScripts(t *testing.T) {
	check(t, "demo", []shape{
		{"e:not_executable:scripts/a.sh", sh("./scripts/a.sh"), []string{"scripts/a.sh", "#!/bin/sh\n"}},
		{"e:not_executable:scripts/a.sh", "Run ´scripts/a.sh today´.", []string{"scripts/a.sh", "#!/bin/sh\n"}},
		{"e:not_executable:scripts/a.py", sh("{baseDir}/scripts/a.py x"), []string{"scripts/a.py*", "print(1)\n"}},
		{"", sh("chmod +x scripts/*.sh\n./scripts/a.sh"), []string{"scripts/a.sh", "#!/bin/sh\n"}},
		{"", "´scripts/a.py´ does it.\n~~~\nscripts/a.py   # the tool\n~~~", a("")},
		{"e:crlf_script:scripts/a.sh", sh("bash scripts/a.sh"), []string{"scripts/a.sh", "set -e\r\n"}},
		{"e:crlf_script:scripts/a.py", sh("./scripts/a.py"), []string{"scripts/a.py*", "#!/usr/bin/env python3\r\n"}},
		{"", runA, a("#!/usr/bin/env python3\r\n")},
		{"e:syntax_error:scripts/a.py", runA, a("print(1))")},
		{"w:syntax_error:scripts/a.py", "Needs Python 3.99 or newer.\n" + runA, a("print(1))")},
		{"w:syntax_error:scripts/b.py", runA, a("", "scripts/b.py", "print(1))", "templates/c.py", "{{ name }} = {% x %}")},
		{"e:syntax_error:scripts/a.sh", sh("bash scripts/a.sh"), []string{"scripts/a.sh", "if true; then\n"}},
		{"w:python_version_unstated:3.10", runA, a("def f(x: int | None): pass")},
		{"", runA, a("from __future__ import annotations\ndef f(x: int | None): pass")},
		{"", "Needs Python >= 3.10.\n" + runA, a("def f(x: int | None): pass")},
		{"w:undocumented_env:ACME_TOKEN w:undocumented_env:REGION", runA, a("import os\nos.getenv('ACME_TOKEN')\nos.environ['REGION']\nos.environ.get('DEBUG')\nos.environ['HOME']")},
		{"", "Set ACME_TOKEN.\n" + runA, a("import os\nos.environ['ACME_TOKEN']")},
		{"e:shipped_secret:.env e:shipped_secret:id.pem", "", []string{".env", "# keys\nEMPTY=\nACME_KEY=q81hd\n", "id.pem", key + "abc\n"}},
		{"", "", []string{".env", "ACME_KEY=your-key-here\n", ".env.example", "ACME_KEY=abc", "scripts/scan.py", "PATTERN = '''" + key + "'''"}},
	})
}

func TestFlags(t *testing.T) {
	check(t, "demo", []shape{
		{"e:unknown_flag:--format", sh("python3 scripts/a.py \\\n  --format=csv"), a(parser)},
		{"e:unknown_flag:--format", "Run ´uv run --with x scripts/a.py --format csv´.", a(parser)},
		{"e:unknown_flag:--format", sh("python -m scripts.a --format csv"), a("from scripts import cli", "scripts/cli.py", parser)},
		{"e:unknown_flag:--format", "See references/more.md.", a(parser, "references/more.md", sh("python a.py --format csv"))},
		{"", sh(`python3 scripts/a.py --out "a --b" --help -- --c | jq --raw-output . # --d`), a(parser)},
		{"", sh("python3 scripts/a.py --format csv"), a(strings.Replace(parser, "parse_args", "parse_known_args", 1))},
		{"", sh("python3 scripts/a.py --format csv"), a(parser + "for f in FORMATS: p.add_argument('--' + f)")},
		{"", sh("python3 scripts/a.py --format csv"), a("import more\n"+parser, "scripts/more.py", "def add(p): p.add_argument('--format')")},
		{"", sh("python3 scripts/a.py --no-color"), a(parser + "p.add_argument('--color', action=argparse.BooleanOptionalAction)")},
		{"", sh("python3 scripts/a.py --format csv"), a("import sys\nprint(sys.argv)")},
		{"e:unknown_flag:--format", sh("python scripts/a.py [--format]"), a(parser)},
		{"", "Do not run ´python scripts/a.py --format csv´.\n" + sh("# Wrong\npython scripts/a.py --format csv"), a(parser)},
		{"", "## Common mistakes\n" + sh("python3 scripts/a.py --format csv"), a(parser)},
	})
}

func TestImports(t *testing.T) {
	const block = "# /// script\n# dependencies = [\n#   'pillow',\n# ]\n# ///\n"
	node := func(source string, more ...string) []string { return append([]string{"a.js", source}, more...) }
	check(t, "demo", []shape{
		{"e:undeclared_import:yaml", "It reads YAML and sends requests.\n" + runA, a("import helper", "scripts/helper.py", "import yaml")},
		{"e:undeclared_import:yaml", runA, a("import yaml, PIL", "requirements.txt", "pillow")},
		{"e:undeclared_import:PIL", runA, a("import PIL", "scripts/b.py", block+"import PIL")},
		{"e:undeclared_import:docx", runA, a("import docx", "scripts/deep/docx.py", "")},
		{"e:undeclared_import:yaml", "~~~python\nfrom core.tool import run\n~~~", []string{"core/tool.py", "import yaml"}},
		{"w:undeclared_import:yaml", "", a("import yaml")},
		{"w:undeclared_import:yaml", runA, a("def f():\n    import yaml")},
		{"w:undeclared_import:yaml", runA, a("try:\n    import yaml\nexcept ImportError:\n    raise SystemExit(1)")},
		{"w:undeclared_import:numpy", sh("pip install some-toolkit") + runA, a("import numpy")},
		{"", sh("pip install pandas") + runA, a("import numpy")},
		{"", sh("uv pip install -U \\\n  'beautifulsoup4>=4' \\\n  PyYAML  # parsers") + runA, a("import bs4, yaml")},
		{"", "First pip install python-acme, once.\n" + runA, a("import acme")},
		{"e:undeclared_import:yaml", "## Requirements\nThe standard library; no need for PyYAML.\n\n## Use\n" + runA, a("import yaml")},
		{"", "Requires Python 3 with PyYAML.\n" + runA, a("import yaml")},
		{"", "依赖：pip install requests、pyyaml。\n" + runA, a("import yaml, requests")},
		{"", sh("apt-get install python3-yaml") + runA, a("import yaml")},
		{"", runA, a("run([python, '-m', 'pip', 'install', 'pyyaml'])\nimport yaml")},
		{"w:undeclared_import:yaml", sh("pip install yaml") + runA, a("import yaml")},
		{"", "This skill requires the PyYAML package.\n" + runA, a("import yaml")},
		{"", "## Requirements\n- PyYAML\n\n## Use\n" + runA, a("import yaml")},
		{"", "---\nname: demo\ndescription: x\nmetadata: {host: {install: [{kind: uv, package: pyyaml}]}}\n---\n" + runA, a("import yaml")},
		{"", sh("uv run scripts/a.py"), a(block+"import helper", "scripts/helper.py", "import PIL")},
		{"", runA, a("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import yaml\ntry:\n    import ujson\nexcept ImportError:\n    pass\nDOC = '''\nimport numpy\n'''\nimport distutils")},
		{"", runA, a("import sys\nsys.path.insert(0, 'x')\nimport shared", "vendor/x/shared.py", "", "tests/test_a.py", "import pytest", "assets/t.py", "import flask")},

		{"e:undeclared_node_package:@acme/kit e:undeclared_node_package:sharp", sh("node a.js"), node("import {\n  a,\n} from '@acme/kit/x';\nconst s = require(\"sharp\");")},
		{"w:undeclared_node_package:sharp", sh("node a.js"), node("function f() {\n  return require('sharp');\n}")},
		{"", sh("node a.js"), node("// require('a')\nconst fs = require('node:fs'), p = require('fs/promises');\nconst t = `\nimport b from 'b'\n`;\ntry { require('c') } catch {}\nimport type { D } from 'd';")},
		{"", sh("npm i -g sharp@1\nnode a.js"), node("require('sharp'); \nrequire('chalk')", "package.json", `{"dependencies": {"chalk": "5"}}`)},
		{"", sh("bun a.js"), node("import s from 'sharp'")},
	})
}

func TestAnyDocumentCanBeChecked(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		text := seeded.Soup("---\n", "\n", "```sh\n", "`", "[a](", ")", "python ", "scripts/", "a.py", "../", "{baseDir}/", " --x", "cd ", "pip install ", "-r ",
			"/Users/studio/", "<", ">", "\\\n", "# ", "- ", "skills/", "demo/", "sudo ", "uv run ", "'", " #", "env ").Draw(rt, "text")
		tree := &skill.Tree{Entries: map[string]os.FileMode{skill.FileName: 0}, Files: []string{skill.FileName}}
		for _, f := range Check(Input{Skill: &skill.Skill{Tree: tree, Main: skill.FileName, Text: text}, Folder: "demo"}) {
			if f.Line < 1 || f.Line > strings.Count(text, "\n")+1 || !slices.Contains(contract.Kinds(), f.Kind) {
				rt.Fatalf("%+v", f)
			}
		}
	})
}
