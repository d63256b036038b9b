package rules

import (
	"cmp"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/envelope"
	"skill-publish-verify/internal/verify/observe"
)

// Summary is what a recording keeps of how a step went.
type Summary struct {
	// RanSkill is set if the step ran the skill's own code, or tried to run a script in its folder.
	RanSkill bool
	// Crashed is set if that code crashed, or was not there.
	Crashed bool
	// Failed is set if it failed in any way, whatever the step's own status.
	Failed bool
	// Seen is set if the end of all that code was observed, so that Failed can be trusted either way.
	Seen bool
	// NotOK is set if the step's last envelope says so.
	NotOK   bool
	HandOff bool
}

// Summarize returns a Summary of each step of a run.
func (s *Skill) Summarize(observed []observe.Step) []Summary {
	summaries := make([]Summary, len(observed))
	for i, st := range s.readSteps(observed) {
		summary := Summary{RanSkill: len(st.calls) > 0, HandOff: st.handOff, NotOK: saysNotOK(st.Stdout)}
		summary.Seen = summary.RanSkill
		for _, c := range st.calls {
			summary.Seen = summary.Seen && c.ending != unseen
			summary.Crashed = summary.Crashed || c.ending == crashed
			summary.Failed = summary.Failed || c.ending.failed() && !st.handOff
		}
		for _, p := range st.Ran {
			inSkill := s.Named(p.Script, "") != "" || s.crashPlace(p.Crash).File != ""
			summary.RanSkill = summary.RanSkill || inSkill || s.loadsOwnCode(p)
			isAbsent := p.Script != "" && s.Published(p.Script) == "" && endingOf(&p).failed()
			summary.Crashed = summary.Crashed || inSkill && (isAbsent || endingOf(&p) == crashed)
		}
		summary.Failed = summary.Failed || summary.Crashed
		summaries[i] = summary
	}
	return summaries
}

func (s *Skill) loadsOwnCode(p observe.Process) bool {
	return slices.ContainsFunc(p.Loads, func(load lang.Load) bool { return s.Published(load.File) != "" })
}

func saysNotOK(stdout string) bool {
	envelopes := envelope.Find(stdout)
	if len(envelopes) == 0 {
		return false
	}
	ok := envelope.OK(envelopes[len(envelopes)-1])
	return ok != nil && !*ok
}

// crashPlace returns the innermost place of a crash that is in no library, if it is in a published file.
// Where the agent's own code is further in, that is to blame, and the place is zero.
func (s *Skill) crashPlace(crash *lang.Crash) skill.Place {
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
			Program:  p.Program,
			Args:     p.Args,
			ExitCode: p.ExitCode,
			Script:   s.Published(p.Script),
			Parent:   p.Parent,
		}
		if endingOf(&p) == crashed {
			at := s.crashPlace(p.Crash)
			code := excerpt.Clip(strings.TrimSpace(s.Line(at)), maxQuote)
			process.Crash = &contract.Crash{Message: crashMessage(&p), File: at.File, Line: at.Line, Code: code}
		}
		shown.Processes = append(shown.Processes, process)
	}
	return shown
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
