package lang

import "skill-publish-verify/internal/lang/runs"

// Source is what a file of code shows without being run. A language fills in as much as it can tell.
type Source struct {
	SyntaxError *SyntaxError
	Imports     []Import
	// Exports are the names that another file can import from it. It is nil if there is no telling.
	Exports []string
	// ChangesSearchPath is set if the file changes where its imports are looked for.
	ChangesSearchPath bool
	Variables         []Variable
	Features          []Feature
	// Programs are those that the file runs and looks for.
	Programs runs.Programs
	// Arguments is nil if there is no telling which flags the file accepts.
	Arguments *Arguments
	// Literals is nil if string literals cannot be told from the rest of the text.
	Literals *Literals
}

// SyntaxError says why a file cannot be parsed.
type SyntaxError struct {
	Line int
	// Parser is who rejects the file, as in "Python 3.12 cannot parse ...".
	Parser  string
	Problem string
	Fix     string
	// Unconfirmed is set if the program that will run the file might accept it.
	Unconfirmed bool
	// Dialects are launchers that have a syntax of their own, under which the error does not hold.
	Dialects []string
	// IfStarted is set if the error holds only for a file that a documented command loads. Any other may be a template.
	IfStarted bool
}

// Import is one thing that a file loads or runs: a module, a package or another script.
type Import struct {
	// Name is as the file writes it, and Members are what it takes from that.
	Name    string
	Members []string
	Line    int
	// Optional is set if the file carries on without it.
	Optional bool
	// Guarded is set if a failure is caught, whatever is done about it.
	Guarded bool
	// Fatal is set if it is Guarded, and the handler only says what is wrong and fails.
	Fatal bool
	// Deferred is set inside a function or under a condition.
	Deferred bool
	// OnMainPath is set if it is Deferred, and yet running the file as a script is sure to come to it.
	OnMainPath bool
	// Dynamic is set if a call makes it while the code runs, as JavaScript's import() does.
	Dynamic bool
	// Files are the published files that it loads.
	Files []string
	// Missing is set if it is of the skill's own code, and that is not published.
	// It has the paths that would do, the likeliest first.
	Missing []string
}

// Unconditional reports whether the import always happens when the file is loaded, with nothing to catch a failure.
func (i Import) Unconditional() bool { return !i.Guarded && !i.Deferred }

// Required reports whether the file cannot succeed without the import. asScript says that it is run, and not imported.
func (i Import) Required(asScript bool) bool {
	return (!i.Guarded || i.Fatal) && (!i.Deferred || asScript && i.OnMainPath)
}

// Variable is a use of an environment variable.
type Variable struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Required is set if its absence raises an error, and Set if the file assigns it.
	Required bool `json:"required"`
	Set      bool `json:"set"`
}

// Feature is something that only newer versions of the language have.
type Feature struct {
	What  string
	Since Version
	Line  int
}

// Arguments is how a file treats the command line.
type Arguments struct {
	// CLI is what running the file as a script takes, or nil if nothing is known of that.
	CLI *CLI
	// Flags are the long flags that it names.
	Flags []string
	// Strict is set if it runs a parser that refuses any other flag.
	Strict bool
	// Open is set if it gives a parser flags that it does not name, or lets one pass over unknown flags.
	Open bool
	// Unread is set if neither it nor any package that it imports looks at the command line.
	Unread bool
	// NoEntry is set if running it only defines things, as a library does.
	NoEntry bool
	// Raw is set if it reads the command line itself, with no parser.
	Raw bool
}

// Literals are the string literals of a file, its documentation aside.
type Literals struct {
	// Paths are those that may hold someone's home directory.
	Paths []Text
}

// Text is text on a line of a file.
type Text struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}
