package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/testutil/fakeagent"
)

// TestMain puts the test binary on PATH under the name of the program. It starts more than a thousand times,
// so a test here should import no package that does work at start-up, as go-cmp does.
func TestMain(m *testing.M) {
	testscript.Main(testRun{m}, map[string]func(){contract.Tool: main})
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
	if err := installAgents(); err != nil {
		return 0, err
	}
	return r.M.Run(), nil
}

// installAgents puts the scripted agents beside the program.
func installAgents() error {
	agents, err := buildTestProgram("agents")
	if err != nil {
		return err
	}
	program, err := exec.LookPath(contract.Tool)
	if err != nil {
		return err
	}
	for _, name := range fakeagent.Names() {
		if err := os.Link(agents, filepath.Join(filepath.Dir(program), name)); err != nil {
			return err
		}
	}
	return nil
}

// quickBuild are flags of go build that halve the time of a link, by leaving out what only a debugger needs.
var quickBuild = []string{"-buildvcs=false", "-ldflags=-s"}

// buildTestProgram builds a command in testdata, and returns its path.
func buildTestProgram(name string) (string, error) {
	path := filepath.Join(sharedDir, name)
	args := slices.Concat([]string{"build"}, quickBuild, []string{"-o", path, "./testdata/" + name})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return path, nil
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
