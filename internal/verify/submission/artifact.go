package submission

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
)

const maxLinks = 40

// locate checks a listed artifact. It returns its name in the job, and the
// paths that cleanup must keep: what it resolves to, and each link on the way.
func locate(job, listed string, reserved []string) (name string, keep []string, err error) {
	if strings.TrimSpace(listed) == "" {
		return "", nil, errors.New("is blank; remove it")
	}
	path := listed
	if !filepath.IsAbs(path) {
		path = job + "/" + path
	}
	target, links, err := resolve(path)
	isReserved := func(p string) bool {
		return slices.ContainsFunc(reserved, func(r string) bool { return disk.Within(filepath.Join(job, r), p) })
	}
	inPrivateTmp := filepath.Join(job, jobenv.SlashTmpDir, strings.TrimPrefix(target, "/tmp"))
	switch {
	case !disk.Within(job, target) && disk.Within("/tmp", target) && target != "/tmp" && disk.Exists(inPrivateTmp):
		return "", nil, fmt.Errorf(
			"is in the job's own /tmp, which from outside is %s; list that path, or a copy of it", inPrivateTmp)
	case !disk.Within(job, target):
		return "", nil, fmt.Errorf("leads to %s, outside the work directory; copy it into %s and list the copy", target, job)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return "", nil, fmt.Errorf("does not exist; correct the path (a relative one starts from %s), or remove it", job)
	case err != nil:
		return "", nil, fmt.Errorf("cannot be read: %w", err)
	case target == job:
		return "", nil, errors.New("is the work directory itself; list the files or folders that were made in it")
	case isReserved(target) || slices.ContainsFunc(links, isReserved):
		return "", nil, errors.New("is one of the runner's own files; list only what was made for the user")
	}
	if info, err := os.Stat(target); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return "", nil, errors.New("is neither a file nor a directory")
	}
	for _, p := range append(links, withLinked(job, target)...) {
		if disk.Within(job, p) && p != job && !isReserved(p) {
			keep = append(keep, p[len(job)+1:])
		}
	}
	// The name stays as the agent gave it, if that is a plain path in the job.
	name = target
	if clean := filepath.Clean(path); disk.Within(job, clean) && !slices.Contains(strings.Split(path, "/"), "..") {
		name = clean
	}
	return name[len(job)+1:], keep, nil
}

// withLinked returns a path, and what the links below it lead to within the job.
func withLinked(job, path string) []string {
	paths := []string{path}
	for next := paths; len(next) > 0; next = next[1:] {
		_ = filepath.WalkDir(next[0], func(link string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Type()&fs.ModeSymlink == 0 {
				return nil
			}
			target, links, err := resolve(link)
			known := slices.ContainsFunc(paths, func(p string) bool { return disk.Within(p, target) })
			if err == nil && !known && target != job && disk.Within(job, target) {
				paths = append(paths, links...)
				paths = append(paths, target)
				next = append(next, target)
			}
			return nil
		})
	}
	return paths
}

// resolve is filepath.EvalSymlinks that also returns the links it went through.
// With an error, the path is where it was heading.
func resolve(path string) (target string, links []string, err error) {
	target = "/"
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(target, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		if err != nil {
			return filepath.Join(next, filepath.Join(rest...)), links, err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			target = next
			continue
		}
		links = append(links, next)
		to, err := os.Readlink(next)
		if err == nil && len(links) > maxLinks {
			err = syscall.ELOOP
		}
		if err != nil {
			return next, links, err
		}
		if filepath.IsAbs(to) {
			target = "/"
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	return target, links, nil
}
