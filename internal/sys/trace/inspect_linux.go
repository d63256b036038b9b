package trace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Bounds in bytes, on one entry and on what is read to make it.
const (
	maxArgvBytes = 16 << 10
	maxEnvBytes  = 16 << 10
	maxFileBytes = 1 << 20
)

// atExecFn is the key, in the auxiliary vector, of the address of the path that was passed to execve.
const atExecFn = 31

// inspector reads from /proc what a stopped process is.
type inspector struct {
	givenEnv map[string]bool
	buffer   []byte
}

func newInspector(env []string) *inspector {
	in := &inspector{givenEnv: map[string]bool{}, buffer: make([]byte, maxFileBytes)}
	for _, setting := range env {
		in.givenEnv[setting] = true
	}
	return in
}

// program describes a process that has just run a program. Of one whose file the user may
// run but not read, the kernel shows only the arguments; Executable is then the first of them.
func (in *inspector) program(pid int) Process {
	argv := arguments(in.read(pid, "cmdline"))
	p := Process{Argv: argv, Env: in.changedEnv(in.read(pid, "environ"))}
	p.Dir, _ = os.Readlink(procPath(pid, "cwd"))

	named := in.execPath(pid)
	switch {
	case isScript(pid, named, argv):
		p.Executable = absolute(p.Dir, argv[0])
		p.Script = absolute(p.Dir, named)
	case named == "", strings.HasPrefix(named, "/proc/"), strings.HasPrefix(named, "/dev/fd/"):
		// Such a name means nothing outside the process.
		loaded, _ := os.Readlink(procPath(pid, "exe"))
		p.Executable = cmp.Or(loaded, argv[0])
	default:
		p.Executable = absolute(p.Dir, named)
	}
	return p
}

// arguments splits a command line. There is always a first argument.
func arguments(cmdline []byte) []string {
	if len(cmdline) > maxArgvBytes {
		// Part of an argument could be part of a secret, which redaction would not know.
		cmdline = cmdline[:bytes.LastIndexByte(cmdline[:maxArgvBytes], 0)+1]
	}
	return strings.Split(strings.TrimSuffix(string(cmdline), "\x00"), "\x00")
}

// changedEnv returns the settings that the command was not given, as far as there is room.
func (in *inspector) changedEnv(environ []byte) (changed []string) {
	room := maxEnvBytes
	for {
		setting, rest, whole := bytes.Cut(environ, []byte{0})
		if !whole {
			return changed
		}
		environ = rest
		if !in.givenEnv[string(setting)] && len(setting) < room {
			changed = append(changed, string(setting))
			room -= len(setting) + 1
		}
	}
}

// execPath returns the path that was passed to execve, or "". Unlike /proc/PID/exe, it
// tells a virtual environment's python from the one that it links to, and a script from its interpreter.
func (in *inspector) execPath(pid int) string {
	const word = 8 // the vector of a 32-bit program yields no match
	for pair := range slices.Chunk(in.read(pid, "auxv"), 2*word) {
		if len(pair) == 2*word && binary.NativeEndian.Uint64(pair) == atExecFn {
			return peekString(pid, uintptr(binary.NativeEndian.Uint64(pair[word:])))
		}
	}
	return ""
}

func peekString(pid int, address uintptr) string {
	var text []byte
	chunk := make([]byte, 64)
	for len(text) < unix.PathMax {
		n, err := unix.PtracePeekData(pid, address+uintptr(len(text)), chunk)
		part, _, ended := bytes.Cut(chunk[:n], []byte{0})
		text = append(text, part...)
		if ended {
			return string(text)
		}
		if err != nil {
			break
		}
	}
	return ""
}

// isScript reports whether the kernel loaded an interpreter in place of the named file. It then
// passes the name as an argument, but so does "ls /bin/ls".
func isScript(pid int, named string, argv []string) bool {
	if named == "" || !slices.Contains(argv[1:], named) {
		return false
	}
	from := "cwd/"
	if filepath.IsAbs(named) {
		from = "root"
	}
	file, fileErr := os.Stat(procPath(pid, from+named))
	loaded, loadedErr := os.Stat(procPath(pid, "exe"))
	return fileErr != nil || loadedErr != nil || !os.SameFile(file, loaded)
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// read returns as much of a file in /proc/PID as can be read. The next call overwrites it.
// The process waits meanwhile, and os.ReadFile would take twice the system calls.
func (in *inspector) read(pid int, name string) []byte {
	fd, err := unix.Open(procPath(pid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }()
	size := 0
	for size < len(in.buffer) {
		n, err := unix.Read(fd, in.buffer[size:])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			break
		}
		size += n
	}
	return in.buffer[:size]
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// statusField returns a number from the text of /proc/PID/status, or 0.
// Of a field with a number for each namespace, it returns the innermost.
func statusField(status []byte, name string) int {
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":\t"))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.Atoi(string(value[bytes.LastIndexByte(value, '\t')+1:]))
	return n
}
