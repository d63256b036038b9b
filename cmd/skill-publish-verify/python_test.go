package main

import (
	"os"
	"path/filepath"

	"skill-publish-verify/internal/testutil/pythontest"
)

// pipKind is the pip that a test's jobs get. Each kind has a python3 of its own, which names it to the program.
type pipKind string

const (
	// fakePip is testdata/fake_pip.py, and the default: each call of the real pip takes most of a second.
	fakePip pipKind = "fake"
	// realPip is the interpreter's own, for tests of what pip does or says.
	realPip pipKind = "real"
)

func (k pipKind) root() string { return filepath.Join(sharedDir, string(k)) }

// path returns the PATH on which the program finds this pip.
func (k pipKind) path() string {
	if plainMachine {
		return os.Getenv("PATH")
	}
	return pythontest.Dir(k.root()) + ":" + os.Getenv("PATH")
}

// noGC is a sitecustomize.py for the real pip, which spends a third of its time collecting garbage.
// Python collects once more as it exits, but not what is frozen.
const noGC = `import atexit, gc
gc.disable()
atexit.register(gc.freeze)
`

// writePythons writes the python3 of each kind of pip, and the wheels that they name.
func writePythons() error {
	source, err := os.ReadFile("testdata/fake_pip.py")
	if err != nil {
		return err
	}
	fake := filepath.Join(sharedDir, "fake_pip.whl")
	err = writeZip(fake, map[string]string{
		"pip/__init__.py":           "",
		"pip/__main__.py":           "from pip._internal.cli.main import main\nmain()\n",
		"pip/_internal/cli/main.py": string(source),
		// A skill may run the program inside its job. With no ensurepip there, the inner job takes this pip too.
		"sitecustomize.py": "import sys\nsys.modules['ensurepip'] = None\n",
	})
	if err != nil {
		return err
	}
	if err := pythontest.WithOnly(fakePip.root(), fake); err != nil {
		return err
	}
	quicker := filepath.Join(sharedDir, "no_gc.whl")
	if err := writeZip(quicker, map[string]string{"sitecustomize.py": noGC}); err != nil {
		return err
	}
	if err := pythontest.WithPipAnd(realPip.root(), quicker); err != nil {
		return err
	}
	// At each start pip asks rustc for its version, which takes a tenth of its time where that is rustup's proxy.
	return os.WriteFile(filepath.Join(pythontest.Dir(realPip.root()), "rustc"), []byte("#!/bin/sh\nexit 1\n"), 0o755)
}
