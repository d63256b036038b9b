package rules

import (
	"cmp"
	"slices"
	"syscall"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
)

// ending says how a process ended. It is the one answer to "did it fail?".
type ending int

const (
	// unseen: its end was not observed, or someone stopped it.
	unseen ending = iota
	succeeded
	// exited: with a status other than 0, by its own choice.
	exited
	// refused: its parser did not take its arguments.
	refused
	// crashed: an uncaught exception, an error of syntax or expansion, a fatal signal, or 126 or 127 in a script.
	crashed
)

func (e ending) failed() bool { return e >= exited }

// Failed reports whether a process ended badly, and not because someone stopped it.
func Failed(p *observe.Process) bool { return endingOf(p).failed() }

var fatalSignals = []syscall.Signal{
	syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGSYS, syscall.SIGTRAP,
}

// stopSignals are those of a closed pipe, a timeout and the agent's own kill.
var stopSignals = []syscall.Signal{syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGKILL, syscall.SIGINT, syscall.SIGHUP}

func endingOf(p *observe.Process) ending {
	// A shell gives the signal that ended its last command as its own status.
	signal := syscall.Signal(cmp.Or(p.Signal, p.ExitCode-128))
	language := languages.All.Named(p.Language)
	isScriptsOwn := proc.CouldNotRun(p.ExitCode) && language != nil && language.Shell
	switch {
	case p.Crash != nil && p.Crash.Reason == lang.Interrupted, slices.Contains(stopSignals, signal):
		return unseen
	case p.Crash != nil, slices.Contains(fatalSignals, signal), isScriptsOwn:
		return crashed
	case p.Refusal != "" && p.ExitCode != 0:
		return refused
	case p.ExitCode == 0, p.ExitCode == observe.ExitUnfinished && p.Reported:
		return succeeded
	case p.ExitCode == observe.ExitUnfinished:
		return unseen
	}
	return exited
}

// CrashPlace returns the innermost place of a crash that is in no library, if it is in a published file.
// Where the agent's own code is further in, that is to blame, and the place is zero.
func (s *Skill) CrashPlace(crash *lang.Crash) skill.Place {
	frame, _ := innermost(crash)
	if name := s.Published(frame.File); name != "" {
		return skill.Place{File: name, Line: frame.Line}
	}
	return skill.Place{}
}

func innermost(crash *lang.Crash) (lang.Frame, bool) {
	if crash != nil {
		for _, frame := range slices.Backward(crash.Frames) {
			if !frame.Library {
				return frame, true
			}
		}
	}
	return lang.Frame{}, false
}
