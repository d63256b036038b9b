//go:build live

package modeltest

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const insideVariable = "MODELTEST_INSIDE"

// Isolated runs the calling test again in a process with no network but
// loopback, an emptied environment and a fresh home. It returns true in that
// process; in the first it returns false, with the test's outcome recorded.
func Isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		if interfaces, err := net.Interfaces(); err != nil || anyUp(interfaces) {
			t.Fatalf("not in a network namespace of its own: %v %v", interfaces, err)
		}
		if err := raiseLoopback(); err != nil {
			t.Fatal(err)
		}
		return true
	}
	t.Parallel()
	var pattern []string
	for name := range strings.SplitSeq(t.Name(), "/") {
		pattern = append(pattern, "^"+regexp.QuoteMeta(name)+"$")
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run", strings.Join(pattern, "/"))
	cmd.Env = []string{insideVariable + "=1", "HOME=" + t.TempDir(), "LANG=C.UTF-8"}
	for _, name := range []string{"PATH", "PYENV_ROOT", "CAPTURE_STREAMS"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: gid, Size: 1}}
	}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Errorf("%v\n%s", err, out)
	} else {
		t.Logf("%s", out)
	}
	return false
}

// anyUp tells a namespace that is in use from a new one, where even loopback is down.
func anyUp(interfaces []net.Interface) bool {
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return true
		}
	}
	return false
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
