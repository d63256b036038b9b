package proc

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// tagName is a variable that every command carries, by which a daemon that
// left its process group is still found (on Linux).
const tagName = "SKILL_VERIFY_CALL"

// Ledger is a directory that lists a job's live process groups, a file each,
// so that any later process can end them. It is made when first needed, in a
// parent that must exist. The zero Ledger remembers nothing.
type Ledger string

// Part returns a ledger that can be reaped alone, and is also reaped with l.
func (l Ledger) Part(name string) Ledger {
	_ = os.Mkdir(string(l), 0o700) // best effort, as in add
	return Ledger(filepath.Join(string(l), "part-"+hash(name)))
}

func (l Ledger) parts() (parts []Ledger) {
	entries, _ := os.ReadDir(string(l))
	for _, entry := range entries {
		if entry.IsDir() {
			parts = append(parts, Ledger(filepath.Join(string(l), entry.Name())))
		}
	}
	return parts
}

func hash(text string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(text)) // it never fails
	return fmt.Sprintf("%x", sum.Sum64())
}

func (l Ledger) tagPrefix() string { return tagName + "=" + hash(string(l)) + "." }

func (l Ledger) newTag() string { return fmt.Sprintf("%s%016x", l.tagPrefix(), rand.Uint64()) }

func (l Ledger) path(group int) string { return filepath.Join(string(l), strconv.Itoa(group)) }

// add is best effort: a full disk must not stop a command, and the tag remains.
func (l Ledger) add(group int) {
	if l != "" {
		_ = os.Mkdir(string(l), 0o700)
		_ = os.WriteFile(l.path(group), []byte(bootID()+" "+startTime(group)), 0o600)
	}
}

func (l Ledger) remove(group int) {
	if l != "" {
		_ = os.Remove(l.path(group))
	}
}

// groups returns the listed groups that are still the ones that were started,
// and whether the leader of any is alive. Process IDs are reused, but not
// while a group of that ID has members.
func (l Ledger) groups() (groups []int, leaderAlive bool) {
	entries, _ := os.ReadDir(string(l))
	for _, entry := range entries {
		group, err := strconv.Atoi(entry.Name())
		if err != nil || group <= 1 {
			continue
		}
		stored, _ := os.ReadFile(l.path(group))
		var boot, started string
		_, _ = fmt.Sscan(string(stored), &boot, &started)
		if now := startTime(group); boot == bootID() && (now == "" || now == started) {
			groups = append(groups, group)
			leaderAlive = leaderAlive || now != ""
		}
	}
	return groups, leaderAlive
}

// Busy reports whether a command is still running in the foreground.
func (l Ledger) Busy() bool {
	_, leaderAlive := l.groups()
	return leaderAlive
}

// Reap kills every process that was started under the ledger.
func (l Ledger) Reap() {
	if _, err := os.Stat(string(l)); err != nil {
		return
	}
	for _, part := range l.parts() {
		part.Reap()
	}
	groups, _ := l.groups()
	for _, group := range groups {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
	killTagged(l.tagPrefix())
	_ = os.RemoveAll(string(l))
}
