package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"skill-publish-verify/internal/sys/disk"
)

// notification is struct seccomp_notif, and verdict is struct seccomp_notif_resp. See seccomp_unotify(2).
type (
	notification struct {
		id   uint64
		tid  uint32
		_    [5]uint32
		args [6]uint64
	}
	verdict struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// gate decides on each call of connect(2) by a sealed command.
//
// The kernel reads the address again afterwards, so a program that sets out to change it in between can get past.
type gate struct {
	listener int
	sandbox  Sandbox
}

// openGate answers on a seccomp listener until release is called.
func openGate(listener int, s Sandbox) (release func(), err error) {
	stop, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		_ = unix.Close(listener)
		return nil, err
	}
	var serving sync.WaitGroup
	serving.Go(func() { gate{listener, s}.serve(stop) })
	return func() {
		_, _ = unix.Write(stop, binary.NativeEndian.AppendUint64(nil, 1))
		serving.Wait()
		_ = unix.Close(stop)
	}, nil
}

func (g gate) serve(stop int) {
	defer func() { _ = unix.Close(g.listener) }() // which makes every later call fail
	for {
		ready := []unix.PollFd{{Fd: int32(g.listener), Events: unix.POLLIN}, {Fd: int32(stop), Events: unix.POLLIN}}
		_, err := unix.Poll(ready, -1)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil || ready[1].Revents != 0:
			return
		case ready[0].Revents&unix.POLLIN != 0:
			g.answerOne()
		case ready[0].Revents != unix.POLLERR: // which only means that a signal interrupted the kernel
			return
		}
	}
}

func (g gate) answerOne() {
	var n notification
	if g.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) != nil {
		return // the caller was interrupted or killed
	}
	v := verdict{id: n.id, errno: -int32(g.refusal(n))}
	if v.errno == 0 {
		v.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	for errors.Is(g.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&v)), unix.EINTR) {
		continue // or else the caller would wait for ever
	}
}

func (g gate) ioctl(request uintptr, data unsafe.Pointer) error {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(g.listener), request, uintptr(data))
	return asError(errno)
}

// refusal returns the error that a call gets, or 0. It is the one that a machine without that service would give.
func (g gate) refusal(n notification) unix.Errno {
	const familySize = 2
	process := "/proc/" + strconv.Itoa(int(n.tid))
	address := readMemory(process, n.args[1], min(uint32(n.args[2]), unix.SizeofSockaddrUnix))
	if len(address) <= familySize {
		return unix.EACCES
	}
	name, _, _ := bytes.Cut(address[familySize:], []byte{0})
	switch {
	case binary.NativeEndian.Uint16(address) != unix.AF_UNIX:
		if g.sandbox.sharesForbiddenNetwork() {
			return unix.ENETUNREACH
		}
	case len(name) == 0: // an abstract name, which belongs to a network namespace
		if !g.sandbox.ownsNetwork() {
			return unix.ECONNREFUSED
		}
	case !g.isOwn(process, string(name)):
		return unix.ENOENT
	}
	return 0
}

func readMemory(process string, address uint64, size uint32) []byte {
	memory, err := os.Open(process + "/mem")
	if err != nil {
		return nil
	}
	defer memory.Close()
	data := make([]byte, size)
	if _, err := memory.ReadAt(data, int64(address)); err != nil {
		return nil
	}
	return data
}

// mayReadMemory reports whether Yama lets a gate read the address of a call. At level 2
// that takes a capability, which a user has only over the namespace that bubblewrap makes.
func (s Sandbox) mayReadMemory() bool {
	switch string(bytes.TrimSpace(appendFile(nil, "/proc/sys/kernel/yama/ptrace_scope"))) {
	case "2":
		return s.Kind == SandboxBwrap || os.Geteuid() == 0
	case "3":
		return false
	}
	return true
}

// isOwn reports whether a path, as a process sees it and with links followed, is in a place of the command's own.
func (g gate) isOwn(process, path string) bool {
	if path[0] != '/' {
		dir, err := os.Readlink(process + "/cwd")
		if err != nil {
			return false
		}
		path = dir + "/" + path
	}
	root, err := unix.Open(process+"/root", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(root) }()
	socket, err := openInRoot(root, path)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(socket) }()
	if g.sandbox.Kind == SandboxBwrap { // where all that is the machine's is mounted read-only
		var mount unix.Statfs_t
		return unix.Fstatfs(socket, &mount) == nil && mount.Flags&unix.ST_RDONLY == 0
	}
	resolved, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(socket))
	return slices.ContainsFunc(disk.Resolved(g.sandbox.inPlace(g.sandbox.Writable)), func(dir string) bool {
		return disk.Within(dir, resolved)
	})
}

func openInRoot(root int, path string) (int, error) {
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT}
	return unix.Openat2(root, path, &how)
}

// canResolveInRoot reports whether the kernel has all that a gate needs, as Linux has since 5.6.
var canResolveInRoot = sync.OnceValue(func() bool {
	fd, err := openInRoot(unix.AT_FDCWD, ".")
	if err == nil {
		_ = unix.Close(fd)
	}
	return !errors.Is(err, unix.ENOSYS) && !errors.Is(err, unix.EPERM)
})
