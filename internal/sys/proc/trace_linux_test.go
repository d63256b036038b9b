package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"skill-publish-verify/internal/sys/trace"
)

// realPython is the interpreter itself: a version manager's shim would add processes of its own.
var realPython = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("python3", "-S", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(out)), err
})

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// traced returns a traced shell line in a directory of its own, which has a link to Python on its PATH.
func traced(tb testing.TB, sandbox Sandbox, line string) Command {
	tb.Helper()
	python, err := realPython()
	must(tb, err)
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	must(tb, err)
	must(tb, os.Symlink(python, filepath.Join(dir, "python")))
	sandbox.Writable = []string{dir}
	c := Command{
		Argv:    []string{"/bin/sh", "-c", line},
		Dir:     dir,
		Env:     []string{"PATH=" + dir + ":/usr/bin:/bin"},
		Timeout: time.Minute,
		Ledger:  Ledger(filepath.Join(dir, "groups")),
		Sandbox: sandbox,
		Trace:   true,
	}
	tb.Cleanup(c.Ledger.Reap)
	return c
}

func runTraced(tb testing.TB, c Command) Result {
	tb.Helper()
	result, err := Run(tb.Context(), c)
	must(tb, err)
	if result.Tree == nil {
		tb.Skipf("this machine refuses the trace: %s", result.TraceRefused)
	}
	return result
}

// outline describes each process with its ancestors, as "sh > make > cc: 1", in alphabetical order.
func outline(tree *trace.Tree) []string {
	var paths, lines []string
	for _, p := range tree.Processes {
		path := filepath.Base(p.Executable)
		if p.Fork {
			path = "fork"
		}
		if p.Parent >= 0 {
			path = paths[p.Parent] + " > " + path
		}
		paths = append(paths, path)
		line := fmt.Sprintf("%s: %d", path, p.ExitCode)
		if p.Signal != 0 {
			line += fmt.Sprintf(" (signal %d)", p.Signal)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// awaitStatus waits until /proc/PID/status has a line.
func awaitStatus(t *testing.T, pid, line string) {
	t.Helper()
	eventually(t, pid+" had "+line, func() bool {
		status, _ := os.ReadFile("/proc/" + pid + "/status")
		return strings.Contains(string(status), "\n"+line+"\n")
	})
}

func TestTrace(t *testing.T) {
	t.Parallel()
	checkTrace(t, Sandbox{})
}

func TestTraceUnderLandlock(t *testing.T) {
	t.Parallel()
	probe := script("")
	probe.Sandbox = Sandbox{Kind: SandboxLandlock, Hidden: []string{"/var"}}
	if _, err := Run(t.Context(), probe); err != nil {
		t.Skip(err)
	}
	checkTrace(t, probe.Sandbox)
}

// checkTrace runs its cases at once, so it also shows that tracers leave each other's processes alone.
func checkTrace(t *testing.T, sandbox Sandbox) {
	t.Helper()
	for name, check := range map[string]func(*testing.T, Sandbox){
		"trees":     checkTrees,
		"details":   checkDetails,
		"not found": checkNotFound,
		"timeout":   checkTimeout,
		"servers":   checkServers,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, sandbox)
		})
	}
}

// treeCases are shell lines, or Python programs, that exit with 0 if they find all as it is untraced.
var treeCases = []struct {
	name, line, python string
	want               []string
}{
	{
		name: "pipe",
		line: `sh -c 'exit 3' | cat; exit`,
		want: []string{"sh > cat: 0", "sh > sh: 3", "sh: 0"},
	},
	{
		name: "exec",
		line: `env sh -c 'exit 4'; exec env true`,
		want: []string{"sh > env > sh: 4", "sh > env > true: 0", "sh > env: 0", "sh > env: 4", "sh: 0"},
	},
	{
		name: "forks",
		line: `(cat; :); (cat; exit 5); no-such-program & wait`,
		want: []string{"sh > cat: 0", "sh > fork > cat: 0", "sh > fork: 127", "sh > fork: 5", "sh: 0"},
	},
	{
		name: "fatal signals",
		line: `ulimit -c 0; for s in KILL TRAP; do sh -c "kill -$s \$\$"; done; yes | :; sh -c 'exit 137'; :`,
		want: []string{
			"sh > sh: 133 (signal 5)", "sh > sh: 137", "sh > sh: 137 (signal 9)", "sh > yes: 141 (signal 13)", "sh: 0",
		},
	},
	{
		name: "orphan",
		line: `( (sleep 0.01; sh -c 'exit 6'; :) & ) | cat; exit`,
		want: []string{"sh > cat: 0", "sh > sh: 6", "sh > sleep: 0", "sh: 0"},
	},
	{
		name: "a debugger's children are left to it",
		line: `ln -s /bin/sh gdb; ./gdb -c 'grep -q "TracerPid:.0" /proc/self/status; exit'; exit`,
		want: []string{"sh > gdb: 0", "sh > ln: 0", "sh: 0"},
	},
	{
		name: "every signal is delivered once",
		python: `
import os, signal
sent = sorted(signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP})
got = []
for number in sent:
    signal.signal(number, lambda n, _: got.append(n))
    os.kill(os.getpid(), number)
assert got == sent, got`,
		want: []string{"python: 0"},
	},
	{
		name: "job control",
		python: `
import os, select, signal
for stop in signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU:
    r, w = os.pipe()
    child = os.fork()
    if not child:
        os.setpgid(0, 0)
        os.kill(os.getpid(), stop)
        os.write(w, b"x")
        signal.pause()
    assert os.WSTOPSIG(os.waitpid(child, os.WUNTRACED)[1]) == stop
    assert not select.select([r], [], [], 0.01)[0], "it ran on"
    os.kill(child, signal.SIGCONT)
    assert os.WIFCONTINUED(os.waitpid(child, os.WCONTINUED)[1])
    os.read(r, 1)
    os.kill(child, signal.SIGTERM)
    os.wait()`,
		want: append(slices.Repeat([]string{"python > fork: 143 (signal 15)"}, 4), "python: 0"),
	},
	{
		name: "threads",
		python: `
import os, threading
def spawn():
    os.waitpid(os.posix_spawnp("false", ["false"], {}), 0)
for job in [int] * 20 + [spawn, lambda: os.execlp("true", "true")]:
    thread = threading.Thread(target=job)
    thread.start()
    thread.join()
raise SystemExit("still here")`,
		want: []string{"python > false: 1", "python > true: 0", "python: 0"},
	},
	{
		name: "multiprocessing",
		python: `
import multiprocessing, os
workers = [multiprocessing.get_context("fork").Process(target=os._exit, args=[code]) for code in (0, 7)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
assert [worker.exitcode for worker in workers] == [0, 7]`,
		want: []string{"python > fork: 7", "python: 0"},
	},
}

func checkTrees(t *testing.T, sandbox Sandbox) {
	t.Helper()
	for _, test := range treeCases {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := traced(t, sandbox, test.line)
			if test.python != "" {
				c.Argv = []string{"python", "-S", "-c", test.python}
				c.Search = true
			}
			result := runTraced(t, c)
			if diff := cmp.Diff(test.want, outline(result.Tree)); diff != "" || result.ExitCode != 0 {
				t.Errorf("exit %d: %s\n%s", result.ExitCode, result.Stderr, diff)
			}
		})
	}
}

func checkDetails(t *testing.T, sandbox Sandbox) {
	t.Helper()
	c := traced(t, sandbox, `cd sub; A=1 ./run '' 'b c'; /bin/ls /bin/ls >&2; BIG=$0 C=2 /bin/true "$0"; exit`)
	c.Argv = append(c.Argv, strings.Repeat("x", 100_000))
	sub := filepath.Join(c.Dir, "sub")
	must(t, os.Mkdir(sub, 0o755))
	// Written by another process: a fork in this one could hold the file open, and so make it busy.
	write := script(`printf '#!/bin/sh -e\necho $$; exit 3' >run; chmod +x run`)
	write.Dir = sub
	run(t, write)

	result := runTraced(t, c)
	want := []trace.Process{
		{
			Executable: "/bin/sh", Argv: []string{"/bin/sh", "-e", "./run", "", "b c"},
			Script: sub + "/run", Dir: sub, Env: []string{"A=1"}, ExitCode: 3,
		},
		{Executable: "/bin/ls", Argv: []string{"/bin/ls", "/bin/ls"}, Dir: sub, Env: []string{}},
		{
			Executable: "/bin/true", Argv: []string{"/bin/true"},
			Dir: sub, Env: []string{"C=2"},
		},
	}
	got := result.Tree.Processes[1:]
	setByShell := cmpopts.IgnoreSliceElements(func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"PWD", "OLDPWD", "SHLVL", "_"}, name)
	})
	if diff := cmp.Diff(want, got, setByShell, cmpopts.IgnoreFields(trace.Process{}, "PID")); diff != "" {
		t.Fatal(diff)
	}
	if own := strings.TrimSpace(result.Stdout.String()); own != strconv.Itoa(got[0].PID) {
		t.Errorf("process %s is listed as %d", own, got[0].PID)
	}
}

func checkNotFound(t *testing.T, sandbox Sandbox) {
	t.Helper()
	c := traced(t, sandbox, "")
	c.Argv = []string{"/no/such/program"}
	if _, err := Run(t.Context(), c); err == nil {
		t.Error("a missing path is no error")
	}
	c.Search = true
	if result := runTraced(t, c); result.ExitCode != ExitNotFound || len(result.Tree.Processes) > 0 {
		t.Errorf("exit %d, with %q", result.ExitCode, outline(result.Tree))
	}
}

func checkTimeout(t *testing.T, sandbox Sandbox) {
	t.Helper()
	c := traced(t, sandbox, `sleep 60 & wait`)
	c.Timeout = 100 * time.Millisecond
	result := runTraced(t, c)
	if !result.TimedOut {
		t.Errorf("exit %d", result.ExitCode)
	}
	for _, p := range result.Tree.Processes {
		eventually(t, p.Executable+" ended", func() bool { return startTime(p.PID) == "" })
	}
}

// server forks and signals itself without a pause, so that it is likely to be in a stop when its tracer goes.
// It runs until its file is removed.
const server = `sh -c 'trap : USR1; echo $$ >pid; while [ -e pid ]; do kill -USR1 $$; env true; done; : >survived' &
	until [ -s pid ]; do sleep 0.01; done`

// checkSurvival waits until the server in dir is untraced, and has shown that it runs.
func checkSurvival(t *testing.T, dir string) {
	t.Helper()
	pid, err := os.ReadFile(filepath.Join(dir, "pid"))
	must(t, err)
	awaitStatus(t, strings.TrimSpace(string(pid)), "TracerPid:\t0")
	must(t, os.Remove(filepath.Join(dir, "pid")))
	awaitFile(t, filepath.Join(dir, "survived"))
}

func awaitFile(t *testing.T, path string) {
	t.Helper()
	eventually(t, path+" was made", func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func checkServers(t *testing.T, sandbox Sandbox) {
	t.Helper()
	// A stopped process stays so. In the shell's own group it would be hung up, traced or not.
	const stopped = `setsid sh -c ': >ready; exec sleep 60' & until [ -e ready ]; do :; done; kill -STOP $!; echo $!; `
	c := traced(t, sandbox, stopped+server)
	c.Linger = true
	result := runTraced(t, c)
	if !result.Lingering || !slices.Contains(outline(result.Tree), "sh > sh: -1") {
		t.Errorf("lingering is %v, with %q", result.Lingering, outline(result.Tree))
	}
	checkSurvival(t, c.Dir)
	awaitStatus(t, strings.TrimSpace(result.Stdout.String()), "State:\tT (stopped)")
}

func TestTraceLeavesEarlierChildrenOfItsThreadAlone(t *testing.T) {
	t.Parallel()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	other := exec.Command("/bin/sh", "-c", "exit 9")
	must(t, other.Start())
	awaitStatus(t, strconv.Itoa(other.Process.Pid), "State:\tZ (zombie)")

	tracer, err := trace.Start(exec.Command("/bin/true"), startInTurn, false)
	if err == nil {
		_, _, err = tracer.Wait()
		must(t, err)
	}
	if err := other.Wait(); other.ProcessState.ExitCode() != 9 {
		t.Errorf("its status was taken: %v", err)
	}
}
