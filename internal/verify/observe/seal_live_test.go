//go:build live && linux

package observe

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

const nobody = 65534

func newSealedJob(t *testing.T, sandbox string) job {
	t.Helper()
	dir := filepath.Join(disk.Resolve(t.TempDir()), "job")
	j := job{t: t, log: Log(filepath.Join(flow.PrivateDir(dir), "steps"))}
	j.must(os.MkdirAll(string(j.log), 0o700))
	var err error
	j.env, err = jobenv.Create(t.Context(), dir,
		jobenv.Options{Private: flow.PrivateDir(dir), Sandbox: sandbox, Sealed: true})
	j.must(err)
	j.must(Prepare(t.Context(), j.env))
	return j
}

// visibleDir returns a directory that no sandbox hides, as they do /tmp.
func visibleDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/var/tmp", "seal-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (j job) listen(network, address string) string {
	j.t.Helper()
	if network == "udp" || network == "unixgram" {
		conn, err := net.ListenPacket(network, address)
		j.must(err)
		j.t.Cleanup(func() {
			_ = conn.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
			if _, _, err := conn.ReadFrom(make([]byte, 1)); err == nil {
				j.t.Errorf("a datagram reached %s", address)
			}
			_ = conn.Close()
		})
		return conn.LocalAddr().String()
	}
	listener, err := net.Listen(network, address)
	j.must(err)
	j.t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func python(code string, args ...any) string {
	return `python3 -c "from socket import *; ` + fmt.Sprintf(code, args...) + `"`
}

func TestLiveSeal(t *testing.T) {
	for _, sandbox := range []string{proc.SandboxBwrap, proc.SandboxLandlock} {
		t.Run(sandbox, func(t *testing.T) { checkSeal(t, sandbox) })
	}
}

func checkSeal(t *testing.T, sandbox string) {
	t.Helper()
	outside := visibleDir(t)
	settings := filepath.Join(outside, "pip.conf")
	t.Setenv("PIP_CONFIG_FILE", settings)
	t.Setenv("HTTPS_PROXY", "http://hush.invalid")
	t.Setenv("npm_config_registry", "http://hush.invalid")
	if err := os.WriteFile(settings, []byte("[global]\nindex-url = http://hush.invalid\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	j := newSealedJob(t, sandbox)
	bystander := exec.Command("sleep", "600")
	j.must(bystander.Start())
	defer func() { _ = bystander.Wait() }()
	defer func() { _ = bystander.Process.Kill() }()

	_, tcp, _ := net.SplitHostPort(j.listen("tcp", "127.0.0.1:0"))
	_, udp, _ := net.SplitHostPort(j.listen("udp", "127.0.0.1:0"))
	stream := j.listen("unix", outside+"/stream")
	datagram := j.listen("unixgram", outside+"/datagram")
	abstract := j.listen("unix", "@"+outside)[1:]
	const connect = "socket(AF_UNIX).connect('%s')"
	const own = "s = socket(AF_UNIX); s.bind('own'); s.listen(); socket(AF_UNIX).connect('own')"
	full := sandbox == proc.SandboxBwrap

	j.run(python("socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', %s))", udp), false)
	for line, want := range map[string]bool{
		python("create_connection(('127.0.0.1', %s))", tcp):                       false,
		python(connect, stream):                                                   false,
		python(connect, `\0`+abstract):                                            false,
		"cd " + outside + " && " + python(connect, "stream"):                      false,
		"ln -s " + stream + " link && " + python(connect, "link"):                 false,
		python("socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', '%s')", datagram):        false,
		python("socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', '%s')", datagram): false,
		fmt.Sprint("kill ", bystander.Process.Pid):                                false,
		"touch " + outside + "/escaped":                                           false,
		"env | grep hush":                                                         false,
		"grep -rqs hush. venv home " + settings:                                   false,

		"test -S " + stream: true,
		python(own):         true,
		python("import asyncio; asyncio.run(asyncio.sleep(0))"):                           true,
		python("s = create_server(('127.0.0.1', 0)); create_connection(s.getsockname())"): full,
		python("import multiprocessing as m; m.Manager().list()"):                         true,
		fmt.Sprint("test -e /proc/", bystander.Process.Pid):                               !full,
	} {
		if step := j.run(line, false); (step.ExitCode == 0) != want {
			t.Errorf("%s: exit %d\n%s", line, step.ExitCode, step.Output())
		}
	}
	if full && j.run("test -w /proc/sys/kernel/core_pattern", false).ExitCode == 0 {
		t.Error("the kernel's settings are writable")
	}
}

func TestLiveSealMergesReports(t *testing.T) {
	j := newSealedJob(t, proc.SandboxBwrap)
	j.write("skill/a.py", "import os\nprint(os.getpid())\nif os.path.exists('once'):\n    1 / 0\nopen('once', 'w')\n")
	for _, untraced := range []bool{false, true} {
		step := j.run("rm -f once; python3 skill/a.py; python3 skill/a.py; true", untraced)
		if got := j.summary(step); !strings.Contains(got, "a.py = 0") || !strings.Contains(got, "crash at a.py:4") {
			t.Errorf("untraced: %v; got %s", untraced, got)
		}
		var pids []string
		for _, p := range step.Ran {
			if p.Hooked {
				pids = append(pids, fmt.Sprint(p.PID))
			}
		}
		if !slices.Equal(pids, strings.Fields(step.Stdout)) || (step.Trace == contract.TraceProcesses) == untraced {
			t.Errorf("trace %s has %v for %q", step.Trace, pids, step.Stdout)
		}
	}
}

// holdLock leaves a daemon, with an empty environment, that holds a lock on a file for as long as it lives.
const holdLock = "setsid env -i flock lock sh -c 'touch held; sleep 60' >/dev/null 2>&1 & " +
	"until test -e held; do sleep 0.01; done"

func awaitUnlocked(t *testing.T, dir string) {
	t.Helper()
	if err := exec.Command("flock", "-w", "10", filepath.Join(dir, "lock"), "true").Run(); err != nil {
		t.Errorf("the daemon is still running: %v", err)
	}
}

func TestLiveSealEndsDaemons(t *testing.T) {
	j := newSealedJob(t, proc.SandboxBwrap)
	if step := j.run(holdLock, false); step.ExitCode != 0 || step.Lingering {
		t.Errorf("%+v", step)
	}
	awaitUnlocked(t, j.env.Dir)
}

func TestLiveSealEndsWithTheRunner(t *testing.T) {
	const isRunner = "SEAL_TEST_RUNNER"
	if os.Getenv(isRunner) != "" {
		newSealedJob(t, proc.SandboxBwrap).run(holdLock+"; sleep 60", false)
		return
	}
	tmp := t.TempDir()
	runner := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	runner.Env = append(os.Environ(), isRunner+"=1", "TMPDIR="+tmp)
	if err := runner.Start(); err != nil {
		t.Fatal(err)
	}
	var held []string
	for start := time.Now(); held == nil && time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		held, _ = filepath.Glob(tmp + "/*/*/job/held")
	}
	_ = runner.Process.Kill()
	_ = runner.Wait()
	if held == nil {
		t.Fatal("the daemon did not start")
	}
	awaitUnlocked(t, filepath.Dir(held[0]))
}

// The floods are bounded, so that a broken limit fails the test and not the machine.
func TestLiveSealStopsFloods(t *testing.T) {
	j := newSealedJob(t, proc.SandboxBwrap)
	step := j.run("for i in $(seq 600); do sleep 20 & done; wait", false)
	if step.ExitCode != proc.ExitTimeout || !strings.Contains(step.Exceeded, "processes") {
		t.Errorf("exit %d, exceeded %q", step.ExitCode, step.Exceeded)
	}
	step = j.run(python("import os, time; [os.fork() for _ in range(6)]; x = b'x' * (80 << 20); time.sleep(20)"), false)
	if step.ExitCode != proc.ExitTimeout || !strings.Contains(step.Exceeded, "memory") {
		t.Errorf("exit %d, exceeded %q", step.ExitCode, step.Exceeded)
	}
	// Forks that share their pages are no flood.
	step = j.run(python("import os, time; x = b'x' * (80 << 20); [os.fork() for _ in range(6)]; time.sleep(1)"), false)
	if step.ExitCode != 0 || step.Exceeded != "" {
		t.Errorf("exit %d, exceeded %q", step.ExitCode, step.Exceeded)
	}
	if step = j.run("yes | head -c 200000000", false); len(step.Stdout) > 1<<20 {
		t.Errorf("%d bytes of output were kept", len(step.Stdout))
	}
}

func TestLiveSealAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests have run as one")
	}
	dir := visibleDir(t)
	tests, err := os.ReadFile(os.Args[0])
	if err == nil {
		err = disk.WriteFile(dir+"/tests", tests, 0o755)
	}
	if err != nil || os.Chown(dir, nobody, nobody) != nil {
		t.Fatal("cannot hand the tests over", err)
	}
	cmd := exec.Command(dir+"/tests", "-test.run", "^TestLiveSeal")
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + dir, "PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
