package observe

import (
	"testing"

	"skill-publish-verify/internal/lang"
)

var pythonFiles = map[string]string{
	"skill/helper.py":       "def total():\n    return {}['total']\n",
	"skill/pkg/__init__.py": "",
	"skill/pkg/__main__.py": "raise SystemExit(5)\n",
	"lib/json.py":           "raise SystemExit('not the standard module')\n",
	"lib/extra.py":          "",
	"own/sitecustomize.py":  "print('customized')\n",
}

const parsesArguments = "import argparse\np = argparse.ArgumentParser()\np.add_argument('file')\np.parse_args()\n"

// exitsOnError returns a script with a statement on line 4, which turns any error into a message.
func exitsOnError(statement string) string {
	return "import sys\ndef area(width, height): pass\ntry:\n    " + statement +
		"\nexcept Exception as e:\n    sys.exit('Error: %s' % e)\n"
}

var pythonStories = []story{
	{"crash behind a pipe", "import helper\nhelper.total()\n", "RUN a | tail -1",
		"a.py a = 1; crash at helper.py:2; line 1 loads helper (helper.py)"},
	{"own excepthook", "import sys\nsys.excepthook = lambda *_: sys.exit(4)\nprnt()\n", "RUN || true",
		"a.py = 4; crash no_name prnt at a.py:3"},
	{"syntax", "x = 1\ndef (\n", "RUN; true", "a.py = 1; crash bad_syntax a.py at a.py:2"},
	{"raised exit", "raise SystemExit(3)\n", "RUN | cat", "a.py = 3"},
	{"exit", "import sys\nsys.exit('no')\n", "RUN | cat", "a.py = 1"},
	{"caught exit", "import sys\ntry:\n    sys.exit(3)\nexcept SystemExit as e:\n    print(e.code)\n", "RUN | cat",
		"a.py = 0"},
	{"immediate exit", "import os\nos._exit(6)\n", "RUN | cat", "a.py = 6"},
	{"absent", "", "python3 skill/b.py | cat", "b.py = 2"},
	{"module", "", "cd skill && python3 -m pkg x | cat", "pkg/__main__.py x = 5"},
	{"called directly", "#!/usr/bin/env python3\nraise SystemExit(3)\n", "timeout 60 skill/a.py x | cat", "a.py x = 3"},
	{"refusal", parsesArguments, "RUN a --fast | cat", "a.py a --fast = 2; refused: unrecognized arguments: --fast"},
	{"own check of arguments", parsesArguments + "p.error('no key')\n", "RUN a | cat", "a.py a = 2"},
	{"missing module", "import alpha.beta\n", "RUN | cat",
		"a.py = 1; crash no_module alpha at a.py:1; line 1 loads alpha ()"},
	{"caught import", "try:\n    import alpha\nexcept ImportError:\n    exit(1)\n", "RUN | cat",
		"a.py = 1; line 2 loads alpha ()"},
	{"caught misspelling", exitsOnError("prnt()"), "RUN", "a.py = 1; crash no_name prnt at a.py:4"},
	{"caught name of a module", exitsOnError("sys.nope"), "RUN", "a.py = 1; crash no_name nope at a.py:4"},
	{"caught import of a name", exitsOnError("from os import nope"), "RUN", "a.py = 1; crash no_name nope at a.py:4"},
	{"caught wrong call", exitsOnError("area(2)"), "RUN", "a.py = 1; crash at a.py:4"},
	{"caught call with data", exitsOnError("area(**{'width': 2})"), "RUN", "a.py = 1"},
	{"caught name from data", exitsOnError("getattr(sys, 'nope')"), "RUN", "a.py = 1"},
	{"caught expression from data", exitsOnError("eval('nope')"), "RUN", "a.py = 1"},
	{"caught value", exitsOnError("int('x')"), "RUN", "a.py = 1"},
	{"caught and harmless", "try:\n    unicode\nexcept NameError:\n    exit(0)\n", "RUN", "a.py = 0"},
	{"reworded import", "try:\n    import alpha\nexcept ImportError:\n    raise RuntimeError('install it')\n", "RUN",
		"a.py = 1; crash no_module alpha at a.py:4; line 2 loads alpha ()"},
	{"through a variable", "import importlib\nimportlib.import_module('ex' + 'tra')\nimport helper\n",
		"PYTHONPATH=lib:skill RUN",
		"a.py = 0; line 2 loads extra (lib/extra.py) PYTHONPATH; line 3 loads helper (helper.py)"},
	{"only looked for", "import importlib.util\nimportlib.util.find_spec('helper')\n", "RUN", "a.py = 0"},
	{"variable", "import os\nos.environ['PYTHONPATH']\n", "RUN", "a.py = 1; crash no_variable PYTHONPATH at a.py:2"},
	{"file", "open('none.txt')\n", "RUN", "a.py = 1; crash no_file none.txt at a.py:1"},
	{"folder for a file", "open('skill')\n", "RUN", "a.py = 1; crash no_file skill at a.py:1"},
	{"exists", "import os\nos.mkdir('skill')\n", "RUN", "a.py = 1; crash exists skill at a.py:2"},
	{"no such name", "from os import nope\n", "RUN", "a.py = 1; crash no_name nope at a.py:1"},
	{"no such attribute", "import os\nos.nope\n", "RUN", "a.py = 1; crash no_name nope at a.py:2"},
	{"input", "input()\n", "RUN", "a.py = 1; crash no_input at a.py:1"},
	{"program", "import subprocess\nsubprocess.run(['frobctl', 'x'])\n", "RUN",
		"a.py = 1; crash no_program frobctl at a.py:2; line 2 starts frobctl x (not found)"},
	{"child", "import os, subprocess\nos.system('true')\nsubprocess.check_call(['false'])\n", "RUN",
		"a.py = 1; crash child_failed false at a.py:3; line 2 starts sh -c true; line 3 starts false"},
	{"closed pipe", "while True:\n    print('x' * 99999, flush=True)\n", "RUN 2>/dev/null | head -c 1",
		"a.py = 1; crash interrupted at a.py:2"},
	{"thread", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()\n", "RUN 2>/dev/null", "a.py = 0"},
	{"fork", "import os\nif not os.fork():\n    raise SystemExit(9)\nos.wait()\n", "RUN | cat", "a.py = 0"},
	{"same surroundings", "import sys\nprint(sys.path, 'json' in sys.modules)\n",
		"RUN; PYTHONPATH=own RUN; python3 -I skill/a.py",
		"a.py = 0\na.py = 0\na.py = 0"},
	{"not reached", "raise SystemExit(3)\n", "RUN a && RUN b", "a.py a = 3"},
	{"in a loop", "import sys\nsys.exit(int(sys.argv[1]))\n", "for n in 3 4; do RUN $n; done; true",
		"a.py 3 = 3\na.py 4 = 4"},
	{"pool",
		"import multiprocessing as m\nif __name__ == '__main__':\n    print(m.get_context('spawn').Pool(1).map(abs, [-1]))\n",
		"RUN", "a.py = 0"},
	{"closed before the end", "import select\np = select.poll()\np.register(1, 0)\np.poll()\nprint('x')\n",
		"bash -o pipefail -c 'RUN 2>/dev/null | true'", "a.py = 120; crash interrupted"},
	{"replaced functions",
		"import os, pickle, sys\npickle.dumps(os.system)\nclass A:\n    stop = sys.exit\nA().stop(3)\n",
		"RUN | cat", "a.py = 3"},
	{"no site", "1 / 0\n", "python3 -S skill/a.py", "a.py = 1; crash at a.py:1"},
	{"outside the venv", "import sys\nprint(sys.path)\n1 / 0\n",
		`PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}own" "$(readlink venv/bin/python3)" skill/a.py | cat`,
		"a.py = 1; crash at a.py:3"},
}

func TestPythonReports(t *testing.T) {
	check(t, "", "skill/a.py", "python3 skill/a.py", pythonFiles, pythonStories)
}

func TestAnAbsentMainModuleIsACrash(t *testing.T) {
	j := newJob(t, "", nil)
	for _, module := range []string{"eta", "eta.cli"} {
		crash := j.run("python3 -m "+module+" | cat", true).Ran[1].Crash
		if crash == nil || crash.Reason != lang.NoModule || crash.Subject != "eta" {
			t.Errorf("%s: %+v", module, crash)
		}
	}
}

func TestTopLevelCodeIsMarked(t *testing.T) {
	j := newJob(t, "", map[string]string{"a.py": "def f():\n    1 / 0\nf()\n"})
	for _, line := range []string{"python3 a.py", "python3 -S a.py"} {
		if frames := j.run(line, true).Ran[1].Crash.Frames; !frames[0].TopLevel || frames[1].TopLevel {
			t.Errorf("%s: %+v", line, frames)
		}
	}
}
