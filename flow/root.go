package flow

import (
	"fmt"
	"os"
	"syscall"

	"skill-publish-verify/contract"
)

// DefaultRoot returns the directory that jobs live in unless the user names
// another, and creates it. The first user of a machine gets
// /tmp/skill-publish-verify. Whoever owns a directory can swap the jobs in it,
// so other users get one with their ID appended, unless root owns the first.
func DefaultRoot() (string, error) {
	shared := "/tmp/" + contract.Tool
	if os.Mkdir(shared, 0o700) == nil && os.Geteuid() == 0 {
		_ = os.Chmod(shared, os.ModeSticky|0o777) // without it, others get a root of their own
	}
	if trusted(shared) {
		return shared, nil
	}
	own := fmt.Sprintf("%s-%d", shared, os.Geteuid())
	err := os.Mkdir(own, 0o700)
	if !trusted(own) {
		return "", contract.Errorf(contract.CodeIsolate,
			"cannot use %s or %s for jobs (%w); name another directory with --work-root", shared, own, err)
	}
	return own, nil
}

// trusted reports whether no other user can replace what is put in dir.
func trusted(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	if ownedByUser(info) {
		return true
	}
	const likeTmp = os.ModeSticky | 0o007
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Uid == 0 && info.Mode()&likeTmp == likeTmp
}
