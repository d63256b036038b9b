// Package runs records the programs that a file of code runs and looks for. Each language finds its own calls,
// and hands over their words or their line of shell, so that wrappers, tests and probes are understood only once.
package runs

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	// Unknown stands for a word, or a part of one, that only running the code would tell.
	Unknown = "${unknown}"
	// OwnInterpreter stands for the program that runs the file, as sys.executable does in Python.
	OwnInterpreter = "$PYTHON"
	// Parameter stands for the first parameter of the function that a call is in.
	Parameter = "${parameter}"
)

// Programs is what reading one file shows of other programs.
type Programs struct {
	// Calls are in the order of their lines. A wrapper such as sudo, and what it runs, are one call each.
	Calls []Call
	// LookedFor are the programs that the file tests for. They are sorted, as Names and Functions are.
	LookedFor []string
	// LooksByVariable is set if it also tests for one whose name it is given, as a helper function or a loop does.
	// Names are the words that it might give to such a test, its own or another file's.
	LooksByVariable bool
	Names           []string
	// Functions are the shell functions and aliases that it defines, which are called as programs are.
	Functions []string
	// Tried are the functions, its own or another file's, that it somewhere calls and can do without.
	Tried []string
	// Sourced are the paths, as written, of the files that it reads into its shell.
	Sourced []string
	// ChangesPath is set if it changes where programs are looked for.
	ChangesPath bool
}

// Call is one command that a file runs.
type Call struct {
	// Args are never empty. What is not known of a word is left as a shell expansion.
	Args []string
	Context
}

// Program returns the name of the program that a call needs, or "" if it is not known or is run by a path of its own.
func (c Call) Program() string {
	word := c.Args[0]
	if dir := path.Dir(word); dir != word && strings.Contains(word, "/") && !isSystemDir(dir) {
		return ""
	}
	return nameIn(word)
}

// Context is where a call stands.
type Context struct {
	Line int `json:"line"`
	// Function is the innermost named function, or "" if there is none or it may be called without being named.
	Function string `json:"function"`
	// Handled is set if a failure to start the program is noticed, and Optional if the file then carries on.
	Handled  bool `json:"handled"`
	Optional bool `json:"optional"`
	// Alternative is set if the call is a fallback, or is for some systems only.
	Alternative bool `json:"alternative"`
}

var (
	programName = lazy.Regexp(`^[A-Za-z0-9][\w.+-]*$`)
	// systemWords are looked for one by one, since a bundled script has many thousands of conditions.
	systemWords = []string{
		"uname", "ostype", "platform", "darwin", "linux", "macos", "mac_os", "ismac", "is_mac", "iswin", "is_win",
		"win32", "windows", "msys", "cygwin", "wsl", "distro", "os.name", "os.type", "which", "installed", "available",
	}
	shortSystemWords = lazy.Regexp(`\$\{?(?:OS|os)\b|command -v|(?:^|[\s!($])(?i:has|have)(?:\b|_|[A-Z])`)
)

// ChoosesBySystem reports whether the text of a condition asks which system this is, or what it has.
func ChoosesBySystem(condition string) bool {
	lower := strings.ToLower(condition)
	has := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc(systemWords, has) {
		return true
	}
	return (has("os") || has("ha") || has("command")) && shortSystemWords().MatchString(condition)
}

// nameIn returns the last part of a path, if a program could be called that.
func nameIn(word string) string {
	if name := path.Base(word); programName().MatchString(name) {
		return name
	}
	return ""
}

func isSystemDir(dir string) bool {
	return slices.Contains([]string{"/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", "/snap/bin"}, dir)
}
