package contract

// Smoke is the data of the smoke command.
type Smoke struct {
	Skills List[SmokedSkill] `json:"skills" jsonschema_description:"In the order of their paths."`
	Notes  List[string]      `json:"notes" jsonschema_description:"What was not checked, and why."`
	Baselining
	// Shard is I/N if this is one share of the skills.
	Shard string `json:"shard,omitempty"`
	Out   string `json:"out,omitempty" jsonschema_description:"The directory that holds the results, for merge."`
}

// Count returns how many skills have a verdict.
func (s Smoke) Count(v Verdict) (n int) {
	for _, skill := range s.Skills {
		if skill.Verdict == v {
			n++
		}
	}
	return n
}

// SmokedSkill is what came of trying one skill's documented commands.
type SmokedSkill struct {
	Path       string             `json:"path" jsonschema_description:"The skill's folder, starting from the path that was given."`
	Name       string             `json:"name"`
	Verdict    Verdict            `json:"verdict" jsonschema:"enum=pass,enum=fail,enum=inconclusive"`
	Reason     string             `json:"verdict_reason"`
	Findings   List[Finding]      `json:"findings"`
	Commands   List[TriedCommand] `json:"commands" jsonschema_description:"In the order that they were tried."`
	WorkDir    string             `json:"work_dir,omitempty" jsonschema_description:"The job, if it was kept."`
	Cached     bool               `json:"cached" jsonschema_description:"Whether an earlier call had reached this result."`
	DurationMS int64              `json:"duration_ms"`
	Error      *Error             `json:"error,omitempty" jsonschema_description:"Why the skill could not be tried; it is then inconclusive, unless reading found an error."`
	// Conditions is set only if some were asked for.
	Conditions []TriedCondition `json:"conditions,omitempty"`
}

// TriedCommand is a documented command, and how far it got.
type TriedCommand struct {
	File    string  `json:"file" jsonschema_description:"The document, relative to the skill."`
	Line    int     `json:"line"`
	Command string  `json:"command" jsonschema_description:"As the document has it."`
	Reached Reached `json:"reached" jsonschema:"enum=ran,enum=accepted,enum=loaded,enum=skipped,enum=failed"`
	Reason  string  `json:"reason,omitempty" jsonschema_description:"Why it got no further."`
	Step    int     `json:"step,omitempty" jsonschema_description:"Its place among the job's observed steps, from 1, if it was run."`
}

// Reached says how far a documented command got.
type Reached string

// How far a command can get.
const (
	// ReachedRan means that it ended well.
	ReachedRan Reached = "ran"
	// ReachedAccepted means that it took its arguments, and then stopped for want of a file, a key, the network or time.
	ReachedAccepted Reached = "accepted"
	// ReachedLoaded means that its script starts, and that nothing more is known.
	ReachedLoaded  Reached = "loaded"
	ReachedSkipped Reached = "skipped"
	ReachedFailed  Reached = "failed"
)
