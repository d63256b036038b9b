package rules

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// inquiry is a run with its steps read, and with the answers that several rules share.
type inquiry struct {
	*Run
	// steps has those that bypassed exec, whose times are not known, and then the observed ones.
	steps []*step
	calls []*call
	// successes has the calls that did their work, by script and subcommand.
	successes map[task][]*call
	// allSuccesses has the same calls, in order.
	allSuccesses []*call
	// workedWith has the arguments of those calls.
	workedWith map[argument]bool
	// handedOver says of a file's name whether the agent gave it to a script. It is filled as it is asked.
	handedOver map[string]bool
	// lastSuccess has the index of the last step in which each command line ended well.
	lastSuccess map[string]int
	// agentInstalls are the installs that the agent made, and no script of the skill.
	agentInstalls []install
	forms         map[string]*callForms
	// These take time, and most runs need them once or never.
	explainedExits  func() map[int]bool
	repairs         func() []Change
	mendedFiles     func() map[string]bool
	fileNamesInCode func() map[string]bool
	wanted          func() map[string]bool
	started         func() []started
	timeline        func() timeline
}

// task is a script with one of its documented subcommands, or with none.
type task struct {
	script     string
	subcommand string
	imported   bool
}

// argument is a word that a task was called with.
type argument struct {
	task task
	word string
}

// install is a process that installed packages.
type install struct {
	lang.InstallCommand
	step    *step
	index   int
	command shell.Command
	ending  ending
}

// packages returns the words of the command that name packages.
func (i install) packages() (words []string) {
	for _, at := range i.Packages {
		words = append(words, i.command.Args[at])
	}
	return words
}

func newInquiry(run *Run) *inquiry {
	in := &inquiry{
		Run:         run,
		steps:       run.Skill.readSteps(slices.Concat(run.Bypassed, run.Steps)),
		successes:   map[task][]*call{},
		workedWith:  map[argument]bool{},
		handedOver:  map[string]bool{},
		lastSuccess: map[string]int{},
		forms:       map[string]*callForms{},
	}
	in.wanted = sync.OnceValue(in.findWanted)
	in.fileNamesInCode = sync.OnceValue(in.findFileNames)
	in.explainedExits = sync.OnceValue(func() map[int]bool { return explainedExits(run.Skill.Documents()) })
	in.mendedFiles = sync.OnceValue(in.findMended)
	in.repairs = sync.OnceValue(in.findRepairs)
	in.timeline = sync.OnceValue(func() timeline { return newTimeline(in.steps) })
	in.started = sync.OnceValue(in.startedBySkill)
	in.linkPlan()
	for _, st := range in.steps {
		in.calls = append(in.calls, st.calls...)
		if st.ExitCode == 0 {
			in.lastSuccess[run.Skill.commandKey(st.Argv)] = st.index
		}
		for i := range st.Ran {
			if command, what, ok := installOf(&st.Ran[i]); ok && st.within[i] == nil {
				in.agentInstalls = append(in.agentInstalls, install{what, st, i, command, endingOf(&st.Ran[i])})
			}
		}
	}
	for _, c := range in.calls {
		if in.worked(c) && !isProbe(c.ScriptArgs) {
			in.addSuccess(c)
		}
	}
	return in
}

func (in *inquiry) addSuccess(c *call) {
	t := in.taskOf(c)
	in.successes[t] = append(in.successes[t], c)
	in.allSuccesses = append(in.allSuccesses, c)
	for _, word := range c.top.ScriptArgs {
		in.workedWith[argument{t, word}] = true
	}
}

// worked reports whether a call did what it is meant to do, which may be to exit with another status than 0.
func (in *inquiry) worked(c *call) bool {
	if c.step.planned != nil && in.refusalOf(c) != "" {
		return false
	}
	if c.ending == exited {
		if c.step.handOff && c.ExitCode == contract.ExitToAgent {
			return true
		}
		return in.explainedExits()[c.ExitCode] || in.explainedExits()[anyFailure]
	}
	return c.ending == succeeded
}

func (in *inquiry) taskOf(c *call) task {
	if c.block.File != "" {
		return task{script: c.script, subcommand: strconv.Itoa(c.block.Line)}
	}
	if c.imported {
		return task{script: c.script, imported: true}
	}
	return task{script: c.script, subcommand: in.formsOf(c.script).subcommands(c.ScriptArgs)}
}

// nextSuccess returns the first later call of the same script and subcommand that worked, or nil.
func (in *inquiry) nextSuccess(c *call) *call {
	successes := in.successes[in.taskOf(c)]
	at, _ := slices.BinarySearchFunc(successes, c, order)
	if at == len(successes) {
		return nil
	}
	return successes[at]
}

// everWorked reports whether any call of a script worked.
func (in *inquiry) everWorked(script string) bool {
	for t := range in.successes {
		if t.script == script && !t.imported {
			return true
		}
	}
	return false
}

// stuck reports whether the request went unmet.
func (in *inquiry) stuck() bool { return in.Record.Outcome != contract.OutcomeDone || in.diverged() }

func (in *inquiry) diverged() bool {
	return slices.ContainsFunc(in.Replayed, func(f contract.Finding) bool {
		return f.Kind == finding.ReplayDiverged.Name
	})
}

// doubt returns why the run shows too little for a pass, or "".
func (in *inquiry) doubt() string {
	if in.Plan != nil {
		return in.plannedDoubt()
	}
	triedInVain := slices.ContainsFunc(in.calls, func(c *call) bool {
		failed := !in.worked(c) && (c.ending.failed() || c.step.TimedOut())
		return c == c.top && failed && c.block.File == "" && !skill.IsSample(c.script) && !in.Skill.crashedInAgentsCode(c)
	})
	if triedInVain && !in.anyScriptWorked() {
		return "the skill's scripts were tried, and every try failed"
	}
	if !in.anyScriptWorked() && slices.ContainsFunc(in.calls, (*call).mayHaveCrashed) {
		return "a shell script seems to have failed, but its status was hidden and there is no trace of processes"
	}
	if !in.hasAnythingToShow() {
		return "the run left no artifact, no answer and no step that succeeded"
	}
	return ""
}

// anyScriptWorked also counts a module that the agent imported, if it ran no script.
func (in *inquiry) anyScriptWorked() bool {
	ranScripts := slices.ContainsFunc(in.calls, (*call).isScript)
	return slices.ContainsFunc(in.calls, func(c *call) bool {
		// A server that ran until it was stopped has worked, as far as anyone can tell.
		served := c.ending == unseen && !c.Inferred && !c.step.TimedOut()
		// With no trace, a shell script behind a pipe has no status of its own.
		isUntold := c.ending == unseen && c.Inferred && c.step.ExitCode == 0 && !c.mayHaveCrashed()
		counts := c.isScript() && !isProbe(c.ScriptArgs) || c.imported && !ranScripts
		return counts && (in.worked(c) || served || isUntold)
	})
}

func (in *inquiry) hasArtifacts() bool {
	return slices.ContainsFunc(in.Artifacts, func(a Artifact) bool { return !a.EmptyFolder })
}

func (in *inquiry) hasAnythingToShow() bool {
	if in.hasArtifacts() || strings.TrimSpace(in.Record.Answer) != "" {
		return true
	}
	if len(in.Steps) > 0 {
		return slices.ContainsFunc(in.Steps, func(st observe.Step) bool { return st.ExitCode == 0 })
	}
	return slices.ContainsFunc(in.Record.Steps, func(st contract.Step) bool {
		return st.ExitCode == nil || *st.ExitCode == 0
	})
}
