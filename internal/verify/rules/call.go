package rules

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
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

var fatalSignals = []syscall.Signal{
	syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGSYS, syscall.SIGTRAP,
}

// stopSignals are those of a closed pipe, a timeout and the agent's own kill.
var stopSignals = []syscall.Signal{syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGKILL, syscall.SIGINT, syscall.SIGHUP}

func endingOf(p *observe.Process) ending {
	// A shell gives the signal that ended its last command as its own status.
	signal := syscall.Signal(cmp.Or(p.Signal, p.ExitCode-128))
	language := languages.All.Named(p.Language)
	cannotRun := p.ExitCode == proc.ExitCannotRun || p.ExitCode == proc.ExitNotFound
	switch {
	case p.Crash != nil && p.Crash.Reason == lang.Interrupted, slices.Contains(stopSignals, signal):
		return unseen
	case p.Crash != nil, slices.Contains(fatalSignals, signal), cannotRun && language != nil && language.Shell:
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

// call is a process that ran the skill's own code: a published script, or code from a block of a document.
type call struct {
	*observe.Process
	step *step
	// index is the process's in its step.
	index int
	// script is the published file, or else the document that the code stands in.
	script string
	// block is where that code begins; it is zero for a script.
	block  skill.Place
	ending ending
	// top is the outermost call above this one, which the agent made; or this call itself.
	top *call
}

func (c *call) language() *lang.Language { return languages.All.Named(c.Language) }

// order compares two calls by when they started.
func order(a, b *call) int {
	return cmp.Or(cmp.Compare(a.step.index, b.step.index), cmp.Compare(a.index, b.index))
}

// step is an observed step, with the calls of the skill's code in it.
type step struct {
	*observe.Step
	index int
	calls []*call
	// within has, for each process, the innermost call that it is or that it runs below; or nil.
	within []*call
	// handOff is set if it is the skill stopping for its agent.
	handOff bool
}

func (s *Skill) readStep(observed *observe.Step, index int) *step {
	st := &step{Step: observed, index: index, within: make([]*call, len(observed.Ran))}
	for i := range observed.Ran {
		p := &observed.Ran[i]
		var above *call
		if p.Parent >= 0 {
			above = st.within[p.Parent]
		}
		st.within[i] = above
		c := s.callOf(p)
		if c == nil {
			continue
		}
		c.step = st
		c.index = i
		c.top = c
		if above != nil {
			c.top = above.top
		}
		st.within[i] = c
		st.calls = append(st.calls, c)
	}
	return st
}

// callOf returns nil for a process that ran none of the skill's code.
func (s *Skill) callOf(p *observe.Process) *call {
	if p.Fork {
		return nil
	}
	if script := s.Published(p.Script); script != "" {
		return &call{Process: p, script: script, ending: endingOf(p)}
	}
	if block, ok := s.blockOf(p); ok {
		return &call{Process: p, script: block.File, block: block, ending: endingOf(p)}
	}
	return nil
}

// below yields the processes that a call started, directly or not.
func (c *call) below() iter.Seq[*observe.Process] {
	return func(yield func(*observe.Process) bool) {
		descends := map[int]bool{c.index: true}
		for i := c.index + 1; i < len(c.step.Ran); i++ {
			descends[i] = descends[c.step.Ran[i].Parent]
			if descends[i] && !yield(&c.step.Ran[i]) {
				return
			}
		}
	}
}

// commandOf returns a process as the command that started it.
func commandOf(p *observe.Process) shell.Command {
	return shell.Command{Args: append([]string{p.Program}, p.Args...)}
}

// installOf returns what a process installs, if it is an installer.
func installOf(p *observe.Process) (shell.Command, lang.InstallCommand, bool) {
	// An installer is often a script, so the program that ran is its interpreter.
	asCalled := shell.Command{Args: append([]string{p.Name}, p.ScriptArgs...)}
	for _, c := range []shell.Command{commandOf(p), asCalled} {
		if install, ok := languages.All.Install(c); ok && !p.Fork {
			return c, install, true
		}
	}
	return shell.Command{}, lang.InstallCommand{}, false
}

// isProbe reports whether arguments only ask a program about itself.
func isProbe(args []string) bool {
	return slices.ContainsFunc(args, lang.OneOf("--help", "-h", "help", "--version", "-version"))
}

func (st *step) isProbe() bool {
	return slices.ContainsFunc(shell.Commands(st.Argv), func(c shell.Command) bool { return isProbe(c.Args) })
}

// isHandOff reports whether a step is a skill stopping for its agent: a plain
// exit 2, with a brief that says how to resume or with a resume to follow.
func (st *step) isHandOff(lastResume int) bool {
	brokeDown := slices.ContainsFunc(st.Ran, func(p observe.Process) bool { return endingOf(&p) > exited })
	exitsWith2 := slices.ContainsFunc(st.calls, func(c *call) bool { return c.ExitCode == contract.ExitToAgent })
	if brokeDown || st.ExitCode != contract.ExitToAgent && !exitsWith2 {
		return false
	}
	return lastResume > st.index || hasResumeKey(st.Stdout)
}

func (st *step) resumes() bool {
	return slices.ContainsFunc(shell.Commands(st.Argv), func(c shell.Command) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			option, _, _ := strings.Cut(arg, "=")
			return option == "--resume"
		})
	})
}

func (s *Skill) readSteps(observed []observe.Step) []*step {
	steps := make([]*step, len(observed))
	lastResume := -1
	for i := range observed {
		steps[i] = s.readStep(&observed[i], i)
		if steps[i].resumes() {
			lastResume = i
		}
	}
	for _, st := range steps {
		st.handOff = st.isHandOff(lastResume)
	}
	return steps
}
