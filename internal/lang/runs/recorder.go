package runs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// maxDepth bounds the shell lines within shell lines, and the wrappers, that are followed.
const maxDepth = 16

// Recorder gathers the Programs of one file. Its zero value is ready for use.
type Recorder struct {
	found Programs
	// uses has the places where each of the file's functions is called.
	uses   map[string][]use
	relays []relay
	depth  int
}

// Command records a program that is started with these words.
func (r *Recorder) Command(args []string, at Context) {
	if len(args) == 0 || r.depth >= maxDepth {
		return
	}
	r.depth++
	defer func() { r.depth-- }()

	if args[0] == Parameter || slices.Equal(args, []string{"which", Parameter}) {
		r.relays = append(r.relays, relay{args: args, at: at})
	}
	name := path.Base(args[0])
	if slices.Contains([]string{"which", "where", "whereis"}, name) {
		r.lookForEach(args[1:])
		return
	}
	r.found.Calls = append(r.found.Calls, Call{Args: args, Context: at})
	if shell.IsShell(name) {
		if script := shell.InlineScript(args); script > 0 {
			r.Line(args[script], at)
		}
	}
	r.Command(shell.Wrapped(name, args[1:]), at)
}

// LookFor records a test of whether a program is there.
func (r *Recorder) LookFor(word string) {
	if name := nameIn(word); name != "" {
		r.found.LookedFor = append(r.found.LookedFor, name)
	} else if strings.Contains(word, "$") {
		r.found.LooksByVariable = true
	}
}

func (r *Recorder) lookForEach(args []string) {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			r.LookFor(arg)
		}
	}
}

// Name records a word that the file passes around, and which may be a program's name.
func (r *Recorder) Name(word string) {
	if name := nameIn(word); name != "" {
		r.found.Names = append(r.found.Names, name)
	}
}

// ChangePath records that the file changes where programs are looked for.
func (r *Recorder) ChangePath() { r.found.ChangesPath = true }

// Programs returns all that was recorded.
func (r *Recorder) Programs() Programs {
	r.followRelays()
	r.found.Functions = sortedSet(r.found.Functions)
	var calls []Call
	guards := map[string]Context{}
	for _, call := range r.found.Calls {
		call.Context = r.withCallers(call.Context, guards)
		if call.Handled && isProbe(call.Args) {
			r.LookFor(call.Args[0])
		}
		if _, isFunction := slices.BinarySearch(r.found.Functions, call.Args[0]); !isFunction {
			calls = append(calls, call)
		}
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(a.Line, b.Line) })
	r.found.Calls = calls
	r.found.LookedFor = sortedSet(r.found.LookedFor)
	r.found.Names = sortedSet(r.found.Names)
	r.found.Tried = sortedSet(r.found.Tried)
	return r.found
}

// isProbe reports whether a command only asks a program to show that it is there.
func isProbe(args []string) bool {
	probes := []string{"--version", "-version", "version", "-v", "-V", "-ver", "--help", "-help", "-h"}
	return len(args) == 2 && slices.Contains(probes, args[1])
}

func sortedSet(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
