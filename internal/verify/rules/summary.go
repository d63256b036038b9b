package rules

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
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

	// Refused is set if that code did not take its arguments, or was not there. LacksArgument says that it wanted more.
	Refused, LacksArgument bool
	// Statuses are the exit codes of the scripts that the step called, if they were all Seen.
	Statuses []int
	// Words are the names of those scripts, and their flags and subcommands.
	Words []string
	// PrintsResult is set if the step's output is the skill's work: not its help, its text or an installer's log.
	PrintsResult bool
	// OnlyMoves is set if the step did nothing to files but move or copy them.
	OnlyMoves bool
}

// Summarize returns a Summary of each step of a run.
func (s *Skill) Summarize(observed []observe.Step) []Summary {
	summaries := make([]Summary, len(observed))
	for i, st := range s.readSteps(observed) {
		summary := Summary{RanSkill: len(st.calls) > 0, HandOff: st.handOff, NotOK: saysNotOK(st.Stdout)}
		summary.Seen = summary.RanSkill
		for _, c := range st.calls {
			if s.crashedInAgentsCode(c) {
				continue
			}
			summary.Seen = summary.Seen && c.ending != unseen
			summary.Crashed = summary.Crashed || c.ending == crashed
			summary.Failed = summary.Failed || c.ending.failed() && !st.handOff
			if c == c.top {
				summary.addCall(c)
			}
		}
		if !summary.Seen {
			summary.Statuses = nil
		}
		for _, p := range st.Ran {
			if s.Named(p.Script, "") != "" && s.Published(p.Script) == "" {
				summary.RanSkill = true
				summary.Crashed = summary.Crashed || endingOf(&p).failed()
				summary.Refused = summary.Refused || endingOf(&p).failed() && !disk.Exists(p.Script)
			}
		}
		summary.Failed = summary.Failed || summary.Crashed
		summary.PrintsResult = summary.RanSkill && !summary.Crashed && !summary.Refused && s.printsOnlyResults(st)
		summary.OnlyMoves = !slices.ContainsFunc(st.Ran, func(p observe.Process) bool { return !movesFiles(p.Name) })
		summaries[i] = summary
	}
	return summaries
}

var movesFiles = lang.OneOf("sh", "bash", "cp", "mv", "mkdir", "ls", "rm", "rmdir")

func (summary *Summary) addCall(c *call) {
	summary.Statuses = append(summary.Statuses, max(c.ExitCode, 0)) // an interpreter may report success and no status
	if c.block.File == "" && !c.imported {
		f := formOf(c.ScriptArgs)
		keywords := slices.DeleteFunc(f.values, func(word string) bool { return !isKeyword(word) })
		for _, word := range slices.Concat([]string{c.script, path.Base(c.script)}, f.flags, keywords) {
			if !slices.Contains(summary.Words, word) {
				summary.Words = append(summary.Words, word)
			}
		}
	}
	refusal := c.Refusal
	if c.ending == exited {
		refusal = refusalLine().FindString(c.step.Output())
	}
	if refusal != "" && (c.ending == refused || c.ending == exited) {
		summary.Refused = true
		summary.LacksArgument = summary.LacksArgument || c.ending == exited || lacksWord().MatchString(refusal)
	}
}

func (s *Skill) printsOnlyResults(st *step) bool {
	for i := range st.Ran {
		p := &st.Ran[i]
		c := st.within[i]
		if _, _, installs := installOf(p); installs {
			return false
		}
		if c != nil && c == c.top && c.index == i && (isProbe(p.ScriptArgs) || printedOnlyUsage(c)) {
			return false
		}
		isOwnFile := func(arg string) bool {
			return s.Has(s.Named(arg, p.Dir)) && strings.Contains(arg, "/") || arg == s.Main
		}
		if c == nil && showsFiles(p.Name) && slices.ContainsFunc(p.Args, isOwnFile) {
			return false
		}
	}
	return true
}

var showsFiles = lang.OneOf("cat", "head", "tail", "sed", "grep", "rg", "awk", "wc", "ls", "find", "tree")

func printedOnlyUsage(c *call) bool {
	return len(c.ScriptArgs) == 0 && usageLine().MatchString(c.step.Output())
}

func saysNotOK(stdout string) bool {
	envelopes := envelope.Find(stdout)
	if len(envelopes) == 0 {
		return false
	}
	ok := envelope.OK(envelopes[len(envelopes)-1])
	return ok != nil && !*ok
}
