package contract

// Fixed is a finding that lint --fix has mended. Its place is where it was before.
type Fixed struct {
	Skill    string       `json:"skill" jsonschema_description:"The skill's path."`
	Kind     Kind         `json:"kind"`
	Severity Severity     `json:"severity" jsonschema:"enum=error,enum=warning,enum=note"`
	Subject  string       `json:"subject"`
	File     string       `json:"file" jsonschema_description:"Relative to the skill."`
	Line     int          `json:"line"`
	Done     string       `json:"done" jsonschema_description:"What was changed."`
	Files    List[string] `json:"files" jsonschema_description:"The files that were changed, relative to the skill."`
}
