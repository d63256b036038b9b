package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"skill-publish-verify/internal/sys/disk"
)

const (
	makeDevice  = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
	writeAccess = makeDevice | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	overwriteFile = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	readFile      = unix.LANDLOCK_ACCESS_FS_READ_FILE
)

// devices are the device files that any command may write to.
var devices = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts",
}

// landlockThread limits where the calling thread, and whatever it forks, can
// write. Confining one thread, which then ends, spares each command the start
// of a helper process.
func landlockThread(s Sandbox) error {
	abi, err := landlockVersion()
	if err != nil {
		return fmt.Errorf("this kernel does not offer Landlock: %w", err)
	}
	if abi < 2 { // version 1 forbids moving a file to another directory, which installers do
		return fmt.Errorf("this kernel has Landlock version %d; version 2 (Linux 5.19) is needed", abi)
	}
	handled := uint64(writeAccess)
	if abi >= 3 {
		handled |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	hidden := slices.DeleteFunc(disk.Resolved(s.Hidden), func(dir string) bool {
		return disk.Within("/tmp", dir) || dir == "/"
	})
	if len(hidden) > 0 {
		handled |= readFile
	}
	ruleset, err := landlockCreateRuleset(s.landlockAttributes(abi, handled))
	if err != nil {
		return fmt.Errorf("creating a Landlock ruleset: %w", err)
	}
	defer func() { _ = unix.Close(ruleset) }()

	for path, allowed := range s.landlockRules(handled, hidden) {
		if err := addRule(ruleset, path, allowed); err != nil {
			return fmt.Errorf("adding a Landlock rule for %s: %w", path, err)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	return landlockRestrictSelf(ruleset)
}

// landlockAttributes adds to the handled access to files as much of the seal as a version of Landlock has.
func (s Sandbox) landlockAttributes(abi int, handled uint64) unix.LandlockRulesetAttr {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: handled}
	if abi >= 4 && s.sharesForbiddenNetwork() {
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	if abi >= 6 && s.Sealed {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	return attr
}

func addRule(ruleset int, path string, allowed uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what is not there needs no rule
	}
	defer func() { _ = unix.Close(fd) }()
	return landlockAllowBeneath(ruleset, fd, allowed)
}

// landlockRules returns which of the handled kinds of access are allowed below each path.
func (s Sandbox) landlockRules(handled uint64, hidden []string) map[string]uint64 {
	rules := map[string]uint64{}
	for _, dir := range append([]string{"/tmp", "/dev/shm"}, s.inPlace(s.Writable)...) {
		// A device node of its own would let root write to any disk.
		rules[dir] = handled &^ makeDevice
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			rules[dir] &= overwriteFile | readFile
		}
	}
	overwrite := handled & overwriteFile
	for _, path := range devices {
		rules[path] = overwrite
	}
	if os.Geteuid() != 0 {
		rules["/proc"] = overwrite // as under bubblewrap
	}
	if len(hidden) > 0 {
		for _, path := range append(disk.Resolved(s.inPlace(s.Readable)), "/") {
			allowReading(rules, path, hidden)
		}
	}
	return rules
}

// allowReading adds rules for all below path that is not hidden. Landlock can
// only allow, so it takes a rule for each neighbour along the way to a hidden directory.
func allowReading(rules map[string]uint64, path string, hidden []string) {
	switch {
	case slices.Contains(hidden, path):
	case slices.ContainsFunc(hidden, func(dir string) bool { return disk.Within(path, dir) }):
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 { // what a link leads to has its own rule, or must have none
				allowReading(rules, filepath.Join(path, entry.Name()), hidden)
			}
		}
	default:
		rules[path] |= readFile
	}
}
