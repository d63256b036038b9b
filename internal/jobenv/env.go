// Package jobenv builds the environment that a new user would have, inside a job's directory: a fresh venv,
// an empty home, few variables and a sandbox. It has each language install the skill's dependencies there.
package jobenv

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv/index"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
)

// Directories of a job, relative to it.
const (
	VenvDir  = "venv"
	HomeDir  = "home"
	TmpDir   = "tmp"
	SkillDir = "skill"
	// OutDir is there for the many documented commands that write to it.
	OutDir = "out"
	// SlashTmpDir is what commands see as /tmp under bubblewrap.
	SlashTmpDir = "slash_tmp"
	// ownPipDir has the job's pip if the user's cache cannot.
	ownPipDir = ".cache/pip"
)

// Installers of Python packages.
const (
	InstallerAuto = "auto"
	InstallerPip  = "pip"
	InstallerUV   = "uv"
)

// Options say how to build an environment.
type Options struct {
	// Private is a directory in the job for the runner's own files.
	Private string
	// Python names the interpreter; by default it is found on PATH.
	Python string
	// Skill is the author's folder. If the skill rules out the default Python, the job gets one that it allows.
	Skill     string
	Installer string
	// Pass names the variables that commands get from whoever runs them.
	Pass []string
	// Sandbox is a kind of sandbox, or SandboxAuto.
	Sandbox string
	// Sealed is for commands that nobody chose. Only the job's installers then have the network and
	// the user's settings, and SandboxAuto takes nothing less than bubblewrap.
	Sealed bool
	// Hidden are directories that commands should not see, besides the home and other jobs.
	Hidden []string
	// Executable is the path of this tool's command; by default the running program.
	Executable string
}

// Interpreter returns the program that the user named for a language, or "".
func (o Options) Interpreter(l *lang.Language) string {
	return map[*lang.Language]string{python.Language: o.Python}[l]
}

// Env is a job's environment. It is stored with the job, so that every later
// command gets the same one.
type Env struct {
	Dir    string           `json:"dir"`
	Python venv.Interpreter `json:"python"`
	// UV is the path of uv, if it is to be the installer.
	UV   string   `json:"uv,omitempty"`
	Vars []string `json:"vars"`
	// Pass holds names only; their values are never stored.
	Pass []string `json:"pass,omitempty"`
	// Public is text that anyone may read, such as the skill's paths. A value that occurs in it is no secret.
	Public string `json:"public,omitempty"`
	// Downloads is the installers' cache, which jobs share if they can.
	Downloads string      `json:"downloads"`
	Ledger    proc.Ledger `json:"ledger"`
	// Credentials are the secrets among the index settings.
	Credentials []string     `json:"credentials,omitempty"`
	Sandbox     proc.Sandbox `json:"sandbox"`
	// SandboxNote says why no stronger sandbox is in force.
	SandboxNote string `json:"sandbox_note,omitempty"`
	// Executable is set only if it is not the running program.
	Executable string `json:"executable,omitempty"`
	// Keys are those of the agent that this process drives, if it drives one. They are never stored.
	Keys *secret.Keyring `json:"-"`
}

// Tool returns the path of the command that the job's agent calls.
func (e *Env) Tool() string { return cmp.Or(e.Executable, self.Path()) }

// LedgerIn returns the ledger of the job whose private directory is given.
func LedgerIn(private string) proc.Ledger { return proc.Ledger(filepath.Join(private, "groups")) }

// Create builds an environment in the job directory dir, replacing any earlier one.
func Create(ctx context.Context, dir string, o Options) (*Env, error) {
	if err := CheckRunsPrograms(dir); err != nil {
		return nil, err
	}
	if strings.ContainsAny(dir, ":\n") {
		return nil, contract.Errorf(contract.CodeIsolate,
			"%q has a colon or a line break in it, so its venv cannot be put on PATH; choose another --work-root", dir)
	}
	interpreter, err := o.findPython(ctx)
	if err != nil {
		return nil, err
	}
	uv, _ := exec.LookPath("uv")
	if uv == "" && o.Installer == InstallerUV {
		return nil, contract.Errorf(contract.CodeIsolate,
			"--installer uv was given, but uv is not on PATH; install it (pip install uv), or use --installer pip")
	}
	cache := self.CacheDir()
	indexes := index.Read()
	e := &Env{
		Dir:        dir,
		Python:     interpreter,
		Pass:       o.Pass,
		Downloads:  cmp.Or(sharedDownloads(), ownDownloads(dir)),
		Ledger:     LedgerIn(o.Private),
		Executable: o.Executable,
	}
	if o.Installer != InstallerPip {
		e.UV = uv
	}
	e.Vars = slices.Concat(e.ownVars(), HostVars(), indexes.Variables(e.Venv()))
	e.Credentials = credentialsIn(slices.Concat(e.Vars, indexes.Npmrc()))
	if o.Sealed {
		if err := os.MkdirAll(e.wheels(), 0o700); err != nil {
			return nil, err
		}
		indexes = index.Offline(e.wheels())
		e.Pass = nil
		e.Vars = slices.Concat(e.ownVars(), sealedVars(), indexes.Variables(e.Venv()))
	}

	// Checking the shared pip and trying the sandbox are the slow parts, and neither needs the other.
	built := make(chan error, 1)
	go func() { built <- e.build(ctx, o, cache, uv, indexes) }()
	err = e.confine(ctx, o, append(indexes.Paths(), cache, uv, e.Tool()), interpreter.Executable)
	return e, cmp.Or(<-built, err)
}

// CheckRunsPrograms refuses a job directory in which no script or installed program could be run.
func CheckRunsPrograms(dir string) error {
	err := disk.TryExec(dir)
	if errors.Is(err, disk.ErrNoExec) {
		return contract.Errorf(contract.CodeIsolate,
			"programs cannot be run in the work root %s: %w; "+
				"name another, such as a folder in your home, with --work-root or SKILL_VERIFY_WORK_ROOT",
			filepath.Dir(dir), err)
	}
	return err
}

// build writes the venv and the job's directories. It changes nothing in e.
func (e *Env) build(ctx context.Context, o Options, cache, uv string, indexes index.Settings) error {
	pip, err := e.preparePip(ctx, o, cache)
	if err != nil {
		return err
	}
	if err := venv.Create(e.Venv(), e.Python, pip); err != nil {
		return err
	}
	if err := indexes.Write(e.Venv()); err != nil {
		return err
	}
	// These two may come from a place that the job's PATH leaves out.
	for name, target := range map[string]string{"uv": uv, contract.Tool: e.Tool()} {
		if target == "" {
			continue
		}
		if err := os.Symlink(target, filepath.Join(e.Venv(), "bin", name)); err != nil {
			return err
		}
	}
	return e.EmptyHome()
}

// checkedPips has the shared pip of each interpreter, once a job that cannot alter it has checked its files.
var checkedPips sync.Map

func (e *Env) preparePip(ctx context.Context, o Options, cache string) (string, error) {
	key := [2]string{cache, e.Python.Executable}
	cannotAlter := o.Sealed && o.Sandbox != proc.SandboxOff
	if dir, checked := checkedPips.Load(key); checked && cannotAlter && disk.IsDir(dir.(string)) {
		return dir.(string), nil
	}
	own := filepath.Join(e.Dir, ownPipDir)
	dir, err := venv.PreparePip(ctx, e.Python, cache, own)
	if err == nil && cannotAlter && dir != own {
		checkedPips.Store(key, dir)
	}
	return dir, err
}

// EmptyHome leaves the job a home and a temporary directory with nothing in them.
func (e *Env) EmptyHome() error {
	for _, dir := range []string{filepath.Join(e.Dir, HomeDir), e.Scratch()} {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			_ = os.Remove(dir) // a link, which would lead out of the job
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		// The folder itself stays, so that a kill here leaves a job that can resume.
		if err := e.Files().Prune(dir, nil); err != nil {
			return err
		}
	}
	return nil
}

// Files is the way to read and change what is in the job once anything has run there, and may have left links.
func (e *Env) Files() disk.Beneath { return disk.Beneath(e.Dir) }

// Scratch returns the job's temporary directory.
func (e *Env) Scratch() string { return filepath.Join(e.Dir, TmpDir) }

// SlashTmp returns where the files are that commands write to /tmp.
func (e *Env) SlashTmp() string { return cmp.Or(e.Sandbox.Tmp, "/tmp") }

// Venv returns the directory of the virtual environment.
func (e *Env) Venv() string { return filepath.Join(e.Dir, VenvDir) }

// Interpreter returns the path of the venv's python.
func (e *Env) Interpreter() string { return venv.Python(e.Venv()) }

// Command returns a command that runs argv as the new user, in the job's
// directory. Its program is looked up as a shell would, on the job's PATH.
func (e *Env) Command(argv ...string) proc.Command {
	vars := slices.Clone(e.Vars)
	for _, name := range e.Pass {
		if value, ok := os.LookupEnv(name); ok {
			vars = append(vars, name+"="+value)
		}
	}
	return proc.Command{
		Argv: argv, Search: true, Dir: e.Dir, Env: vars, Ledger: e.Ledger, Sandbox: e.Sandbox,
	}
}

// Unset returns the passed-through variables that this process does not have.
func (e *Env) Unset() []string {
	return slices.DeleteFunc(slices.Clone(e.Pass), func(name string) bool { return os.Getenv(name) != "" })
}

// LookPath returns where the job's PATH has a program, or "".
func (e *Env) LookPath(program string) string {
	for _, dir := range filepath.SplitList(proc.Getenv(e.Vars, "PATH")) {
		if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return found
		}
	}
	return ""
}
