package contract

// Lint is the data of the lint command.
type Lint struct {
	Skills  List[LintedSkill] `json:"skills"`
	Skipped List[string]      `json:"notes" jsonschema_description:"What was not checked, and why."`
	Baselining
	// Fixed is nil without --fix.
	Fixed List[Fixed] `json:"fixed,omitzero" jsonschema_description:"What --fix has done."`
	Diff  string      `json:"diff,omitempty" jsonschema_description:"The patch that --diff prints."`
}

// LintedSkill is what reading one skill showed.
type LintedSkill struct {
	Path     string        `json:"path" jsonschema_description:"The skill's folder, starting from the path that was given."`
	Name     string        `json:"name"`
	Verdict  Verdict       `json:"verdict" jsonschema:"enum=pass,enum=fail,enum=inconclusive"`
	Findings List[Finding] `json:"findings"`
	Error    *Error        `json:"error,omitempty" jsonschema_description:"Why the skill could not be read; its verdict is then inconclusive."`
	// Conditions is set only if some were asked for.
	Conditions []TriedCondition `json:"conditions,omitempty"`
}
