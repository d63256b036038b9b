package programs

import (
	"maps"
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/sys/shell"
)

// Use is how a published file uses a program.
type Use struct {
	// Line is that of the first call that it cannot do without, or else of the first; 0 if reading shows none.
	Line int
	// LookedFor is set if the file tests for the program first, and Optional if it carries on when a call fails.
	LookedFor bool
	Optional  bool
}

// Use returns what reading a published file, and those that run along with it, shows of its use of a program.
func (p *Programs) Use(file, name string) Use {
	use := Use{LookedFor: p.looksFor(file, name)}
	calls := p.callsOf(file, name)
	if at := slices.IndexFunc(calls, isNeeded); at >= 0 {
		use.Line = calls[at].Line
		return use
	}
	if len(calls) > 0 {
		use.Line = calls[0].Line
	} else { // a trace knows the script that was started, and not which of its files made the call
		for loaded := range p.files().reach([]string{file}, false) {
			calls = append(calls, p.callsOf(loaded, name)...)
		}
	}
	use.Optional = len(calls) > 0 && !slices.ContainsFunc(calls, isNeeded)
	return use
}

func isNeeded(call runs.Call) bool { return !call.Optional }

func (p *Programs) callsOf(file, name string) []runs.Call {
	var calls []runs.Call
	for _, call := range p.files().programs(file).Calls {
		if call.Program() == name {
			calls = append(calls, call)
		}
	}
	return calls
}

// looksFor also counts a test for a program that the one named comes with, as ffprobe does with ffmpeg.
func (p *Programs) looksFor(file, name string) bool {
	g := p.files()
	byVariable := g.anyInGroup(file, func(read runs.Programs) bool { return read.LooksByVariable })
	names := lang.ProgramNames(name)
	return g.anyInGroup(file, func(read runs.Programs) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return hasSorted(read.LookedFor, name) || byVariable && hasSorted(read.Names, name)
		})
	})
}

func hasSorted(words []string, word string) bool {
	_, found := slices.BinarySearch(words, word)
	return found
}

// LookedFor returns the programs that a published file, or what it loads, tests for. They are sorted.
func (p *Programs) LookedFor(file string) []string {
	g := p.files()
	found := map[string]bool{}
	called := map[string]bool{}
	var names []string
	byVariable := false
	for loaded := range g.reach([]string{file}, false) {
		read := g.programs(loaded)
		for _, name := range read.LookedFor {
			found[name] = true
		}
		for _, call := range read.Calls {
			called[call.Program()] = true
		}
		names = append(names, read.Names...)
		byVariable = byVariable || read.LooksByVariable
	}
	for _, name := range names {
		// Most of the words that a file passes around are no programs.
		if byVariable && (called[name] || lang.IsKnownProgram(name) && !everydayWords()[name]) {
			found[name] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// scriptOf returns the path, as written, of the script that a call runs; or "".
func scriptOf(call runs.Call) string {
	invocation, ok := languages.All.Invocation(shell.Command{Args: call.Args})
	if !ok {
		return ""
	}
	return invocation.Script
}
