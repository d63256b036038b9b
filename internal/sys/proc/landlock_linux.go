package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/sys/disk"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const writeAccess = ll.AccessFSWriteFile | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSMakeChar | ll.AccessFSMakeDir |
	ll.AccessFSMakeReg | ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeBlock | ll.AccessFSMakeSym | ll.AccessFSRefer

// landlockThread limits where the calling thread, and whatever it forks, can
// write. Confining one thread, which then ends, spares each command the start
// of a helper process.
func landlockThread(s Sandbox) error {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("this kernel does not offer Landlock: %w", err)
	}
	if abi < 2 { // version 1 forbids moving a file to another directory, which installers do
		return fmt.Errorf("this kernel has Landlock version %d; version 2 (Linux 5.19) is needed", abi)
	}
	handled := uint64(writeAccess)
	if abi >= 3 {
		handled |= ll.AccessFSTruncate
	}
	hidden := slices.DeleteFunc(disk.Resolved(s.Hidden), func(dir string) bool { return disk.Within("/tmp", dir) || dir == "/" })
	if len(hidden) > 0 {
		handled |= ll.AccessFSReadFile
	}
	ruleset, err := ll.LandlockCreateRuleset(&ll.RulesetAttr{HandledAccessFS: handled}, 0)
	if err != nil {
		return fmt.Errorf("creating a Landlock ruleset: %w", err)
	}
	defer func() { _ = unix.Close(ruleset) }()

	rules := map[string]uint64{}
	for _, dir := range append([]string{"/tmp", "/dev/shm"}, s.Writable...) {
		// A device node of its own would let root write to any disk.
		rules[dir] = handled &^ (ll.AccessFSMakeChar | ll.AccessFSMakeBlock)
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			rules[dir] &= ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSReadFile
		}
	}
	existing := []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"}
	if os.Geteuid() != 0 {
		existing = append(existing, "/proc") // as under bubblewrap
	}
	for _, path := range existing {
		rules[path] = handled & (ll.AccessFSWriteFile | ll.AccessFSTruncate)
	}
	if len(hidden) > 0 {
		for _, path := range append(disk.Resolved(s.Readable), "/") {
			allowReading(rules, path, hidden)
		}
	}
	for path, allowed := range rules {
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			continue // what is not there needs no rule
		}
		err = ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{AllowedAccess: allowed, ParentFd: fd}, 0)
		if _ = unix.Close(fd); err != nil {
			return fmt.Errorf("adding a Landlock rule for %s: %w", path, err)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	return ll.LandlockRestrictSelf(ruleset, 0)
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
		rules[path] |= ll.AccessFSReadFile
	}
}
