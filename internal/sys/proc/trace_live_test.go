//go:build live && linux

package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const nobody = 65534

func lookPath(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	must(t, err)
	return path
}

func bubblewrap(t *testing.T) Sandbox {
	t.Helper()
	return Sandbox{Kind: SandboxBwrap, Bwrap: lookPath(t, "bwrap"), Tmp: t.TempDir()}
}

func TestLiveTraceUnderBubblewrap(t *testing.T) {
	t.Parallel()
	checkTrace(t, bubblewrap(t))

	// These paths exist only inside.
	c := traced(t, bubblewrap(t), `cd /tmp; cp /bin/sh mine; echo '#!/tmp/mine' >run; chmod +x run; /tmp/run; exit`)
	processes := runTraced(t, c).Tree.Processes
	if p := processes[len(processes)-1]; p.Executable != "/tmp/mine" || p.Script != "/tmp/run" || p.Dir != "/tmp" {
		t.Errorf("%+v", p)
	}
}

func TestLiveTracedTools(t *testing.T) {
	t.Parallel()
	// Chromium will not start as root with its own sandbox.
	chromium := "chromium --headless --disable-gpu --disable-background-networking --disable-component-update" +
		" --disable-sync --no-first-run --host-resolver-rules='MAP * ~NOTFOUND'"
	if os.Geteuid() == 0 {
		chromium += " --no-sandbox"
	}
	// Each tool gets some steps, which must all succeed. One of them must be seen to end with the line's suffix.
	tools := map[string]struct {
		steps  []string
		suffix string
	}{
		"python": {[]string{`python -c "import multiprocessing as m, os
for method in m.get_all_start_methods():
    with m.get_context(method).Pool(2) as pool:
        assert pool.map(os.system, ['exit 3']) == [3 << 8]"`}, "sh: 3"},
		"npm": {[]string{
			`echo '{"scripts": {"go": "node -e process.exitCode=3 | cat"}}' >package.json`,
			`npm install --offline --no-update-notifier && npm run --offline --no-update-notifier go`,
		}, "node: 3"},
		"uv": {[]string{`echo 'exit(3)' >a.py; uv run --offline --python ./python a.py | cat`}, "uv: 3"},
		"tmux": {[]string{
			`tmux -S socket new -d sh; tmux -S socket send 'sleep 60' Enter
			until tmux -S socket display -p '#{pane_current_command}' | grep -q sleep; do sleep 0.05; done
			tmux -S socket send C-z
			until tmux -S socket capture-pane -p | grep -q Stopped; do sleep 0.05; done`,
			`tmux -S socket send 'jobs >jobs' Enter; until grep -qs Stopped jobs; do sleep 0.05; done
			tmux -S socket kill-server`,
		}, "sleep: -1"},
		"chromium": {
			[]string{`echo '<p>hi' >p.html; TMPDIR=/tmp ` + chromium + ` --screenshot=p.png p.html; test -s p.png`},
			"chromium > chromium: 0",
		},
	}
	for tool, test := range tools {
		for _, sandbox := range []Sandbox{{Kind: SandboxOff}, {Kind: SandboxLandlock}, bubblewrap(t)} {
			t.Run(tool+"/"+sandbox.Kind, func(t *testing.T) {
				t.Parallel()
				c := traced(t, sandbox, "")
				c.Env = []string{"PATH=" + c.Dir + ":" + os.Getenv("PATH"), "HOME=" + c.Dir, "SHELL=/bin/sh"}
				c.Linger = true
				var seen []string
				for _, step := range test.steps {
					c.Argv[2] = step
					result := runTraced(t, c)
					if result.ExitCode != 0 {
						t.Fatalf("%s: exit %d\n%s", step, result.ExitCode, result.Stderr)
					}
					seen = append(seen, outline(result.Tree)...)
				}
				if !slices.ContainsFunc(seen, func(line string) bool { return strings.HasSuffix(line, test.suffix) }) {
					t.Errorf("no %q in\n%s", test.suffix, strings.Join(seen, "\n"))
				}
			})
		}
	}
}

func TestLiveTraceSparesAPrivilegedCommand(t *testing.T) {
	c := traced(t, Sandbox{}, "cp /bin/true mine; chmod u+s mine")
	runTraced(t, c)
	c.Argv = []string{filepath.Join(c.Dir, "mine")}
	result := run(t, c)
	// Root's tracees keep their privileges.
	if refused := strings.Contains(result.TraceRefused, "set-user-ID"); refused != (os.Geteuid() != 0) {
		t.Errorf("%+v", result)
	}
}

func TestLiveTraceOfAnUnreadableProgram(t *testing.T) {
	c := traced(t, Sandbox{}, "cp /bin/false mine; chmod 111 mine; ./mine; exit")
	if got := outline(runTraced(t, c).Tree); !slices.Contains(got, "sh > mine: 1") {
		t.Errorf("%q", got)
	}
}

// TestLiveAsOrdinaryUser runs the tests of the trace again, without root's privileges.
func TestLiveAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests already do")
	}
	t.Parallel()
	// Root's home is closed to that user, and bubblewrap replaces /tmp.
	bin, err := os.MkdirTemp("/var/tmp", "trace-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(bin) })
	must(t, os.Chmod(bin, 0o755))
	self, err := os.Executable()
	must(t, err)
	must(t, exec.Command("install", "-m", "755", self, lookPath(t, "uv"), bin).Run())

	cmd := exec.Command(filepath.Join(bin, filepath.Base(self)), "-test.v", "-test.run", "Trace")
	cmd.Dir = bin
	cmd.Env = []string{"PATH=" + bin + ":/usr/bin:/bin:" + filepath.Dir(lookPath(t, "npm"))}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "--- SKIP") {
		t.Errorf("%v\n%s", err, out)
	}
}
