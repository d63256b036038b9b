package observe

import (
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
)

// Process is a program that ran in a step. Its paths are absolute, with links resolved, and are
// those of the machine: a file in the job's own /tmp is given where it really is. Secrets are redacted.
type Process struct {
	// Parent is the index in Step.Ran of the process that started it, or -1.
	Parent int `json:"parent"`
	// PID is 0 for a process that is only inferred.
	PID int `json:"pid,omitempty"`
	// Program is the file that was run, or only its name if no more is known. Args are the words after it.
	Program string   `json:"program"`
	Args    []string `json:"args,omitempty"`
	// Name is what its caller called it: the base name of a program or of a script with a #! line.
	Name string `json:"name"`
	Dir  string `json:"dir,omitempty"`
	// Vars has the NAME=VALUE settings that differ from the job's, but for those that shells and the hooks set.
	// A variable that is named like a key has a hash for its value.
	Vars []string `json:"vars,omitempty"`
	// ExitCode follows the shell. It is ExitUnfinished if it is not known, for whatever reason.
	ExitCode int `json:"exit_code"`
	// Signal is the one that ended it, or 0.
	Signal int `json:"signal,omitempty"`
	// Fork is set for a copy of its parent that ran no program, as when bash does not find a command.
	Fork bool `json:"fork,omitempty"`
	// Inferred is set if nothing saw it run, and it is only in the step's command line.
	Inferred bool `json:"inferred,omitempty"`
	// Hooked is set if its interpreter said what it ran, whether or not it lived to report its end.
	Hooked bool `json:"hooked,omitempty"`

	// Language is the name of the language of the script or code that it ran, or "".
	Language string `json:"language,omitempty"`
	// Script is the file that it ran as a script or main module, whether or not that exists, and ScriptArgs are that
	// file's own arguments. Of launchers that run one another (uv run, a shim), only the innermost has them.
	Script     string   `json:"script,omitempty"`
	ScriptArgs []string `json:"script_args,omitempty"`
	// ScriptHash is that of a Script in the job or in /tmp, as it was when the step ended.
	ScriptHash string `json:"script_hash,omitempty"`
	// Code is the start of what it ran: inline code, or the text of a Script as it was when the step ended,
	// if that is outside the skill's folder or was written during the run.
	Code string `json:"code,omitempty"`

	lang.Report
}

func (p *Process) language() *lang.Language { return languages.All.Named(p.Language) }

func (p *Process) isShell() bool { return p.language() != nil && p.language().Shell }

// hook returns the one that can report on the process, or nil.
func (p *Process) hook() *lang.Hook {
	if l := p.language(); l != nil {
		return l.Hook
	}
	return nil
}

// wouldReport reports whether the process's silence means that it did not run.
func (p *Process) wouldReport() bool { return p.hook() != nil && !p.hook().StatusOnly }

func (p *Process) unfinished() bool { return p.ExitCode == ExitUnfinished }
