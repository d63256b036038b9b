package main

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skill-publish-verify/internal/sys/disk"
)

// TestScripts runs testdata/script/FEATURE/BEHAVIOUR.txtar as TestScripts/FEATURE/BEHAVIOUR.
func TestScripts(t *testing.T) {
	t.Parallel()
	features, err := os.ReadDir("testdata/script")
	must(t, err)
	for _, feature := range features {
		t.Run(feature.Name(), func(t *testing.T) {
			t.Parallel()
			scripts, err := filepath.Glob(filepath.Join("testdata/script", feature.Name(), "*.txtar"))
			must(t, err)
			for _, script := range scripts {
				params := scriptParams(t)
				params.Files = []string{script}
				// The sandbox has a /dev of its own, so an installer could not read wheels in /dev/shm.
				if !mentions(t, script, "wheel") {
					params.WorkdirRoot = memoryDir(t)
				}
				testscript.Run(t, params)
			}
		})
	}
}

func mentions(t *testing.T, path, word string) bool {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.Contains(string(text), word)
}

// memoryDir returns a new directory in memory, where a job's many small files and syncs
// cost far less. It returns "" if there is no such place with room, that can hold programs.
func memoryDir(t *testing.T) string {
	t.Helper()
	const (
		place  = "/dev/shm"
		noExec = 8 // ST_NOEXEC of statfs(2)
		room   = 1 << 30
	)
	if plainMachine {
		return ""
	}
	var stat syscall.Statfs_t
	if err := syscall.Statfs(place, &stat); err != nil {
		return ""
	}
	if stat.Flags&noExec != 0 || stat.Bavail*uint64(stat.Bsize) < room {
		return ""
	}
	dir, err := os.MkdirTemp(place, "verify-")
	if err != nil {
		return ""
	}
	t.Cleanup(func() {
		if flag.Lookup("testwork").Value.String() != "true" {
			_ = disk.RemoveAll(dir)
		}
	})
	return dir
}

// scriptCommands are what scripts have beside the commands of testscript.
var scriptCommands = map[string]func(ts *testscript.TestScript, negate bool, args []string){
	// Setting up.
	"fixture": cmdFixture, // NAME: unpack testdata/fixtures/NAME.txtar
	"put":     cmdPut,     // FILE TEXT...: write a file, expanding variables and \n
	"resave":  cmdResave,  // FORM FILE: rewrite a file as bom, utf16 or crlf
	"wheel":   cmdWheel,   // NAME MODULE [REQUIREMENT...]: build a wheel in wheels/
	"realpip": cmdRealPip, // give jobs the real pip; this resets PATH
	"faults":  cmdFaults,  // ROLE-TOPIC KIND...: spoil the next calls of the agent scholar

	// Running.
	"spv":       cmdSpv,       // CODE ARG...: run the program, expecting an exit code; sets $JOB and $RESUME
	"sh":        cmdSh,        // CODE LINE: the same for a shell line
	"run":       cmdRun,       // CODE LINE: the same for a shell line sent through exec in $JOB
	"deliver":   cmdDeliver,   // [MEMBERS]: hand in a run record, by default with an answer; sets $FACTS
	"report":    cmdReport,    // write a valid report in $JOB
	"published": cmdPublished, // NAME: set a variable to the last line of stdout, which is a path

	// Checking.
	"judged": cmdJudged, // VERDICT FINDING...: check all findings in stdout, as SEVERITY:KIND:SUBJECT prefixes
	"field":  cmdField,  // FILE PATH REGEXP: match the JSON at a dotted path, where * maps over a list
	"valid":  cmdValid,  // SCHEMA FILE: check JSON against a schema of --schema
	"tree":   cmdTree,   // DIR FILE...: check that these are all the files below DIR
}

// scriptParams starts each script with defaultFiles, unless it brings its own.
func scriptParams(t *testing.T, extraEnv ...string) testscript.Params {
	t.Helper()
	repository, err := filepath.Abs("../..")
	must(t, err)
	return testscript.Params{
		RequireExplicitExec: true,
		Cmds:                scriptCommands,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			places := []string{"REPO=" + repository, "HOME=" + home}
			env.Vars = slices.Concat(env.Vars, testEnv(env.WorkDir), extraEnv, places)
			for name, content := range defaultFiles {
				path := filepath.Join(env.WorkDir, name)
				if exists(path) {
					continue
				}
				if err := writeFile(path, content); err != nil {
					return err
				}
			}
			return os.MkdirAll(home, 0o755)
		},
	}
}
