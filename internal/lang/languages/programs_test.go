package languages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/testutil/skilltest"
)

// show gives the programs that a file calls, each with "?" if it is optional or "~" if it is an alternative.
// Then come those that it looks for, each after "+".
func show(read runs.Programs) string {
	var shown []string
	for _, call := range read.Calls {
		switch name := call.Program(); {
		case name == "":
		case call.Optional:
			shown = append(shown, name+"?")
		case call.Alternative:
			shown = append(shown, name+"~")
		default:
			shown = append(shown, name)
		}
	}
	for _, name := range read.LookedFor {
		shown = append(shown, "+"+name)
	}
	if read.LooksByVariable && slices.Contains(read.Names, "a") {
		shown = append(shown, "+[a]")
	}
	return strings.Join(shown, " ")
}

const (
	py = "import os, shutil, subprocess, sys\n"
	js = "const {exec, execSync, spawn, spawnSync, execFileSync} = require('node:child_process')\n"
)

var programCases = []struct{ extension, script, want string }{
	{".sh", "cd x; echo $(a | b) && printf y", "a b"},
	{".sh", "a 2>/dev/null", "a"},
	{".sh", "a || true; x=$(b || echo 0); c || exit 1; d || { echo no; exit 2; }", "a? b? c d"},
	{".sh", "a || b", "a? b~"},
	{".sh", "if a -q; then b; else c; fi", "a? b c"},
	{".sh", "f() { a; }; alias g=b; f; g", "a"},
	{".sh", "f() { a; }; f || true", "a?"},
	{".sh", "f() { a; f; }; f || true; f", "a"},
	{".sh", "retry() { \"$@\" || \"$@\"; }; retry a 1", "a? a~"},
	{".sh", "sudo -u me env X=1 timeout -s KILL 5 nohup a", "sudo env timeout nohup a"},
	{".sh", "ls | xargs -0I {} a {}; find . -exec b {} +; exec c; command d", "ls xargs a find b c d"},
	{".sh", "bash -c 'a | b'; eval 'c 1'; ssh host d", "bash a b c ssh"},
	{".sh", "cat <<E\na\n$(b)\nE\n# c", "cat b"},
	{".sh", "A=a; $A 1; \"${B:-b}\" 2; $C 3; ./d; /usr/bin/e; \"$DIR/f\"", "a b~ e"},
	{".sh", "command -v a; which b; type -p c; hash d; [ -x /opt/e ]; [[ -x /opt/f ]]", "+a +b +c +d +e +f"},
	{".sh", "a --version >/dev/null || exit 1; b --version", "a b +a"},
	{".sh", "need() { command -v \"$1\" || exit 1; }; need a", "+[a]"},
	{".sh", "for t in a b; do type $t; done", "+[a]"},
	{".sh", "case $(uname) in Darwin) a;; *) b;; esac; case $1 in go) c;; esac", "uname a~ b~ c"},
	{".sh", "if command -v a; then a; else b; fi", "a~ b~ +a"},
	{".sh", "until a; do b; done\nc\nif [ $? != 0 ]; then echo; fi\ntrap 'd 1' EXIT\nexit\ne", "a? b c? d"},
	{".sh", "[ -f /opt/bin/a ]; [ -f b ]", "+a"},

	{".py", py + "subprocess.run(['a', x]); subprocess.Popen(args=('b',)); os.system(f'c {x} | d')", "a b c d"},
	{".py", "import subprocess as sp\nfrom os import system as s\nsp.call('a 1', shell=True)\ns('b %s' % x)", "a b"},
	{".py", py + "def f():\n cmd = ['a']\n cmd += [x]\n subprocess.run(cmd + [y])", "a"},
	{".py", py + "def f():\n subprocess.run([TOOL])\nTOOL = 'a'", "a"},
	{".py", py + "c = ['a']\nif x:\n c = ['b']\nsubprocess.run(c)", "a~ b~"},
	{".py", py + "subprocess.run(shlex.split('a 1'))\nsubprocess.run('b 2'.split())", "a b"},
	{".py", py + "def sh(c):\n subprocess.run(c)\nsh(['a', '1'])", "a"},
	{".py", py + "def sh(c):\n subprocess.run(c, shell=True)\nsh('a | b')", "a b"},
	{".py", py + "subprocess.run([sys.executable, 'x'])\napp.run(['a'])\nplatform.system()\nsubprocess.run([x])", ""},
	{".py", py + "try:\n subprocess.run(['a'])\nexcept OSError:\n subprocess.run(['b'])", "a? b~"},
	{".py", py + "try:\n subprocess.run(['a'])\nexcept subprocess.CalledProcessError:\n pass", "a"},
	{".py", py + "try:\n subprocess.run(['a'])\nexcept Exception:\n sys.exit(1)", "a"},
	{".py", py + "try:\n subprocess.run(['a'])\nexcept FileNotFoundError:\n sys.exit('get a')", "a +a"},
	{".py", py + "def f():\n subprocess.run(['a'])\ntry:\n f()\nexcept Exception:\n pass", "a?"},
	{".py", py + "if os.system('a'):\n pass\nif subprocess.call(['b']):\n pass", "a? b"},
	{".py", py + "if sys.platform == 'linux':\n os.system('a')\nif fast:\n os.system('b')", "a~ b"},
	{".py", py + "shutil.which('a')\nsubprocess.run(['which', 'b'])", "+a +b"},
	{".py", py + "gone = [t for t in ('a', 'b') if not shutil.which(t)]", "+[a]"},
	{".py", py + "def sh(c):\n assert shutil.which(c[0])\n subprocess.run(c)\nsh(['b', x])", "b +b"},
	{".py", py + "c = ['a']\nif x:\n c = c + ['1']\nsubprocess.run(c)", "a a"},
	{".py", py + "c = ['a']\nc.insert(0, x)\nsubprocess.run(c)\nsubprocess.run(['b'], executable=x)", ""},
	{".py", py + "T = 'a'\ndef f():\n subprocess.run([T])\ndef g():\n global T", ""},
	{".py", py + "def run(c):\n os.system(c)\napp.run('a')", ""},

	{".js", js + "execSync(`a ${x} | b`); spawn('c', [x]); execFileSync('d'); exec('e ' + x)", "a b c d e"},
	{".js", js + "/x/.exec('a'); db.exec('b'); this.spawn('c')", ""},
	{".js", "function exec(s) {}\nexec('a')", ""},
	{".js", "require('child_process').execSync('a')\nconst cp = require('child_process')\ncp.spawn('b')", "a b"},
	{".mjs", "import {exec as e} from 'child_process'\nconst run = util.promisify(e)\nawait run('a')", "a"},
	{".ts", "import * as cp from 'child_process'\nconst c: string = 'a 1'\ncp.execSync(c)", "a"},
	{".ts", js + "function sh(c: string): void { execSync(c) }\nsh('a 1')", "a"},
	{".js", js + "const sh = (c) => execSync(c)\nsh('a 1')", "a"},
	{".js", js + "function run(c) { execSync(c) }\ndb.run('a 1')", ""},
	{".js", js + "spawn('a | b', {shell: true}); Bun.spawn(['c', x])", "a b c"},
	{".js", js + "let c = 'a'\nif (x) c = y\nspawn(c); spawn(process.env.B || 'b')", ""},
	{".js", js + "try { execSync('a') } catch { execSync('b') }\ntry { execSync('c') } catch (e) { throw e }",
		"a? b~ c"},
	{".js", js + "const r = spawnSync('a')\nif (r.error) useOther()", "a?"},
	{".js", js + "const r = spawnSync('a')\nif (r.status !== 0) process.exit(1)", "a"},
	{".js", js + "if (process.platform === 'linux') { spawn('a') } else { spawn('b') }\nspawn('c')", "a~ b~ c"},
	{".js", js + "try { execSync('a --version') } catch { process.exit(1) }\nexecSync('command -v b')", "a +a +b"},
	{".js", js + "function has(t) { return spawnSync('which', [t]).status === 0 }\nhas('a')", "+a +[a]"},
}

func TestProgramsThatAFileRuns(t *testing.T) {
	var files []string
	for i, c := range programCases {
		files = append(files, fmt.Sprint(i, c.extension), c.script+"\n")
	}
	toolchain, err := python.Language.Locate(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	sources, err := All.Parse(t.Context(), lang.Toolchains{python.Language: toolchain}, skilltest.Load(t, "", files...))
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range programCases {
		if got := show(sources[0].Of(fmt.Sprint(i, c.extension)).Programs); got != c.want {
			t.Errorf("got %q, want %q, of\n%s", got, c.want, c.script)
		}
	}
}
