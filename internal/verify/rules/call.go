package rules

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/smoke"
)

// call is a process that ran the skill's own code: a published script, code from a block
// of a document, or a published module that the agent's own code imported.
type call struct {
	*observe.Process
	step *step
	// index is the process's in its step.
	index int
	// script is the published file, or else the document that the code stands in.
	script string
	// block is where that code begins; it is zero for a script.
	block skill.Place
	// verbatim is set if the agent changed nothing in that block.
	verbatim bool
	// imported is set if the process ran the agent's code, which loaded script.
	imported bool
	ending   ending
	// crashed is the process whose crash it was: its own, or that of code inside a shell script.
	crashed *observe.Process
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
	// findings are those of its failures, once judged is set.
	findings []contract.Finding
	judged   bool

	// planned is set if the documents gave the step. The rest says how it was judged then.
	planned     *smoke.Step
	stop        stop
	failedSetUp bool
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
		c.crashed = p
		if above != nil && !above.imported {
			c.top = above.top
		}
		st.within[i] = c
		st.calls = append(st.calls, c)
	}
	for i := range st.Ran {
		if c := st.within[i]; c != nil && c.ending != crashed && s.holdsCrash(c, &st.Ran[i]) {
			c.ending = crashed
			c.crashed = &st.Ran[i]
		}
	}
	return st
}

// callOf returns nil for a process that ran none of the skill's code.
func (s *Skill) callOf(p *observe.Process) *call {
	if p.Fork || onlyChecksSyntax(p) || stoppedInLauncher(p) {
		return nil
	}
	if script := s.Published(p.Script); script != "" {
		return &call{Process: p, script: script, ending: endingOf(p)}
	}
	if script := s.ByHash[p.ScriptHash]; script != "" && !missesItsFolder(p.Crash) {
		return &call{Process: p, script: script, ending: endingOf(p)}
	}
	if block, verbatim := s.blockOf(p); block.File != "" {
		return &call{Process: p, script: block.File, block: block, verbatim: verbatim, ending: endingOf(p)}
	}
	if p.Script != "" && path.Base(p.Script) == p.Name {
		if script := s.fileOfCommand(p.Name); script != "" {
			return &call{Process: p, script: script, ending: endingOf(p)}
		}
	}
	if module := s.moduleUsedBy(p); module != "" {
		return &call{Process: p, script: module, imported: true, ending: endingOf(p)}
	}
	return nil
}

// missesItsFolder reports whether a copy of a script may have crashed only because it is not in its own folder.
func missesItsFolder(crash *lang.Crash) bool {
	return crash != nil && (crash.Reason == lang.NoFile || crash.Reason == lang.NoModule)
}

// moduleUsedBy returns the published file that a process died in, or else the first that it loaded; or "".
func (s *Skill) moduleUsedBy(p *observe.Process) string {
	if at := s.CrashPlace(p.Crash); at.File != "" && p.Reported {
		return at.File
	}
	for _, load := range p.Loads {
		if name := s.Published(load.File); name != "" {
			return name
		}
	}
	return ""
}

// holdsCrash reports whether a process was a part of a shell script, and crashed:
// code that stands in the script, or a command that the shell could not run.
func (s *Skill) holdsCrash(c *call, p *observe.Process) bool {
	if l := c.language(); l == nil || !l.Shell || p.Parent < 0 || &c.step.Ran[p.Parent] != c.Process {
		return false
	}
	if p.Fork {
		return p.ExitCode == proc.ExitCannotRun && s.couldNotRunOwnFile(c, p)
	}
	isInline := p.Script == "" && p.Language != "" && p.Language != c.Language
	if !isInline || p.Crash == nil || endingOf(p) != crashed || s.Programs.Use(c.script, p.Name).Optional {
		return false
	}
	// A script that only tries an import goes on, and one that tries anything else discards the error.
	if p.Crash.Reason == lang.NoModule && c.ExitCode != p.ExitCode {
		return false
	}
	return !strings.Contains(s.text(c.script), "2>") || strings.Contains(c.step.Output(), p.Crash.Message)
}

// couldNotRunOwnFile reports whether the command that a shell could not run was a published file.
// If the shell's message was discarded, the script must name one that is not executable.
func (s *Skill) couldNotRunOwnFile(c *call, fork *observe.Process) bool {
	if fork.Crash != nil {
		return s.Published(s.path(fork.Crash.Subject, fork.Dir)) != ""
	}
	text := s.text(c.script)
	return slices.ContainsFunc(s.Scripts, func(other *lang.Script) bool {
		return other.Name != c.script && !s.IsExecutable(other.Name) && hasWord(text, path.Base(other.Name))
	})
}

// placeOf returns where the skill has the code of a frame of a call. It is zero if that code is not the skill's.
func (s *Skill) placeOf(c *call, frame lang.Frame) skill.Place {
	if name := s.Published(frame.File); name != "" {
		return skill.Place{File: name, Line: frame.Line}
	}
	if frame.File == "" || frame.File == c.Script {
		return c.block
	}
	return skill.Place{}
}

// mayHaveCrashed reports whether nothing saw a shell script end, and its shell complained of it.
func (c *call) mayHaveCrashed() bool {
	return c.ending == unseen && c.Inferred && hasShellError(c.step.Output(), c.script)
}

// isScript reports whether it ran the skill's code as a user is meant to, and not through the agent's own.
func (c *call) isScript() bool { return c == c.top && !c.imported }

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

func (st *step) hasProbe() bool {
	return slices.ContainsFunc(shell.Commands(st.Argv), func(c shell.Command) bool { return isProbe(c.Args) })
}

func (s *Skill) readSteps(observed []observe.Step) []*step {
	steps := make([]*step, len(observed))
	for i := range observed {
		steps[i] = s.readStep(&observed[i], i)
	}
	markHandOffs(steps)
	return steps
}
