package contract

import "strings"

// Finding is something that a rule or an observed run showed.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity" jsonschema:"enum=error,enum=warning,enum=note"`
	Subject  string   `json:"subject" jsonschema_description:"The package, module, file, program or command that it is about."`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	File     string   `json:"file,omitempty" jsonschema_description:"Relative to the skill."`
	Line     int      `json:"line,omitempty"`
	Machine  bool     `json:"machine,omitempty" jsonschema_description:"This machine got in the way, so the run proves nothing."`
	Diff     string   `json:"diff,omitempty" jsonschema_description:"The first lines of a result that differ, with - before the old and + before the new."`
	Cause    string   `json:"cause,omitempty" jsonschema_description:"The same for all findings of one fault."`
	Fixable  bool     `json:"fixable,omitempty" jsonschema_description:"lint --fix mends it."`
}

// Severity ranks a finding. Only an error is the skill's fault.
type Severity string

// Severities, the gravest first.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// Kind classifies a finding.
type Kind string

// Matches reports whether f is meant by a pattern, KIND or KIND:SUBJECT, in any letter case.
func (f Finding) Matches(pattern string) bool {
	kind, subject, narrow := strings.Cut(pattern, ":")
	if !strings.EqualFold(strings.TrimSpace(kind), string(f.Kind)) {
		return false
	}
	return !narrow || strings.EqualFold(strings.TrimSpace(subject), f.Subject)
}
