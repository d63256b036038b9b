package proc

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
)

// access is what a command can do below a mount. Of two mounts at one path, the higher wins.
type access int

const (
	readable access = iota
	hidden
	private // /tmp: writable, but not the host's
	writable
	frozen // readable, inside what is writable
)

func (a access) visible() bool { return a != hidden && a != private }

type mount struct {
	access   access
	from, to string
}

// divertsAny reports whether m's directory has a link on the way to one of the mounts in it.
// Bubblewrap would follow that to make the mount point, while it can still write to the machine's files.
func (m mount) divertsAny(mounts []mount) bool {
	return slices.ContainsFunc(mounts, func(inner mount) bool {
		rest, isBelow := strings.CutPrefix(inner.to, m.to+"/")
		if !isBelow {
			return false
		}
		info, err := disk.Beneath(m.from).Lstat(filepath.Join(m.from, rest))
		if err != nil {
			return !errors.Is(err, fs.ErrNotExist)
		}
		return info.Mode()&fs.ModeSymlink != 0
	})
}

// bwrapArgs returns the start of a command line, up to the command.
func (s Sandbox) bwrapArgs(dir string) []string {
	args := []string{
		s.Bwrap, "--unshare-user-try", "--cap-drop", "ALL", "--die-with-parent",
		"--ro-bind", "/", "/",
		"--dev", "/dev",
	}
	args = append(args, s.namespaceArgs()...)
	var last []string // hidden directories become read-only last, once the mounts in them exist
	mounts := s.mounts()
	for _, m := range mounts {
		switch m.access {
		case readable, frozen:
			args = append(args, "--ro-bind", m.from, m.to)
		case hidden:
			if disk.IsFile(m.to) {
				args = append(args, "--dev-bind", os.DevNull, m.to)
				continue
			}
			args = append(args, "--tmpfs", m.to)
			last = append(last, "--remount-ro", m.to)
		case private:
			if s.isDisplaced(m.from) || m.divertsAny(mounts) {
				args = append(args, "--tmpfs", m.to)
				continue
			}
			args = append(args, "--bind", m.from, m.to)
		case writable:
			args = append(args, "--bind", m.from, m.to)
		}
	}
	args = append(args, last...)
	return append(args, "--chdir", cmp.Or(dir, "/"), "--")
}

// namespaceArgs returns the options for /proc, and for namespaces besides those of users and mounts.
//
// Without the seal the PID namespace is shared, or a server would die with the call that started
// it, and no later call could stop it. The user namespace is what then keeps the
// command from looking through other processes' entries in /proc.
//
// Browsers set up their own sandbox by writing to /proc/self. Root could reach the kernel's settings in /proc.
func (s Sandbox) namespaceArgs() []string {
	isRoot := os.Geteuid() == 0
	if !s.Sealed {
		if isRoot {
			return nil
		}
		return []string{"--bind", "/proc", "/proc"}
	}
	args := []string{"--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--proc", "/proc"}
	if isRoot {
		args = append(args, "--remount-ro", "/proc")
	}
	if s.ownsNetwork() {
		args = append(args, "--unshare-net")
	}
	return args
}

// mounts returns the mounts that change something, outermost first.
func (s Sandbox) mounts() []mount {
	var all []mount
	add := func(a access, paths ...string) {
		for _, path := range paths {
			resolved, err := filepath.EvalSymlinks(path)
			if err != nil || resolved == "/" || path == "" {
				continue
			}
			all = append(all, mount{a, resolved, resolved})
			if a == readable && resolved != path { // the link itself may be out of sight
				all = append(all, mount{a, resolved, path})
			}
		}
	}
	add(readable, s.inPlace(s.Readable)...)
	add(hidden, s.Hidden...)
	add(writable, s.inPlace(s.Writable)...)
	add(frozen, s.inPlace(s.ReadOnly)...)
	if tmp, err := filepath.EvalSymlinks("/tmp"); err == nil && s.Tmp != "" {
		all = append(all, mount{private, s.Tmp, tmp})
	}
	// A link must not bring back what is hidden under another name.
	all = slices.DeleteFunc(slices.Clone(all), func(m mount) bool {
		return m.access == readable && m.from != m.to && slices.ContainsFunc(all, func(h mount) bool {
			return (h.access == hidden || h.access == private) && disk.Within(m.from, h.to)
		})
	})
	slices.SortStableFunc(all, func(a, b mount) int {
		return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(b.access, a.access))
	})
	all = slices.CompactFunc(all, func(a, b mount) bool { return a.to == b.to })
	return withoutRedundant(all)
}

// Sight returns a test of whether a file of the machine's, with links followed, is one that a command may read.
func (s Sandbox) Sight() func(path string) bool {
	mounts := s.mounts()
	return func(path string) bool {
		path = disk.Resolved([]string{path})[0]
		for _, m := range slices.Backward(mounts) {
			if disk.Within(m.to, path) {
				return m.access.visible()
			}
		}
		return true
	}
}

// withoutRedundant drops the mounts that would show what is visible, or hide what is not.
func withoutRedundant(outermostFirst []mount) []mount {
	var needed []mount
	for _, m := range outermostFirst {
		around := readable
		if m.access == readable && disk.Within("/dev/shm", m.to) {
			around = private // it is part of the sandbox's own /dev
		}
		for _, outer := range needed {
			if disk.Within(outer.to, m.to) {
				around = outer.access
			}
		}
		visible := around.visible()
		redundant := m.access == readable && visible || m.access == hidden && !visible
		if !redundant {
			needed = append(needed, m)
		}
	}
	return needed
}
