package jobenv

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv/index"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// unsealed says what a command can still do under each sandbox that cannot seal it.
var unsealed = map[string]string{
	proc.SandboxLandlock: "--sandbox landlock was given, so commands are not fully sealed: they can see your " +
		"processes, write to /tmp and change the modes of your files, and before Linux 6.12 signal your processes",
	proc.SandboxOff: "--sandbox off was given, so commands are not sealed: they get none of your variables, " +
		"but can reach the network and your sockets, signal your processes, and read and write your files",
}

// CheckSeal returns a contract.CodeIsolate error if sealed jobs cannot have the given kind of sandbox.
// The note says what is left open under one that is weaker than bubblewrap.
func CheckSeal(ctx context.Context, kind string) (note string, err error) {
	scratch, err := os.MkdirTemp("", contract.Tool+"-probe-")
	if err != nil {
		return "", contract.Errorf(contract.CodeIsolate,
			"cannot try the sandbox: %w; set TMPDIR to a writable folder", err)
	}
	defer func() { _ = disk.RemoveAll(scratch) }()
	e := &Env{Dir: filepath.Join(scratch, "job")}
	if err := os.Mkdir(e.Dir, 0o700); err != nil {
		return "", err
	}
	err = e.seal(ctx, Options{Sandbox: kind, Sealed: true}, nil, "/bin/sh")
	return e.SandboxNote, err
}

// seal is confine for commands that nobody chose. It never falls back on a weaker sandbox.
func (e *Env) seal(ctx context.Context, o Options, needed []string, program string) error {
	kind := cmp.Or(o.Sandbox, SandboxAuto)
	if kind == SandboxAuto {
		kind = proc.SandboxBwrap
	}
	e.SandboxNote = unsealed[kind]
	if kind == proc.SandboxOff {
		e.Sandbox = proc.Sandbox{Kind: kind, Sealed: true}
		return nil
	}
	err := e.trySandbox(ctx, kind, o, needed, program)
	switch {
	case err == nil || ctx.Err() != nil || disk.Full(err):
		return err
	case kind == proc.SandboxBwrap:
		return contract.Errorf(contract.CodeIsolate, "documented commands run only when sealed, and bwrap does not "+
			"work here (%w); on a throwaway machine, --sandbox landlock or --sandbox off runs them without the seal",
			err)
	}
	return contract.Errorf(contract.CodeIsolate, "--sandbox %s does not work here (%w); "+
		"leave that option out to use bubblewrap, or on a throwaway machine give --sandbox off", kind, err)
}

// hideFromSealed takes out of sight the machine's services, and what says where the user gets packages.
func (e *Env) hideFromSealed(o Options) {
	e.Sandbox.Sealed = true
	// /run also has named pipes, which a read-only mount does not close.
	hidden := slices.Concat(homes(), o.Hidden, index.Files(), []string{"/run"})
	if e.Downloads != ownDownloads(e.Dir) {
		hidden = append(hidden, e.Downloads)
	}
	e.Sandbox.Hidden = append(e.Sandbox.Hidden, slices.DeleteFunc(hidden, isSystemDir)...)
}

// sealedVars stand in for the user's own settings, which sealed commands do not get.
func sealedVars() []string {
	name := "user"
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	vars := []string{"LANG=" + utf8Locale(), "USER=" + name, "LOGNAME=" + name, "SHELL=/bin/sh", "UV_OFFLINE=1"}
	return append(vars, toolchainVars()...)
}

// wheels returns the folder that stands in for an index in a sealed job.
func (e *Env) wheels() string { return filepath.Join(e.Dir, ".cache", "wheels") }

// forInstallers returns the environment in which installers run. In a sealed job they alone have the network
// and the user's index settings, and release removes those from the job again.
func (e *Env) forInstallers() (_ *Env, release func(), err error) {
	if !e.Sandbox.Sealed {
		return e, func() {}, nil
	}
	indexes := index.Read()
	dir := filepath.Join(flow.PrivateDir(e.Dir), "indexes")
	release = func() { _ = e.Files().RemoveAll(dir) }
	release() // what an interrupted install left
	if err := e.Files().MkdirAll(dir); err != nil {
		return nil, nil, err
	}
	if err := indexes.Write(dir); err != nil {
		release()
		return nil, nil, err
	}
	online := *e
	online.Vars = slices.Concat(e.ownVars(), HostVars(), indexes.Variables(dir))
	// npm would note the registry's address beside each package.
	online.Vars = append(online.Vars, "NPM_CONFIG_OMIT_LOCKFILE_REGISTRY_RESOLVED=true")
	if e.Sandbox.Tmp != "" && len(e.Scratch()) > maxTmpDir {
		online.Vars = append(online.Vars, "TMPDIR=/tmp")
	}
	online.Sandbox.Online = true
	resolver, _ := filepath.EvalSymlinks("/etc/resolv.conf") // it is often in /run
	needed := append(indexes.Paths(), dir, resolver)
	online.Sandbox.Readable = slices.Concat(e.Sandbox.Readable, online.programPaths(needed))
	return &online, release, nil
}
