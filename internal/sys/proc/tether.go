package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// tether starts a watchdog that kills a process group should this process die.
// The parent-death signal reaches only the group's leader, and only on Linux.
func tether(group int) (release func()) {
	r, w, err := os.Pipe()
	if err != nil {
		return func() {} // the command matters more
	}
	defer r.Close()
	watchdog := detachedShell(r, `read -r line || kill -s KILL -- "-$0"`, strconv.Itoa(group))
	if startInTurn(watchdog) != nil {
		_ = w.Close()
		return func() {}
	}
	return func() {
		_, _ = w.WriteString("\n")
		_ = w.Close()
		_ = watchdog.Wait()
	}
}

// detachedShell returns a shell that outlives this process.
func detachedShell(stdin *os.File, script string, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path:        "/bin/sh",
		Args:        append([]string{"sh", "-c", script}, args...),
		Dir:         "/",
		Env:         []string{},
		Stdin:       stdin,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
}
