package python

import (
	"flag"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var samples = flag.String("samples", ".", "a folder with Python files to read with and without their idle lines")

func TestIdleLines(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"around a telltale": {"def f():\n a\n b\n os.getenv('A')\n c\n", "2-3 5-5"},
		"bad syntax":        {"def f():\n a b\n", ""},
		"way to an import":  {"def f():\n a\n g()\n b\ndef g():\n c\n import d\n e\n", "4-4 8-8"},
		"after the parser": {
			"import argparse\ndef f():\n a = g()\n p.parse_args()\n h()\ndef g():\n b\ndef h():\n c\nf()\n", "5-5 9-9",
		},
		"arguments by hand": {"def f():\n a = sys.argv[1]\n g(a)\ndef g(a):\n b\nf()\n", "5-5"},
	} {
		if got := idleLines(c.source); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestIdleLinesChangeNoReading(t *testing.T) {
	var paths []string
	err := filepath.WalkDir(*samples, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && hasExtension(path) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	read := func(idle string) []string {
		cmd := exec.CommandContext(t.Context(), "python3", append([]string{"-B", "-S", "read.py"}, paths...)...)
		cmd.Env = append(cmd.Environ(), "PYTHONHASHSEED=1") // for the order of keys
		cmd.Stdin = strings.NewReader(idle)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(string(out), "\n")
	}
	if diff := cmp.Diff(read(""), read(idleLinesOfEach(paths))); diff != "" {
		t.Error(diff)
	}
}
