package jobenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/testutil/skilltest"
)

func writeProgram(t *testing.T, path, script string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestAJobGetsAPythonThatTheSkillAllows(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", root)
	t.Setenv("XDG_CACHE_HOME", root+"/cache")
	t.Setenv("PATH", root+"/first:"+root+"/second:"+root+"/third")
	t.Setenv("PYENV_ROOT", root+"/pyenv")
	t.Setenv("UV_PYTHON_INSTALL_DIR", root+"/uv")
	const answer = `echo '{"executable": %q, "version": "%s.1", "seeds": [%s]}'`
	for name, version := range map[string]string{
		"first/python3":                        "3.11",
		"second/python3.10":                    "3.10",
		"third/python3":                        "3.9",
		"pyenv/versions/3.12.1/bin/python3.12": "3.12",
		"uv/cpython-3.13.1/bin/python3.13":     "3.13",
	} {
		writeProgram(t, filepath.Join(root, name), fmt.Sprintf(answer, name, version, `"pip.whl"`))
	}
	writeProgram(t, root+"/second/python3.12", "exit 127")
	writeProgram(t, root+"/second/python3.13", fmt.Sprintf(answer, "without pip", "3.13", ""))

	for _, c := range []struct{ says, named, want string }{
		{says: "It has no needs.", want: "first/python3"},
		{says: "Requires Python 3.8+.", want: "first/python3"},
		{says: "Requires Python 3.12+.", want: "pyenv/versions/3.12.1/bin/python3.12"},
		{says: "Requires Python 3.13+.", want: "uv/cpython-3.13.1/bin/python3.13"},
		{says: "Requires Python <3.11.", want: "second/python3.10"},
		{says: "Requires Python 3.8-3.9.", want: "third/python3"},
		{says: "Requires Python 3.99+.", want: "first/python3"},
		{says: "Requires Python 3.12+.", named: "python3.10", want: "second/python3.10"},
	} {
		got, err := Options{Python: c.named, Skill: skilltest.Load(t, c.says).Dir}.findPython(t.Context())
		if err != nil || got.Executable != c.want {
			t.Errorf("%+v: got %s, %v", c, got.Executable, err)
		}
	}
}

func TestUnmet(t *testing.T) {
	dir := t.TempDir()
	writeProgram(t, dir+"/node", "echo v20.1.0")
	writeProgram(t, dir+"/python3", "")
	writeProgram(t, dir+"/present", "")
	t.Setenv("PASSED", "1")
	t.Setenv("WITHHELD", "1")
	t.Setenv("EMPTY", "")
	env := &Env{Dir: dir, Vars: []string{"PATH=" + dir}, Pass: []string{"PASSED", "EMPTY"}, Ledger: proc.Ledger(dir)}
	for front, want := range map[string][]string{
		"compatibility: Linux or macOS, Python 3.9+ and Node 20": nil,
		"compatibility: Python 3.12+, Node 22+": {
			"version Python: the skill needs Python 3.12 or newer (see SKILL.md), and the job has 3.11",
			"version Node: the skill needs Node 22.0 or newer (see SKILL.md), and the job has 20.1",
		},
		"metadata: {openclaw: {os: [win32]}}": {"os windows: SKILL.md says that the skill is for windows"},
		"metadata: {openclaw: {requires: {bins: [present, absent], anyBins: [other, node]}, " +
			"install: [{kind: brew, formula: f, bins: [absent]}]}}": {
			"program absent: the skill needs the program absent, which is not on PATH; " +
				"its metadata installs that with `brew install f`",
		},
		"metadata: {openclaw: {requires: {env: [PATH, PASSED, WITHHELD, EMPTY]}}}": {
			`variable WITHHELD: the skill needs the variable WITHHELD, which the case's "env" does not pass on`,
			"variable EMPTY: the skill needs the variable EMPTY, which is not set",
		},
	} {
		s := skilltest.Load(t, "---\n"+front+"\n---\n")
		sources, err := languages.All.Parse(t.Context(), nil, s)
		if err != nil {
			t.Fatal(err)
		}
		sources[0].Toolchains = lang.Toolchains{python.Language: {Version: lang.Version{Major: 3, Minor: 11}}}
		var got []string
		for _, u := range env.Unmet(t.Context(), analysis.Read(sources[0], analysis.Options{})) {
			message, _, _ := strings.Cut(u.Message, ", and this is ")
			got = append(got, fmt.Sprintf("%s %s: %s", u.Kind, u.Name, message))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", front, diff)
		}
	}
}
