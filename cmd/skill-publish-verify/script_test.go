package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/script/FEATURE/BEHAVIOUR.txtar as TestScripts/FEATURE/BEHAVIOUR.
func TestScripts(t *testing.T) {
	t.Parallel()
	features, err := os.ReadDir("testdata/script")
	must(t, err)
	for _, feature := range features {
		t.Run(feature.Name(), func(t *testing.T) {
			t.Parallel()
			runScripts(t, filepath.Join("testdata/script", feature.Name()))
		})
	}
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

// runScripts runs the scripts in dir. Each starts with defaultFiles, unless it brings its own.
func runScripts(t *testing.T, dir string, extraEnv ...string) {
	t.Helper()
	repository, err := filepath.Abs("../..")
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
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
	})
}
