package python

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/shell"
)

const sampleScript = `import os, subprocess, sys
def run(tool):
    if sys.platform == "darwin":
        subprocess.run([tool, "--quiet", os.environ["KEY"], "data/a.csv"])
run("jq")
`

// readScene has one script, and an interpreter that counts its starts.
type readScene struct {
	*testing.T
	script    string
	toolchain lang.Toolchain
}

func newReadScene(t *testing.T) readScene {
	t.Helper()
	python, err := venv.Find(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	s := readScene{T: t, script: dir + "/a.py"}
	s.toolchain = lang.Toolchain{Interpreter: dir + "/python", Version: python.LangVersion()}
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir+`/a "cache" é`)
	const counting = "#!/bin/sh\necho >>\"$0.starts\"\nexec %s \"$@\"\n"
	s.write(s.toolchain.Interpreter, fmt.Sprintf(counting, shell.Quote(python.Executable)))
	s.write(s.script, sampleScript)
	return s
}

func (s readScene) write(path, text string) {
	s.Helper()
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		s.Fatal(err)
	}
}

// read reads the script, and checks how often the interpreter has been started by then.
func (s readScene) read(wantStarts int) *reading {
	s.Helper()
	readings, err := readOnce(s.Context(), s.toolchain, []string{s.script})
	if err != nil || readings[s.script] == nil {
		s.Fatalf("got %v, %v", readings, err)
	}
	s.started(wantStarts)
	return readings[s.script]
}

func (s readScene) started(want int) {
	s.Helper()
	if starts, _ := os.ReadFile(s.toolchain.Interpreter + ".starts"); len(starts) != want {
		s.Errorf("%d starts, want %d", len(starts), want)
	}
}

// tear cuts the one file that matches a pattern short, as a crash may.
func (s readScene) tear(pattern string) {
	s.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		s.Fatalf("%s matches %q", pattern, paths)
	}
	if err := os.Truncate(paths[0], 40); err != nil {
		s.Fatal(err)
	}
}

func (s readScene) same(want, got *reading) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		s.Error(diff)
	}
}

func TestAJobReadsAScriptAgainOnlyIfItChanged(t *testing.T) {
	s := newReadScene(t)
	s.toolchain.MemoDir = t.TempDir()
	first := s.read(1)
	s.same(first, s.read(1))

	s.tear(s.toolchain.MemoDir + "/*")
	s.same(first, s.read(2))

	s.write(s.script, "import yaml")
	if imports := s.read(3).Imports; len(imports) != 1 || imports[0].Module != "yaml" {
		t.Errorf("after a change: %+v", imports)
	}
}

func TestReadingDoesNotDependOnTheCache(t *testing.T) {
	s := newReadScene(t)
	first := s.read(1)
	kept := self.CacheDir() + "/readers/*/"

	s.tear(kept + "read.py")
	s.same(first, s.read(2))

	s.tear(kept + "__pycache__/*")
	s.same(first, s.read(4))

	t.Setenv("HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	s.same(first, s.read(5))
}
