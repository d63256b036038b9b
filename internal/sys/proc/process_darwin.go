package proc

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// A session of its own leaves a command no terminal to prompt on or write to.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// onMainThread need not know on macOS, where no thread is confined or traces.
func onMainThread() bool { return false }

func bootID() string {
	id, err := unix.Sysctl("kern.bootsessionuuid")
	if err != nil {
		return "unknown"
	}
	return id
}

// startTime tells a process from a later one with the same ID. It is "" if there is none.
func startTime(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return ""
	}
	return fmt.Sprintf("%d.%d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec)
}

// killTagged does nothing on macOS, which has no /proc: a daemon that left its
// process group is not found.
func killTagged(string) {}
