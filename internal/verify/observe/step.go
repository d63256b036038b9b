// Package observe runs a command in a job, and logs what it was seen to do. It judges nothing.
package observe

import (
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// ExitUnfinished is the exit code of a step whose end was not seen.
const ExitUnfinished = -1

// DefaultTimeout is how long a step may take unless its caller says otherwise.
const DefaultTimeout = 600 * time.Second

// ExitBrokenPipe is that of a step whose output nobody read to the end.
const ExitBrokenPipe = 141

const exitTerminated = 143

// Step is an observed command.
type Step struct {
	contract.ObservedStep
	ID      string        `json:"id"`
	Argv    []string      `json:"argv"`
	Started time.Time     `json:"started"`
	Timeout time.Duration `json:"timeout_ns"`
	// Finished is later than Started by more than the duration, which leaves out the set-up.
	Finished time.Time `json:"finished,omitzero"`
	// Unset are the case's variables that the caller did not have.
	Unset []string `json:"unset,omitempty"`
	// Lingering is set if it left processes in the background.
	Lingering bool `json:"lingering,omitempty"`
	// Exceeded is the limit for which a sealed step was stopped, such as "512 processes". It ends as by a timeout.
	Exceeded string `json:"exceeded,omitempty"`

	// Trace is "" for a step that an earlier release observed. TraceNote says why it is not TraceProcesses.
	Trace     contract.Trace `json:"trace,omitempty"`
	TraceNote string         `json:"trace_note,omitempty"`
	// Ran has what ran, parents before their children. Log.Steps and Log.Run fill it in for every step,
	// from the best that there is: the trace, the interpreters' reports, or the command line.
	Ran []Process `json:"ran,omitempty"`
	// Omitted counts the processes that Ran leaves out.
	Omitted int `json:"omitted,omitempty"`

	// ReportOffset is how many bytes of the hooks' reports Ran accounts for. A process in the background may add more.
	ReportOffset int64 `json:"report_offset,omitempty"`
}

// Line returns the step as a shell line: LINE for "sh -c LINE", and otherwise the quoted command.
func (s Step) Line() string {
	if at := shell.InlineScript(s.Argv); at > 0 && at == len(s.Argv)-1 && shell.IsShell(s.Argv[0]) {
		return s.Argv[at]
	}
	return s.Command
}

// End returns when the step ended, or when it started if its end was not seen.
func (s Step) End() time.Time {
	if !s.Finished.IsZero() {
		return s.Finished
	}
	return s.Started.Add(time.Duration(s.DurationMS) * time.Millisecond)
}

// Output returns all that the step printed.
func (s Step) Output() string { return s.Stdout + "\n" + s.Stderr }

// TimedOut reports whether the step ran out of time. The timeout command has the same status for that.
func (s Step) TimedOut() bool { return s.ExitCode == proc.ExitTimeout }

// Stopped reports whether someone ended the step, or stopped reading from it,
// so that its status says nothing about the command.
func (s Step) Stopped() bool { return Ended(s.ExitCode) || s.ExitCode == ExitBrokenPipe }

// Ended reports whether an exit code is that of a step that did not end by itself, as a server does not.
func Ended(exitCode int) bool { return exitCode == ExitUnfinished || exitCode == exitTerminated }
