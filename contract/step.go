package contract

// ObservedStep is a command that ran through exec.
type ObservedStep struct {
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code" jsonschema_description:"-1 if it had not ended when the run was delivered."`
	Stdout     string `json:"stdout" jsonschema_description:"Long output is cut in the middle, and passed-through values are redacted."`
	Stderr     string `json:"stderr"`
	DurationMS int64  `json:"duration_ms"`
}

// ExitExecFailed is the status of exec when it is exec itself that failed.
const ExitExecFailed = 125
