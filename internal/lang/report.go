package lang

// Report is what an interpreter tells, from the inside, of one process.
type Report struct {
	// Reported is set if the interpreter did report. The rest is then complete, so an absent Crash means none.
	Reported bool   `json:"reported,omitempty"`
	Crash    *Crash `json:"crash,omitempty"`
	// Refusal is the message of a parser of arguments that refused them.
	Refusal string `json:"refusal,omitempty"`
	// Loads are the imports by code that is in no library, of anything but the standard library;
	// and every import that failed, by any code, if the process then failed. Each is listed once.
	Loads []Load `json:"loads,omitempty"`
	// Spawns are the programs that code in no library started, or tried to. Each is listed once.
	Spawns []Spawn `json:"spawns,omitempty"`
}

// Frame is a line of a file, by its absolute path. Code with no file has the File "".
type Frame struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Library is set for the standard library and for installed packages.
	Library bool `json:"library,omitempty"`
	// TopLevel is set, in a Crash, for a module's own code outside any function.
	TopLevel bool `json:"top_level,omitempty"`
}

// Crash is an uncaught exception, or an error of syntax or expansion. A program's own exit is none.
type Crash struct {
	// Message is as the interpreter words it, such as "KeyError: 'total'".
	Message string `json:"message"`
	// Frames has the innermost last.
	Frames []Frame `json:"frames,omitempty"`
	// Reason and Subject say what it came of, going by the types in its chain of causes.
	Reason  CrashReason `json:"reason,omitempty"`
	Subject string      `json:"subject,omitempty"`
}

// CrashReason classifies a crash in the same terms for every language. It is "" for any other.
type CrashReason string

// Reasons for a crash, each with its Subject.
const (
	NoModule     CrashReason = "no_module"     // the module, as it was imported
	NoFile       CrashReason = "no_file"       // the path, as it was given
	Exists       CrashReason = "exists"        // the path, where it wanted to make something
	NoProgram    CrashReason = "no_program"    // the program, as it was given
	NoVariable   CrashReason = "no_variable"   // the environment variable
	NoInput      CrashReason = "no_input"      // it read from stdin or a terminal, and there was nothing
	NoNetwork    CrashReason = "no_network"    // a name was not resolved, a host was not reached, or a port was taken
	NoSpace      CrashReason = "no_space"      // the disk is full
	WriteRefused CrashReason = "write_refused" // the path
	NotRunnable  CrashReason = "not_runnable"  // a file that is not executable, or has a bad #! line
	BadSyntax    CrashReason = "bad_syntax"    // the file
	NoName       CrashReason = "no_name"       // a name that nothing defines, in the code or in a module that it uses
	ChildFailed  CrashReason = "child_failed"  // the program whose failure was passed on
	Interrupted  CrashReason = "interrupted"   // by a signal, or by a reader that closed the pipe
)

// Load is an import.
type Load struct {
	By     Frame  `json:"by"`
	Module string `json:"module"`
	// File is the absolute path of what was loaded, or "" if the module was not found.
	File string `json:"file,omitempty"`
	// Through names the variable, such as PYTHONPATH, without which it would not have been found.
	Through string `json:"through,omitempty"`
}

// Spawn is the start of a program.
type Spawn struct {
	By Frame `json:"by"`
	// Argv has the program as it was given. For a shell line it is sh, -c and the line.
	Argv []string `json:"argv"`
	// NotFound is set if there was no such program.
	NotFound bool `json:"not_found,omitempty"`
}
