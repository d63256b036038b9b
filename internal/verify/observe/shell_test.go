package observe

import (
	"os/exec"
	"testing"
)

func TestShellCrashes(t *testing.T) {
	files := map[string]string{"skill/lib.sh": "\necho $NOPE\n", "skill/b.py": "1 / 0\n", "skill/data": "\x00"}
	check(t, "", "skill/go.sh", "bash skill/go.sh", files, []story{
		{"not found", "set -e\nfrobctl x\n", "RUN a", "go.sh a = 127; crash no_program frobctl at go.sh:2"},
		{"not found by sh", "\nfrobctl x\n", "cd skill && sh go.sh",
			"go.sh = 127; crash no_program frobctl at go.sh:2"},
		{"no such path", "./build/x\n", "RUN", "go.sh = 127; crash no_file ./build/x at go.sh:1"},
		{"not executable", "skill/data\n", "chmod -x skill/data; RUN",
			"go.sh = 126; crash not_runnable skill/data at go.sh:1"},
		{"syntax", "echo\nfi\n", "RUN", "go.sh = 2; crash bad_syntax go.sh at go.sh:2"},
		{"unbound", "set -u\necho $NOPE\n", "RUN", "go.sh = 1; crash no_variable NOPE at go.sh:2"},
		{"unbound argument", "set -u\necho $1\n", "RUN", "go.sh = 1; crash at go.sh:2"},
		{"sourced", "set -u\n. skill/lib.sh\n", "RUN", "go.sh = 1; crash no_variable NOPE at lib.sh:2"},
		{"bad substitution", "echo ${a!b}\n", "RUN", "go.sh = 1; crash bad_syntax go.sh at go.sh:1"},
		{"absent source", "set -e\nsource none.sh\necho\n", "RUN", "go.sh = 1; crash no_file none.sh at go.sh:2"},
		{"absent source in sh", ". ./none.sh\necho\n", "sh skill/go.sh",
			"go.sh = 2; crash no_file ./none.sh at go.sh:1"},
		{"redirection", "echo\necho > none/x\n", "RUN", "go.sh = 1; crash no_file none/x at go.sh:2"},
		{"optional source", "source .env\necho 2 remarks\nexit 1\n", "RUN", "go.sh = 1"},
		{"own complaint", ": ${1:?name a file}\n", "RUN", "go.sh = 1"},
		{"own exit after an error", "frobctl\nexit 1\n", "RUN", "go.sh = 1"},
		{"words alone", "echo 'skill/go.sh: line 1: x: command not found' >&2\n", "RUN", "go.sh = 0"},
		{"another's words", "exit 2\n", "sh -c fi; RUN", "go.sh = 2"},
		{"windows line ends", "#!/usr/bin/env bash\r\n", "skill/go.sh",
			"go.sh = 127; crash not_runnable go.sh at go.sh:1"},
		{"absent interpreter", "#!/usr/bin/env frobctl\n", "skill/go.sh",
			"go.sh = 127; crash no_program frobctl at go.sh:1"},
		{"reads a hook's variable", "set -u\nexport PYTHONPATH=lib:$PYTHONPATH\n", "RUN",
			"go.sh = 1; crash no_variable PYTHONPATH at go.sh:2"},
		{"passes a crash on", "python3 skill/b.py\n", "RUN", "go.sh = 1\nb.py = 1; crash at b.py:1"},
	})
}

func TestBashReportsItsStatusBehindAPipe(t *testing.T) {
	if exec.Command("bash", "-c", "[[ $BASH_VERSINFO -ge 4 ]]").Run() != nil {
		t.Skip("the hook needs bash 4")
	}
	check(t, "", "skill/go.sh", "bash skill/go.sh", map[string]string{"skill/b.py": "exit(5)\n"}, []story{
		{"unbound", "set -u\necho $NOPE\n", `RUN 'a"\b' | cat`, `go.sh a"\b = 1; crash no_variable NOPE at go.sh:2`},
		{"not found", "p=frob\n${p}ctl\n", "RUN || true", "go.sh = 127; crash no_program frobctl at go.sh:2"},
		{"own exit", "#!/usr/bin/env bash\nset -eux\nexit 1\n", "skill/go.sh | cat", "go.sh = 1"},
		{"traced by bash", "echo $# $?\n", "bash -eux skill/go.sh | cat", "go.sh = 0"},
		{"replaces itself", "exec python3 skill/b.py\n", "RUN | cat", "go.sh = 5\nb.py = 5"},
		{"own trap", "trap 'echo $?' EXIT\nexit 3\n", "RUN", "go.sh = 3"},
	})
	j := newJob(t, "", map[string]string{"skill/go.sh": "while :; do false; echo x; done\n"})
	if got := j.summary(j.run("bash skill/go.sh | head -1", true)); got != "go.sh = -1" {
		t.Errorf("a closed pipe was taken for %s", got)
	}
}
