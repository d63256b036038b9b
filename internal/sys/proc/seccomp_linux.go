package proc

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data. Those of the arguments are of their low halves, on a little-endian machine.
const (
	atSyscall = 0
	atArch    = 4
	atFamily  = 16
	atType    = 24
)

const (
	// x32Syscalls is where the numbers of another ABI begin, which shares the architecture of amd64.
	x32Syscalls = 0x40000000
	// socketTypeMask takes SOCK_NONBLOCK and SOCK_CLOEXEC off a type.
	socketTypeMask = 0xf
)

var auditArch = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// sealThread keeps the calling thread, and whatever it forks, from the machine's sockets until release is called,
// and from every socket after that.
//
// A read-only mount does not keep a program from a Unix socket on it. Refusing all Unix sockets would break tsx,
// multiprocessing and browsers, which talk to themselves through one. So a gate decides on each connection.
func sealThread(s Sandbox) (release func(), err error) {
	if auditArch[runtime.GOARCH] == 0 {
		return nil, fmt.Errorf("sockets cannot be filtered on %s", runtime.GOARCH)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("giving up new privileges: %w", err)
	}
	if canResolveInRoot() && s.mayReadMemory() {
		listener, err := loadFilter(s.socketFilter(true), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
		if err == nil {
			return openGate(listener, s)
		}
		if !errors.Is(err, unix.EBUSY) { // a process can have one gate, and a container may have taken it
			return nil, err
		}
	}
	_, err = loadFilter(s.socketFilter(false), 0)
	return func() {}, err
}

func loadFilter(program filter, flags uintptr) (fd int, err error) {
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	result, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
		uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, fmt.Errorf("loading a seccomp filter: %w", errno)
	}
	return int(result), nil
}

// socketFilter returns the seal's seccomp filter. Without a gate, it leaves no Unix socket but connected pairs.
func (s Sandbox) socketFilter(gated bool) filter {
	allow := answer(unix.SECCOMP_RET_ALLOW)
	absent := refuse(unix.ENOSYS)
	// A datagram names its own address, and passes no gate.
	streamsOnly := func(otherwise unix.Errno) filter {
		return slices.Concat(
			load(atType),
			filter{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: socketTypeMask}},
			when(unix.SOCK_STREAM, allow),
			when(unix.SOCK_SEQPACKET, allow),
			refuse(otherwise))
	}
	connect := answer(unix.SECCOMP_RET_USER_NOTIF)
	local := streamsOnly(unix.EACCES)
	if !gated {
		connect = allow
		local = refuse(unix.EACCES)
	}
	internet := allow
	if s.sharesForbiddenNetwork() {
		internet = streamsOnly(unix.ENETUNREACH)
	}
	return slices.Concat(
		load(atArch),
		unless(unix.BPF_JEQ, auditArch[runtime.GOARCH], absent),
		load(atSyscall),
		unless(unix.BPF_JGE, x32Syscalls, slices.Concat(
			when(unix.SYS_CONNECT, connect),
			when(unix.SYS_SOCKETPAIR, streamsOnly(unix.EACCES)),
			when(unix.SYS_SOCKET, slices.Concat(
				load(atFamily),
				when(unix.AF_UNIX, local),
				when(unix.AF_INET, internet),
				when(unix.AF_INET6, internet),
				when(unix.AF_NETLINK, allow),
				refuse(unix.EAFNOSUPPORT))), // some families, such as AF_VSOCK, know no namespaces
			when(unix.SYS_IO_URING_SETUP, absent), // it connects without the system call
			when(unix.SYS_KEYCTL, absent),         // the user's keys are in no namespace
			when(unix.SYS_ADD_KEY, absent),
			when(unix.SYS_REQUEST_KEY, absent),
			allow)),
		absent)
}

// filter is a piece of a classic BPF program.
type filter []unix.SockFilter

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func answer(action uint32) filter { return filter{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func refuse(errno unix.Errno) filter { return answer(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs then, which must answer, if what was last loaded is value.
func when(value uint32, then filter) filter {
	return append(filter{{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(len(then))}}, then...)
}

// unless runs then, which must answer, if comparing what was last loaded with value gives false.
func unless(comparison uint16, value uint32, then filter) filter {
	return append(filter{{Code: unix.BPF_JMP | comparison | unix.BPF_K, K: value, Jt: uint8(len(then))}}, then...)
}
