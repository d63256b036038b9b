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
		return func() {} // the ledger remains
	}
	defer r.Close()
	watchdog := &exec.Cmd{
		Path: "/bin/sh", Args: []string{"sh", "-c", `read -r line || kill -s KILL -- "-$0"`, strconv.Itoa(group)},
		Dir: "/", Env: []string{}, Stdin: r, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	started := watchdog.Start() == nil
	return func() {
		_, _ = w.WriteString("\n")
		if _ = w.Close(); started {
			_ = watchdog.Wait()
		}
	}
}
