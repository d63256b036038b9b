package python

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/testutil/skilltest"
)

func outputOf(t *testing.T, dir string, argv []string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Dir = dir
	output, _ := command.CombinedOutput()
	return strings.TrimSpace(string(output))
}

func TestLoadingRunsOnlyTheImports(t *testing.T) {
	const script = `import os, sys
LIB = os.path.join(os.path.dirname(__file__), "..", "lib")
print("work")
sys.path.insert(0, LIB)
import far, near
from . import near as again
try:
    import absent_module
except ImportError:
    sys.exit("no module")
`
	s := skilltest.Load(t, "", "scripts/go.py", script, "scripts/near.py", "", "lib/far.py", "print('far')")
	got := outputOf(t, filepath.Join(s.Dir, "scripts"), loadScript(s, &lang.Script{Name: "scripts/go.py"})[0])
	if got != "far\nno module" && got != "no module\nfar" {
		t.Errorf("got %q", got)
	}
}

func TestAnExamplesImportsRunAsAReaderWouldRunThem(t *testing.T) {
	for code, want := range map[string]string{
		"from helper import (\n  x,  # (one)\n)\nx(...broken":                  "helper",
		">>> import helper\n>>> helper.x()\nimport of 3 rows":                  "helper",
		"import sys\nsys.path.append('{baseDir}/scripts')\nimport helper\n<a>": "helper",
		"from your_app import y\nfrom scripts.go import z":                     "No module named 'helper'",
		"from helper import absent":                                            "cannot import name 'absent'",
	} {
		s := skilltest.Load(t, "```python\n"+code+"\n```",
			"scripts/helper.py", "print('helper')\nx = 1", "scripts/go.py", "import helper")
		example, ok := loadExample(s, s.Document(s.Main).Blocks[0], func(written string) string {
			return strings.Replace(written, "{baseDir}", s.Dir, 1)
		})
		if !ok {
			t.Fatalf("%q imports none of the skill's code", code)
		}
		got := outputOf(t, filepath.Join(s.Dir, example.Dir), example.Argv)
		if got != want && (want == "helper" || !strings.Contains(got, want)) {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}

func TestAnExamplesCallsAreBoundAndNotRun(t *testing.T) {
	const helper = `def f(x, *, y=1): print("ran")
class Box:
    def __init__(self, size): print("ran")
    def put(self, item): print("ran")
`
	for code, want := range map[string]string{
		"f()":                              "TypeError: f() missing 1 required positional argument: 'x'",
		"print(helper.f(1, z=2))":          "TypeError: f() got an unexpected keyword argument 'z'",
		"Box()":                            "__init__() missing 1 required positional argument: 'size'",
		"b = Box(1)\nb.put(1, 2)":          "put() takes 2 positional arguments but 3 were given",
		"f(1, y=2)\nBox(1).put(1)":         "",
		"f(1, ...)\nf(*a)\nf(**k)":         "",
		"f(\n  <your x>,\n)":               "",
		"f(\n  # ...\n)":                   "",
		"f = other\nf()":                   "",
		"def g(f): f()":                    "",
		"# Wrong\nf()":                     "",
		"from json import dumps as d\nd()": "",
	} {
		s := skilltest.Load(t, "```python\nimport helper\nfrom helper import f, Box\n"+code+"\n```",
			"scripts/helper.py", helper)
		example, _ := loadExample(s, s.Document(s.Main).Blocks[0], func(string) string { return "" })
		got := outputOf(t, filepath.Join(s.Dir, example.Dir), example.Argv)
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}

func TestAnEntryPointStartsWithoutAnInstall(t *testing.T) {
	s := skilltest.Load(t, "", "pyproject.toml", "[project.scripts]\nkit = 'kit.cli:main'",
		"src/kit/__init__.py", "", "src/kit/cli.py", "import sys\ndef main(): print(*sys.argv)")
	if got := outputOf(t, t.TempDir(), append(startCommand(s, commands(s)[0]), "-v")); got != "kit -v" {
		t.Errorf("got %q", got)
	}
}
