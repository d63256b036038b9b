package jobenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/self"
)

// SandboxAuto picks the first sandbox that works.
const SandboxAuto = "auto"

// maxTmpDir leaves room for the sockets that Chromium makes in TMPDIR; a socket's path has 107 bytes at most.
const maxTmpDir = 60

// Confine returns a sandbox for work other than a verification's, with the user's
// own programs. It is tried in dir, and keeps commands from the home and from hidden.
func Confine(ctx context.Context, kind, dir string, hidden []string) (proc.Sandbox, error) {
	scratch, err := os.MkdirTemp(dir, ".probe-")
	if err != nil {
		return proc.Sandbox{}, err
	}
	defer func() { _ = disk.RemoveAll(scratch) }()
	e := &Env{Dir: scratch, Vars: HostVars()}
	hidden = slices.DeleteFunc(slices.Clone(hidden), isSystemDir)
	needed := []string{os.Getenv("VIRTUAL_ENV")}
	if python, err := FindPython(ctx, "", self.CacheDir()); err == nil {
		e.Python = python // which a venv's link leads to
	}
	if err := e.confine(ctx, Options{Sandbox: kind, Hidden: hidden}, needed, "/bin/sh"); err != nil {
		return proc.Sandbox{}, err
	}
	if e.Sandbox.Kind == proc.SandboxLandlock {
		e.Sandbox.Hidden, e.Sandbox.Readable = append(homes(), hidden...), e.toolchains(needed)
	}
	return e.Sandbox, nil
}

// confine picks the sandbox, by trying it. needed are paths that commands
// must be able to read, and program is one that they must be able to run.
func (e *Env) confine(ctx context.Context, o Options, needed []string, program string) error {
	kinds := []string{o.Sandbox}
	switch cmp.Or(o.Sandbox, SandboxAuto) {
	case proc.SandboxOff:
		e.Sandbox, e.SandboxNote = proc.Sandbox{Kind: proc.SandboxOff}, "--sandbox off was given"
		return nil
	case SandboxAuto:
		kinds = []string{proc.SandboxBwrap, proc.SandboxLandlock}
	}
	var reasons []string
	for _, kind := range kinds {
		err := e.trySandbox(ctx, kind, o, needed, program)
		if e.SandboxNote = strings.Join(reasons, "; "); err == nil || ctx.Err() != nil || disk.Full(err) {
			return err
		}
		reasons = append(reasons, fmt.Sprintf("%s does not work here (%v)", kind, err))
	}
	if len(kinds) == 1 {
		return contract.Errorf(contract.CodeIsolate, "--sandbox %s; use --sandbox auto, which takes one that does", reasons[0])
	}
	e.Sandbox, e.SandboxNote = proc.Sandbox{Kind: proc.SandboxOff}, strings.Join(reasons, "; ")
	return nil
}

func (e *Env) trySandbox(ctx context.Context, kind string, o Options, needed []string, program string) error {
	e.Sandbox = proc.Sandbox{Kind: kind, Writable: []string{e.Dir}}
	switch kind {
	case proc.SandboxLandlock:
	case proc.SandboxBwrap:
		bwrap, err := exec.LookPath("bwrap")
		if err != nil {
			return errors.New("it is not on PATH; on Linux, install the package bubblewrap")
		}
		e.Sandbox.Bwrap, e.Sandbox.Tmp = bwrap, filepath.Join(e.Dir, SlashTmpDir)
		e.Sandbox.Hidden = slices.Concat(homes(), o.Hidden, []string{filepath.Dir(e.Dir), o.Private, "/run/user/" + strconv.Itoa(os.Geteuid())})
		e.Sandbox.Readable = e.toolchains(needed)
		if err := os.MkdirAll(e.Sandbox.Tmp, 0o700); err != nil {
			return err
		}
	default:
		return errors.New("there is no such sandbox")
	}
	c := e.Command("/bin/sh", "-c", `test -x "$0"`, program)
	c.Timeout = 30 * time.Second
	_, err := proc.Check(ctx, c)
	if err == nil && kind == proc.SandboxBwrap && len(filepath.Join(e.Dir, TmpDir)) > maxTmpDir {
		e.Vars = append(e.Vars, "TMPDIR=/tmp") // which is the job's own as well
	}
	return err
}

// homes returns the user's home by $HOME and by the account, which sudo can set apart.
func homes() []string {
	dirs := []string{disk.ExpandHome("~")}
	if account, err := user.Current(); err == nil {
		dirs = append(dirs, account.HomeDir)
	}
	// System accounts have homes such as /bin, which cannot be hidden.
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) || isSystemDir(dir) })
}

func isSystemDir(dir string) bool {
	return slices.Contains([]string{"/", "/bin", "/sbin", "/dev", "/usr", "/usr/bin", "/usr/sbin"}, dir)
}

// toolchains returns what the programs on the job's PATH need to be able to read.
func (e *Env) toolchains(needed []string) []string {
	t := toolchainFinder{homes: homes(), seen: map[string]bool{}, paths: append(needed, e.Python.Executable)}
	if e.Python.Prefix != "" {
		t.addPrefix(e.Python.Prefix)
	}
	for _, dir := range hostPath() {
		t.addBin(dir)
	}
	for _, name := range pathVars {
		t.paths = append(t.paths, filepath.SplitList(lookup(e.Vars, name))...)
	}
	for _, home := range toolchainHomes {
		t.paths = append(t.paths, lookup(e.Vars, home[0]))
	}
	slices.Sort(t.paths)
	return slices.DeleteFunc(slices.Compact(t.paths), func(path string) bool {
		return !filepath.IsAbs(path) || isSystemDir(path) || !disk.Exists(path)
	})
}

type toolchainFinder struct {
	homes []string
	seen  map[string]bool
	paths []string
}

// addBin adds a directory of programs, the installation around it, and what its links lead to.
func (t *toolchainFinder) addBin(dir string) {
	if t.seen[dir] || isSystemDir(dir) {
		return
	}
	t.seen[dir], t.paths = true, append(t.paths, dir)
	if isBin(dir) {
		t.addPrefix(filepath.Dir(dir))
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		target, err := filepath.EvalSymlinks(filepath.Join(dir, entry.Name()))
		if err != nil || filepath.Dir(target) == dir {
			continue
		}
		switch info, err := os.Stat(target); {
		case err != nil || info.IsDir() || info.Mode()&0o111 == 0: // not a program
		case isBin(filepath.Dir(target)):
			t.addBin(filepath.Dir(target))
		default:
			t.paths = append(t.paths, target)
		}
	}
}

func isBin(dir string) bool {
	return slices.Contains([]string{"bin", "sbin", "shims"}, filepath.Base(dir))
}

// addPrefix adds an installation, such as ~/.pyenv, if dir looks like one. The
// home and ~/.local hold much else, so of those only the libraries are added.
func (t *toolchainFinder) addPrefix(dir string) {
	shared := slices.ContainsFunc(t.homes, func(home string) bool { return disk.Within(dir, home) || dir == filepath.Join(home, ".local") })
	for _, part := range []string{"lib", "lib64", "libexec", "versions", "installs"} {
		switch path := filepath.Join(dir, part); {
		case !disk.Exists(path):
		case !shared:
			t.paths = append(t.paths, dir)
			return
		case strings.HasPrefix(part, "lib") && !isSystemDir(dir):
			t.paths = append(t.paths, path)
		}
	}
}

// ProgramFiles returns what a program needs to be able to read of its own
// installation. One from npm loads the packages around it.
func ProgramFiles(program string) []string {
	target, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil
	}
	if before, _, inPackage := strings.Cut(target, "/node_modules/"); inPackage {
		return []string{program, before + "/node_modules"}
	}
	if dir := filepath.Dir(target); !slices.Contains(homes(), dir) {
		return []string{program, dir}
	}
	return []string{program, target}
}
