package contract

import (
	"encoding/json"
	"errors"
	"strings"
)

// RunRecord is an agent's own account of using the skill.
type RunRecord struct {
	Artifacts List[string]    `json:"artifacts" jsonschema_description:"Files or directories made for the user, inside work_dir: absolute, or relative to it. May be empty."`
	Answer    string          `json:"answer,omitempty" jsonschema_description:"What the agent would tell the user."`
	Outcome   Outcome         `json:"outcome,omitempty" jsonschema:"enum=done,enum=failed,enum=blocked,default=done"`
	Problem   string          `json:"problem,omitempty" jsonschema_description:"For the skill's author: what went wrong, in a sentence or two."`
	Steps     []Step          `json:"steps,omitempty"`
	Envelope  json.RawMessage `json:"envelope,omitempty" jsonschema_description:"The skill's final JSON object with an ok key, if it prints one."`
}

// Step is a command as the agent reports it.
type Step struct {
	Command  string `json:"command,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty" jsonschema:"nullable"`
	Stdout   string `json:"stdout,omitempty"`
	Stderr   string `json:"stderr,omitempty"`
}

// Outcome says how the agent thinks the run ended.
type Outcome string

// Outcomes of a run.
const (
	OutcomeDone   Outcome = "done"
	OutcomeFailed Outcome = "failed"
	// OutcomeBlocked means that this machine lacks a documented prerequisite.
	OutcomeBlocked Outcome = "blocked"
)

// UnmarshalText accepts the three outcomes in any letter case.
func (o *Outcome) UnmarshalText(text []byte) error {
	switch v := Outcome(strings.ToLower(strings.TrimSpace(string(text)))); v {
	case "", OutcomeDone, OutcomeFailed, OutcomeBlocked:
		*o = v
		return nil
	default:
		return errors.New(`must be "done", "failed" or "blocked"`)
	}
}
