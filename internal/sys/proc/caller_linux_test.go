package proc

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// With callerFlag, a name from ptraceFilters and a shell line, the test binary
// is a program that runs the line traced, and prints its status and any refusal.
const callerFlag = "-as-caller"

var ptraceFilters = map[string]uint32{
	"error": unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM),
	"kill":  unix.SECCOMP_RET_KILL_PROCESS,
}

// The main goroutine keeps the main thread until TestMain has used it.
func init() { runtime.LockOSThread() }

var disposedOfMainThread bool

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == callerFlag {
		if err := call(os.Args[2], os.Args[3]); err != nil {
			log.Fatal(err)
		}
		return
	}
	onMain := make(chan bool, 1)
	onDisposableThread(func() { onMain <- onMainThread() })
	disposedOfMainThread = <-onMain
	runtime.UnlockOSThread()
	m.Run()
}

func call(filter, line string) error {
	if action, ok := ptraceFilters[filter]; ok {
		if err := filterPtrace(action); err != nil {
			return err
		}
	}
	result, err := Run(context.Background(), Command{
		Argv:  []string{"/bin/sh", "-c", line},
		Env:   os.Environ(),
		Stdin: "input\n",
		Trace: true,
		// As a step has one. Without it, a kill would end the command's whole group.
		Ledger: "groups",
	})
	fmt.Printf("exit %d, traced %v: %s", result.ExitCode, result.Tree != nil, result.TraceRefused)
	return err
}

// filterPtrace does to this process what a container's seccomp profile does.
func filterPtrace(action uint32) error {
	if err := unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_PTRACE, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: action},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func caller(t *testing.T, filter, line string) Command {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	c := traced(t, Sandbox{}, "")
	runTraced(t, c) // which skips the test where the machine itself refuses
	c.Argv = []string{self, callerFlag, filter, line}
	return c
}

func TestTheMainThreadIsNeverDisposable(t *testing.T) {
	if disposedOfMainThread {
		t.Error("what it traced would never be released")
	}
}

func TestARefusedTraceRunsTheCommandOnce(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		filter string
		nested bool
		reason string
	}{
		{"error", false, "seccomp filter"},
		{"kill", false, "seccomp filter"},
		{"none", true, "itself being traced"},
	} {
		c := caller(t, test.filter, "cat >>runs; echo ran >>runs; exit 3")
		c.Trace = test.nested
		result := run(t, c)
		out := result.Stdout.String()
		if !strings.HasPrefix(out, "exit 3, traced false: ") || !strings.Contains(out, test.reason) {
			t.Errorf("%+v: %s%s", test, out, result.Stderr)
		}
		if runs, _ := os.ReadFile(filepath.Join(c.Dir, "runs")); string(runs) != "input\nran\n" {
			t.Errorf("%+v: the command wrote %q", test, runs)
		}
	}
}

func TestAKilledTracerLeavesNothingStopped(t *testing.T) {
	t.Parallel()
	c := caller(t, "none", server+"; : >ready; wait")
	cmd := exec.CommandContext(t.Context(), c.Argv[0], c.Argv[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	must(t, cmd.Start())
	awaitFile(t, filepath.Join(c.Dir, "ready"))
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	checkSurvival(t, c.Dir)
}
