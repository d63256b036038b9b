package proc

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A session of its own leaves a command no terminal to prompt on or write to.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func onMainThread() bool { return syscall.Gettid() == os.Getpid() }

var bootID = sync.OnceValue(func() string {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return "unknown"
	}
	return strings.TrimSpace(string(id))
})

// startTime tells a process from a later one with the same ID. It is "" if there is none.
func startTime(pid int) string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name, in parentheses, may hold spaces. Field 22 is the 20th after it.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 20 || string(fields[0]) == "Z" {
		return ""
	}
	return string(fields[19])
}

// killTagged kills the processes with a variable that starts with tag, and
// waits a moment for them to go.
func killTagged(tag string) {
	for range 100 {
		found := false
		for _, pid := range tagged(tag) {
			found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
		}
		if !found {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// tagged returns the other processes with a variable that starts with tag.
func tagged(tag string) (pids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	variable := []byte("\x00" + tag)
	env := make([]byte, 1, 32<<10) // the zero byte stands before the first variable, as one does before the others
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil || pid == os.Getpid() {
			continue
		}
		env = appendFile(env[:1], "/proc/"+name+"/environ")
		if bytes.Contains(env, variable) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// appendFile appends as much of a file as can be read. For the many small
// files of /proc it makes a third of the system calls that os.ReadFile does.
func appendFile(buf []byte, path string) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return buf
	}
	defer func() { _ = syscall.Close(fd) }()
	for {
		buf = slices.Grow(buf, 4<<10)
		n, err := syscall.Read(fd, buf[len(buf):cap(buf)])
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if n <= 0 {
			return buf
		}
		buf = buf[:len(buf)+n]
	}
}
