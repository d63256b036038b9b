package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
)

// Short returns a step's command as a subject.
func Short(st observe.Step, jobDir string) string { return shorten(st.Line(), jobDir, maxSubject) }

// LastWords returns what best says why a step failed: its last crash, or else a line of its output.
func (s *Skill) LastWords(st observe.Step) string {
	for _, p := range slices.Backward(st.Ran) {
		if p.Crash != nil {
			return s.short(p.Crash.Message, maxQuote)
		}
	}
	return s.short(lastComplaint(st), maxQuote)
}

// Lengths in characters.
const (
	maxSubject = 120
	maxQuote   = 200
)

// Show returns a step as the facts list it.
func (s *Skill) Show(st observe.Step) contract.ObservedStep {
	shown := st.ObservedStep
	if st.Trace == "" {
		return shown
	}
	shown.ProcessTree = &contract.ProcessTree{ProcessesOmitted: st.Omitted}
	for _, p := range st.Ran {
		process := contract.Process{
			Program:  shownProgram(&p),
			Args:     shownArgs(p.Args),
			ExitCode: p.ExitCode,
			Script:   s.Published(p.Script),
			Parent:   p.Parent,
		}
		if endingOf(&p) == crashed {
			at := s.CrashPlace(p.Crash)
			code := excerpt.Clip(strings.TrimSpace(s.Line(at)), maxQuote)
			process.Crash = &contract.Crash{Message: crashMessage(&p), File: at.File, Line: at.Line, Code: code}
		}
		shown.Processes = append(shown.Processes, process)
	}
	return shown
}

// shownArgs bounds the arguments of one process.
func shownArgs(args []string) (shown []string) {
	const maxArgs, maxArg = 100, 1000
	for _, arg := range args[:min(len(args), maxArgs)] {
		shown = append(shown, excerpt.Clip(arg, maxArg))
	}
	if len(args) > maxArgs {
		shown = append(shown, "…")
	}
	return shown
}

// shownProgram returns the name that a program was called by, such as python3, where its file has another.
func shownProgram(p *observe.Process) string {
	if p.Name == "" || path.Base(p.Script) == p.Name {
		return path.Base(p.Program)
	}
	return p.Name
}

func crashMessage(p *observe.Process) string {
	switch {
	case p.Crash != nil:
		return p.Crash.Message
	case p.ExitCode == proc.ExitNotFound:
		return "a command was not found"
	case p.ExitCode == proc.ExitCannotRun:
		return "a command could not be run"
	}
	return "signal: " + syscall.Signal(cmp.Or(p.Signal, p.ExitCode-128)).String()
}
