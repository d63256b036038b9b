package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skill-publish-verify/contract"
)

// TestMain puts the test binary on PATH under the names of the program and of the scripted agents.
func TestMain(m *testing.M) {
	testscript.Main(testRun{m}, map[string]func(){
		contract.Tool: main,
		"new-user":    agentMain(actAsNewUser),
		"worker":      agentMain(actAsWorker),
		"scholar":     agentMain(actAsScholar),
	})
}

// sharedDir holds what all tests share: the program's cache, so that pip is unpacked once, and their own tools.
var sharedDir string

// plainMachine is set by the build tag live. Tests then take no short cuts: all have
// the machine's python3 and its pip as they are, and work on its disk.
var plainMachine bool

// sleepingTests is about how many tests at a time wait for a deadline, and so leave a processor idle.
const sleepingTests = 2

type testRun struct{ *testing.M }

func (r testRun) Run() int {
	code, err := r.run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "setting up the tests:", err)
		return 1
	}
	return code
}

func (r testRun) run() (code int, err error) {
	// The command line is parsed later, so its -parallel wins.
	if err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+sleepingTests)); err != nil {
		return 0, err
	}
	sharedDir, err = os.MkdirTemp("", "verify-shared-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(sharedDir) }()
	if err := writePythons(); err != nil {
		return 0, err
	}
	return r.M.Run(), nil
}

// testEnv keeps a test's jobs in dir and its installs away from any index.
func testEnv(dir string) []string {
	return []string{
		"PATH=" + fakePip.path(),
		"WORK=" + dir,
		"SKILL_VERIFY_WORK_ROOT=" + dir + "/jobs",
		"XDG_CACHE_HOME=" + sharedDir + "/cache",
		"PIP_NO_INDEX=1",
		"PIP_FIND_LINKS=" + dir + "/wheels",
		"PIP_CONFIG_FILE=" + os.DevNull,
	}
}
