package contract

// ObservedStep is a command that ran through exec.
type ObservedStep struct {
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code" jsonschema_description:"-1 if it had not ended when the run was delivered."`
	Stdout     string `json:"stdout" jsonschema_description:"Long output is cut in the middle, and passed-through values are redacted."`
	Stderr     string `json:"stderr"`
	DurationMS int64  `json:"duration_ms"`
	// ProcessTree is nil for a step that an earlier release observed. It is a pointer so that steps stay comparable.
	*ProcessTree
}

// ProcessTree has the programs that ran below a step, in the order that they started.
type ProcessTree struct {
	Processes        List[Process] `json:"processes,omitempty"`
	ProcessesOmitted int           `json:"processes_omitted,omitempty" jsonschema_description:"How many more ran."`
}

// Process is one program that ran.
type Process struct {
	Program  string       `json:"program"`
	Args     List[string] `json:"args" jsonschema_description:"The words after the program."`
	ExitCode int          `json:"exit_code" jsonschema_description:"128+n for signal n; -1 if its end was not seen."`
	Script   string       `json:"script,omitempty" jsonschema_description:"The published file that it ran, relative to the skill."`
	Parent   int          `json:"parent" jsonschema_description:"The index in this list of the process that started it, or -1."`
	Crash    *Crash       `json:"crash,omitempty"`
}

// Crash is how a process died.
type Crash struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty" jsonschema_description:"The innermost published file, relative to the skill."`
	Line    int    `json:"line,omitempty"`
	Code    string `json:"code,omitempty" jsonschema_description:"The text of that line."`
}

// Trace says how the steps of a run were observed.
type Trace string

// Ways to observe. Python and Node report from the inside under both.
const (
	// TraceProcesses sees every process start and end.
	TraceProcesses Trace = "processes"
	// TraceInterpreters has only those reports, and each step's own status.
	TraceInterpreters Trace = "interpreters"
)

// ExitExecFailed is the status of exec when it is exec itself that failed.
const ExitExecFailed = 125
