package trace

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Start calls start on cmd, under a trace. An error says why it could not; no instruction of the command has then run.
// If wrapped is set, cmd is a program that runs the real command, and is left out of the tree.
//
// The tracer is the calling thread. The caller must lock it, call Wait on it in place of cmd.Wait, and then let it
// end: that makes the kernel release whatever is still running. To detach from a process one has to interrupt it,
// which it can notice, and which never succeeds while it waits in vfork.
func Start(cmd *exec.Cmd, start func(*exec.Cmd) error, wrapped bool) (*Tracer, error) {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil, errors.New("/proc is missing, or shows another PID namespace")
	}
	if os.Geteuid() != 0 && grantsPrivileges(cmd.Path) { // as bubblewrap does where users get no namespaces
		return nil, fmt.Errorf("%s is set-user-ID or the like, and would lose its privileges if traced", cmd.Path)
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Ptrace = true
	if err := start(cmd); err != nil {
		return nil, refusal(err)
	}
	t := newTracer(cmd)
	if err := t.attach(wrapped); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, refusal(err)
	}
	return t, nil
}

func grantsPrivileges(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	_, err = unix.Getxattr(path, "security.capability", nil)
	return err == nil || info.Mode()&(os.ModeSetuid|os.ModeSetgid) != 0
}

// attach trades the PTRACE_TRACEME that os/exec offers for PTRACE_SEIZE, without which a stopped
// process cannot be left stopped. SIGSTOP holds the command before its first instruction meanwhile.
func (t *Tracer) attach(wrapped bool) error {
	pid := t.cmd.Process.Pid
	if err := awaitStop(pid); err != nil {
		return err
	}
	program := t.inspector.program(pid)
	t.tasks[pid] = t.history.begin(pid, program, wrapped)
	if err := ptrace(unix.PTRACE_DETACH, pid, int(unix.SIGSTOP)); err != nil {
		return err
	}
	if err := awaitStop(pid); err != nil {
		return err
	}
	if err := ptrace(unix.PTRACE_SEIZE, pid, optionsFor(program)); err != nil {
		return err
	}
	return unix.Kill(pid, unix.SIGCONT)
}

func awaitStop(pid int) error {
	e, err := wait(pid, unix.WUNTRACED)
	if err != nil {
		return err
	}
	if !e.status.Stopped() { // a seccomp filter can kill the caller of ptrace
		return fmt.Errorf("the process ended with status %d", ExitCode(e.status))
	}
	return nil
}

// refusal names the likely reason why ptrace failed, since its errors do not tell them apart.
func refusal(err error) error {
	var errno syscall.Errno
	if errors.As(err, &errno) {
		err = errno // without the command's path, which is not at fault
	}
	self, _ := os.ReadFile("/proc/thread-self/status")
	yama, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	return explain(err, self, strings.TrimSpace(string(yama)), os.Geteuid() == 0)
}

func explain(err error, status []byte, yamaScope string, root bool) error {
	switch {
	case statusField(status, "TracerPid") != 0:
		return errors.New("this program is itself being traced, and a process can have only one tracer")
	case yamaScope == "3", yamaScope == "2" && !root:
		return fmt.Errorf("the setting kernel.yama.ptrace_scope is %s, which forbids ptrace", yamaScope)
	case statusField(status, "Seccomp") == unix.SECCOMP_MODE_FILTER:
		return fmt.Errorf("ptrace was refused, probably by the seccomp filter of a container or service: %w", err)
	}
	return fmt.Errorf("ptrace was refused: %w", err)
}
