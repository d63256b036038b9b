package python

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/python/outline"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Most of a script is arithmetic and printing, from which read.py learns nothing, and the interpreter's parser
// is slow. So read.py is told which statements to leave out. A new fact that it takes from inside functions
// needs its telltale here.

// isTelltale reports whether a word marks a statement as one to read.
func isTelltale(word string) bool {
	switch word {
	case "import", "def", "class", "environ", "getenv", "argv", "add_argument", "add_option",
		"REMAINDER", "BooleanOptionalAction", "parse_args", "parse_known_args", "parse_intermixed_args",
		"parse_known_intermixed_args",
		"Exception", "BaseException", "OSError", "IOError", "EnvironmentError", "FileNotFoundError":
		return true
	}
	return false
}

var (
	telltaleText = lazy.Regexp(`["'}]--|/home/|Users|sys\.path|except *:`)
	parsesNow    = lazy.Regexp(`\.parse_(?:known_)?args\(`)
	hasParser    = lazy.Regexp(`argparse|click|typer`)
)

// maxSourceBytes is MAX_BYTES in read.py.
const maxSourceBytes = 4 << 20

// idleLinesOfEach returns a line for each file.
func idleLinesOfEach(paths []string) string {
	var all strings.Builder
	for _, path := range paths {
		all.WriteString(idleLines(string(disk.Head(path, maxSourceBytes))) + "\n")
	}
	return all.String()
}

// idleLines returns the runs of lines that read.py can do without, as "4-9 12-12".
// There are none in a file that may not parse.
func idleLines(source string) string {
	file := outline.Of(source)
	if file == nil {
		return ""
	}
	s := newSkim(file)
	if hasParser().MatchString(source) {
		s.followAll(file.Words, "")
	}
	if strings.Contains(source, "argv") {
		s.keepWhole(file.Words)
	}
	s.keepWaysToImports()
	var runs []string
	for _, f := range s.functions {
		runs = append(runs, f.idleRuns()...)
	}
	return strings.Join(runs, " ")
}

// skim works out how much of each function is needed to follow a script from its top.
type skim struct {
	functions []*skimmed
	// named has those that are not methods.
	named map[string][]*skimmed
}

type skimmed struct {
	outline.Function
	// kept is how many of the first statements are read, whatever they are.
	kept int
	// followed is set once it is known whether it parses the command line.
	followed, parses bool
}

func newSkim(file *outline.File) *skim {
	s := &skim{named: map[string][]*skimmed{}}
	for _, function := range file.Functions {
		f := &skimmed{Function: function}
		s.functions = append(s.functions, f)
		if !f.IsMethod {
			s.named[f.Name] = append(s.named[f.Name], f)
		}
	}
	return s
}

// followAll follows the functions that a piece of code names, and reports whether it calls one that parses.
func (s *skim) followAll(words []string, text string) (parses bool) {
	for _, word := range words {
		for _, f := range s.named[word] {
			s.follow(f)
			parses = parses || f.parses && strings.Contains(text, word+"(")
		}
	}
	return parses
}

// follow keeps all that may run before the command line is parsed, since any of it may shape the parser.
func (s *skim) follow(f *skimmed) {
	if f.followed {
		return
	}
	f.followed = true
	for _, statement := range f.Body {
		f.kept++
		parses := s.followAll(statement.Words, statement.Text) || parsesNow().MatchString(statement.Text)
		if parses && !slices.Contains(statement.Words, "def") {
			f.parses = true
			return
		}
	}
}

// keepWhole is for the main function of a script that may read its arguments by hand.
func (s *skim) keepWhole(names []string) {
	for _, name := range names {
		for _, f := range s.named[name] {
			f.kept = len(f.Body)
		}
	}
}

// keepWaysToImports keeps all that comes before an import in a function, which tells whether every run gets there.
func (s *skim) keepWaysToImports() {
	type place struct {
		function  *skimmed
		statement int
	}
	uses := map[string][]place{}
	for _, f := range s.functions {
		for i, statement := range f.Body {
			for _, word := range statement.Words {
				if !f.IsMethod && (word == "import" || s.named[word] != nil) {
					uses[word] = append(uses[word], place{f, i})
				}
			}
		}
	}
	for queue := []string{"import"}; len(queue) > 0; queue = queue[1:] {
		for _, use := range uses[queue[0]] {
			use.function.kept = max(use.function.kept, use.statement+1)
			queue = append(queue, use.function.Name)
		}
		delete(uses, queue[0])
	}
}

func (f *skimmed) idleRuns() (runs []string) {
	isNeeded := func(s outline.Statement) bool {
		return slices.ContainsFunc(s.Words, isTelltale) || telltaleText().MatchString(s.Text)
	}
	for rest := f.Body[f.kept:]; len(rest) > 0; {
		idle := slices.IndexFunc(rest, isNeeded)
		if idle < 0 {
			idle = len(rest)
		}
		if idle > 0 {
			runs = append(runs, fmt.Sprintf("%d-%d", rest[0].First, rest[idle-1].Last))
		}
		rest = rest[min(idle+1, len(rest)):]
	}
	return runs
}
