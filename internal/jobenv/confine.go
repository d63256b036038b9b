package jobenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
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
	if interpreter, err := venv.Find(ctx, ""); err == nil {
		e.Python = interpreter // which a venv's link leads to
	}
	if err := e.confine(ctx, Options{Sandbox: kind, Hidden: hidden}, needed, "/bin/sh"); err != nil {
		return proc.Sandbox{}, err
	}
	if e.Sandbox.Kind == proc.SandboxLandlock {
		e.Sandbox.Hidden = append(homes(), hidden...)
		e.Sandbox.Readable = e.programPaths(needed)
	}
	return e.Sandbox, nil
}

// confine picks the sandbox, by trying it. needed are paths that commands
// must be able to read, and program is one that they must be able to run.
func (e *Env) confine(ctx context.Context, o Options, needed []string, program string) error {
	if o.Sealed {
		return e.seal(ctx, o, needed, program)
	}
	kinds := []string{o.Sandbox}
	switch cmp.Or(o.Sandbox, SandboxAuto) {
	case proc.SandboxOff:
		e.Sandbox = proc.Sandbox{Kind: proc.SandboxOff}
		e.SandboxNote = "--sandbox off was given"
		return nil
	case SandboxAuto:
		kinds = []string{proc.SandboxBwrap, proc.SandboxLandlock}
	}
	var reasons []string
	for _, kind := range kinds {
		err := e.trySandbox(ctx, kind, o, needed, program)
		e.SandboxNote = strings.Join(reasons, "; ")
		if err == nil || ctx.Err() != nil || disk.Full(err) {
			return err
		}
		reasons = append(reasons, fmt.Sprintf("%s does not work here (%v)", kind, err))
		if errors.Is(err, errAppArmor) && len(kinds) > 1 {
			// Whoever installed bubblewrap believes that it is in force.
			zerolog.Ctx(ctx).Warn().Msg(reasons[0])
		}
	}
	if len(kinds) == 1 {
		return contract.Errorf(contract.CodeIsolate,
			"--sandbox %s; use --sandbox auto, which takes one that does", reasons[0])
	}
	e.Sandbox = proc.Sandbox{Kind: proc.SandboxOff}
	e.SandboxNote = strings.Join(reasons, "; ")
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
		e.Sandbox.Bwrap = bwrap
		e.Sandbox.Tmp = filepath.Join(e.Dir, SlashTmpDir)
		otherJobs := filepath.Dir(e.Dir)
		sockets := "/run/user/" + strconv.Itoa(os.Geteuid())
		e.Sandbox.Hidden = slices.Concat(homes(), o.Hidden, []string{otherJobs, o.Private, sockets})
		if err := os.MkdirAll(e.Sandbox.Tmp, 0o700); err != nil {
			return err
		}
	default:
		return errors.New("there is no such sandbox")
	}
	if o.Sealed || kind == proc.SandboxBwrap {
		e.Sandbox.Readable = e.programPaths(needed)
	}
	if o.Sealed {
		e.hideFromSealed(o)
	}
	c := e.Command("/bin/sh", "-c", `test -x "$0"`, program)
	c.Timeout = 30 * time.Second
	_, err := proc.Check(ctx, c)
	switch {
	case kind != proc.SandboxBwrap:
	case err != nil:
		return explainBwrap(err, e.Sandbox.Bwrap, appArmorSetting())
	default:
		e.shortenTmpDir()
	}
	return err
}

// shortenTmpDir is for bubblewrap, under which /tmp is the job's own as well.
func (e *Env) shortenTmpDir() {
	if len(e.Scratch()) > maxTmpDir {
		e.Vars = append(e.Vars, "TMPDIR=/tmp")
	}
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
