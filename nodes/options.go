package nodes

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// Options say how to verify. They are stored with the job, and the zero value of each is its default.
type Options struct {
	// Python names the interpreter for the venv.
	Python string `json:"python,omitempty"`
	// Installer is "auto", "pip" or "uv".
	Installer      string        `json:"installer,omitempty"`
	NoInstall      bool          `json:"no_install,omitempty"`
	InstallTimeout time.Duration `json:"install_timeout_ns,omitempty"`
	// Sandbox is "auto", "bwrap", "landlock" or "off".
	Sandbox string `json:"sandbox,omitempty"`
	// Trace is "auto", or "interpreters" to do without a trace of processes.
	Trace string `json:"trace,omitempty"`
	// Alone takes the skill by itself, even if it ships in a plugin.
	Alone bool `json:"alone,omitempty"`
	// Strict makes any verdict but pass a contract.CodeNotPassed error.
	Strict bool `json:"strict,omitempty"`
	// Ignore lists findings to drop, each KIND or KIND:SUBJECT.
	Ignore []string `json:"ignore,omitempty"`
	// FailOn is "warning" to have each warning count as an error, or "error". By default the repository says.
	FailOn string `json:"fail_on,omitempty"`
	// Record saves the run beside the case, and Replay runs that in place of an agent.
	Record bool `json:"record,omitempty"`
	Replay bool `json:"replay,omitempty"`
	// Update has a replay accept today's results into the recording.
	Update bool `json:"update,omitempty"`
	// Conditions names those to try a replay or a smoke job under; "all" stands for every one.
	Conditions []string `json:"conditions,omitempty"`
	// Smoke has the skill's documents take the agent's place. StartSmoke sets it.
	Smoke bool `json:"smoke,omitempty"`
	// CommandTimeout is the time that each documented command gets in a smoke job.
	CommandTimeout time.Duration `json:"command_timeout_ns,omitempty"`
	// ScratchDir, if set, holds the recording in place of the case's directory. Such a recording
	// is the caller's own: nothing mentions it, and a run that cannot be recorded goes without.
	ScratchDir string `json:"scratch_dir,omitempty"`
	// Agent says who uses the skill and writes the report.
	Agent contract.AgentOptions `json:"agent,omitzero"`
	// HTML is the path of a page to write at the end.
	HTML string `json:"html,omitempty"`
	// Executable is the skill-publish-verify command that briefs tell the agent to call
	// for exec and --resume: a path, or a name to look up on PATH.
	//
	// The default is the running program. Any other program than skill-publish-verify
	// should set it, unless it answers those two command lines itself, through Exec and Run.
	Executable string `json:"executable,omitempty"`
}

// Check returns a contract.CodeUsage error if an option is invalid or contradicts another.
func (o Options) Check() error {
	_, err := o.resolve()
	return err
}

var (
	installers = []string{jobenv.InstallerAuto, jobenv.InstallerPip, jobenv.InstallerUV}
	traces     = []string{"auto", string(contract.TraceInterpreters)}
	sandboxes  = []string{jobenv.SandboxAuto, proc.SandboxBwrap, proc.SandboxLandlock, proc.SandboxOff}
)

// resolve checks the options, and makes their paths absolute, since a resume may come from another directory.
func (o Options) resolve() (_ Options, err error) {
	if err := o.checkValues(); err != nil {
		return o, err
	}
	if strings.Contains(o.Python, "/") {
		if o.Python, err = filepath.Abs(disk.ExpandHome(o.Python)); err != nil {
			return o, err
		}
	}
	if o.ScratchDir != "" {
		if o.ScratchDir, err = filepath.Abs(o.ScratchDir); err != nil {
			return o, err
		}
	}
	if o.HTML, err = resolvePage(o.HTML); err != nil {
		return o, err
	}
	o.Executable, err = resolveExecutable(o.Executable)
	return o, err
}

func (o Options) checkValues() error {
	switch {
	case o.Replay && o.Record:
		return usageError("a replay cannot be recorded; give either --record or --replay")
	case o.Update && !o.Replay:
		return usageError("--update changes a recording to what its replay gives; add --replay")
	case len(o.Conditions) > 0 && !o.Replay && !o.Smoke:
		return usageError("--conditions repeats a recorded run; add --replay, or use smoke")
	case o.Replay && o.Agent.Driven():
		return usageError("a replay uses no agent; give either --replay or an agent")
	case o.Installer != "" && !slices.Contains(installers, o.Installer):
		return usageError("there is no installer called %q; choose one of %s",
			o.Installer, strings.Join(installers, ", "))
	case o.Sandbox != "" && !slices.Contains(sandboxes, o.Sandbox):
		return usageError("there is no sandbox called %q; choose one of %s", o.Sandbox, strings.Join(sandboxes, ", "))
	case o.Trace != "" && !slices.Contains(traces, o.Trace):
		return usageError("there is no trace called %q; choose one of %s", o.Trace, strings.Join(traces, ", "))
	case o.FailOn != "" && o.FailOn != "error" && o.FailOn != "warning":
		return usageError("FailOn is %q; give error or warning", o.FailOn)
	case o.InstallTimeout < 0:
		return usageError("the install timeout is %s; give a positive one, or 0 for the default", o.InstallTimeout)
	}
	if _, err := conditions.Select(o.Conditions); err != nil {
		return err
	}
	limits := o.Agent.AgentLimits
	limits.Concurrency = nil // one verification makes one call at a time
	if err := agent.CheckLimits(limits); err != nil {
		return err
	}
	_, err := choose.Agent(o.Agent)
	return err
}

// recordingOf returns the path that package recording knows a case by.
func (o Options) recordingOf(casePath string) string {
	if o.ScratchDir == "" {
		return casePath
	}
	return filepath.Join(o.ScratchDir, "case.json")
}

// untraced reports whether commands do without a trace of processes.
func (o Options) untraced() bool { return o.Trace == string(contract.TraceInterpreters) }

// recordsForUser reports whether the run is recorded beside its case.
func (o Options) recordsForUser() bool { return o.Record && o.ScratchDir == "" }

// resolvePage leaves an empty path empty.
func resolvePage(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	path, err := filepath.Abs(disk.ExpandHome(path))
	if err != nil {
		return "", err
	}
	if disk.IsDir(path) {
		return "", usageError("the HTML page cannot be written to %s, which is a directory; name a file", path)
	}
	if err := disk.CanHold(filepath.Dir(path)); err != nil && !disk.Exists(path) {
		return "", usageError("the HTML page cannot be written to %s: %w; name a file in a writable directory",
			path, err)
	}
	return path, nil
}

// resolveExecutable leaves an empty name empty.
func resolveExecutable(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	path, err := exec.LookPath(disk.ExpandHome(name))
	if err != nil {
		return "", usageError("Options.Executable cannot be run: %w; install %s and give its path", err, contract.Tool)
	}
	return filepath.Abs(path)
}

func usageError(format string, args ...any) error {
	return contract.Errorf(contract.CodeUsage, format, args...)
}

// Amendment has the Options that can be set after a job has begun. A zero field changes nothing.
type Amendment struct {
	Strict bool
	HTML   string
}

// Amend changes a job's options, for this run and every later one.
func Amend(job *flow.Job, later Amendment) error {
	if later == (Amendment{}) {
		return nil
	}
	page, err := resolvePage(later.HTML)
	if err != nil {
		return err
	}
	return graph.Update(job, func(s *state) {
		s.Options.Strict = s.Options.Strict || later.Strict
		s.Options.HTML = cmp.Or(page, s.Options.HTML)
	})
}
