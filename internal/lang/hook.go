package lang

import (
	"cmp"
	"context"
	"io/fs"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Variables that tell a hook what to do.
const (
	// ReportVariable names the file to which it appends Events. It never makes that file.
	ReportVariable = "SKILL_VERIFY_REPORT"
	// SecretsVariable lists, between spaces, the variables whose values it must not write.
	SecretsVariable = "SKILL_VERIFY_SECRETS"
	// ClockVariable, if set, is the time at which the process is to believe that it starts, in seconds since 1970.
	ClockVariable = "SKILL_VERIFY_CLOCK"
)

// Hook is code that an interpreter loads as it starts, and that reports from the inside.
type Hook struct {
	// Files has the code, in a folder named hook.
	Files fs.FS
	// Variable has interpreters load the code in dir, once Setting is put before its value, with Separator between.
	// With no Separator, a Variable that is already set stays as it is.
	Variable  string
	Separator string
	Setting   func(dir string) string
	// Attach, if set, has the job's own interpreter load the code even when Variable is replaced.
	Attach func(ctx context.Context, files disk.Beneath, dir string, job Toolchain) error
	// StatusOnly is set if it reports no more than a trace shows, and may not report at all.
	// It is then used only where there is no trace.
	StatusOnly bool
	// Unflushed is the status of an interpreter that finds its output closed only after the hook's last word, or 0.
	Unflushed int
	// OtherLoads, if set, returns the imports of a script that the hook has no way to watch.
	OtherLoads func(script string, failed bool) []Load
}

// Event is a line of JSON from a hook. It has PID and one other field.
type Event struct {
	PID   int    `json:"pid"`
	Start *Start `json:"start"`
	// Script is the main file, where that is found only after the start.
	Script string `json:"script"`
	Load   *Load  `json:"load"`
	Spawn  *Spawn `json:"spawn"`
	End    *End   `json:"end"`
}

// Start is the first Event of a process.
type Start struct {
	Language string `json:"language"`
	// Parent is a process ID.
	Parent     int      `json:"parent"`
	Program    string   `json:"program"`
	Args       []string `json:"args"`
	Dir        string   `json:"dir"`
	Script     string   `json:"script"`
	ScriptArgs []string `json:"script_args"`
	// Code is what it was given to run in place of a script.
	Code string `json:"code"`
}

// End is the last Event of a process. One that a signal kills has none.
type End struct {
	ExitCode int    `json:"exit_code"`
	Crash    *Crash `json:"crash"`
	Refusal  string `json:"refusal"`
	// Unsure is set if the process may instead have been killed.
	Unsure bool `json:"unsure"`
}

// Failed is a process that was seen to fail, and that did not report why.
type Failed struct {
	ExitCode int
	// Name is what its caller called it. Script is the file that it ran, or "".
	Name   string
	Script string
	// Source is the start of that file, or else of the code that it was given.
	Source string
	// Output is all that its step printed, so other processes' words are in it too.
	Output string
	// Path makes a path that it printed absolute.
	Path func(printed string) string
}

// PrintedReason tells a reason by an interpreter's wording. The first group of Pattern that matches is the subject.
type PrintedReason struct {
	Reason  CrashReason
	Pattern func() *lazy.Pattern
}

// ReasonIn returns the first of some reasons that a message gives, with its subject.
func ReasonIn(message string, reasons []PrintedReason) (CrashReason, string) {
	for _, r := range reasons {
		if m := r.Pattern().FindStringSubmatch(message); m != nil {
			return r.Reason, cmp.Or(m[1:]...)
		}
	}
	return "", ""
}
