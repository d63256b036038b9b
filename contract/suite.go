package contract

// Suite is the data of the suite and merge commands.
type Suite struct {
	Cases List[CaseResult] `json:"cases" jsonschema_description:"In the order of their names."`
	// Shard is I/N if this is one share of a suite.
	Shard string    `json:"shard,omitempty"`
	Out   string    `json:"out,omitempty" jsonschema_description:"The directory that holds the results, for merge."`
	Agent *AgentUse `json:"agent,omitempty" jsonschema_description:"What the suite took, cached cases aside. Absent for a replay."`

	Notes            List[string] `json:"notes" jsonschema_description:"What was passed over, and why."`
	WithoutCase      int          `json:"skills_without_case" jsonschema_description:"How many of the project's skills have scripts, and no case."`
	WithoutCasePaths List[string] `json:"skills_without_case_paths" jsonschema_description:"Their folders, from the top of the project."`
}

// CaseResult is what came of one case of a suite.
type CaseResult struct {
	Case       string        `json:"case" jsonschema_description:"The case file, as named on the command line; FILE#ID for an entry of evals.json."`
	Skill      string        `json:"skill" jsonschema_description:"The name of the skill's folder."`
	Verdict    Verdict       `json:"verdict" jsonschema:"enum=pass,enum=fail,enum=inconclusive"`
	Reason     string        `json:"verdict_reason"`
	Evidence   Evidence      `json:"evidence,omitempty"`
	Findings   List[Finding] `json:"findings"`
	Omitted    int           `json:"findings_omitted,omitempty" jsonschema_description:"How many more the report lists."`
	ReportPath string        `json:"report_path" jsonschema_description:"Empty if the case could not be run."`
	WorkDir    string        `json:"work_dir" jsonschema_description:"The job, which holds the artifacts, on the machine that ran it."`
	Cached     bool          `json:"cached" jsonschema_description:"Whether an earlier call had reached this result."`
	Repeated   bool          `json:"repeated,omitempty" jsonschema_description:"It did not pass among other cases, and this is the result of running it again alone."`
	Updated    []string      `json:"updated,omitempty" jsonschema_description:"What --update changed in the recording."`
	DurationMS int64         `json:"duration_ms"`
	Agent      *AgentUse     `json:"agent,omitempty"`
	Error      *Error        `json:"error,omitempty" jsonschema_description:"Why the case could not be run."`
	// Conditions is set only if some were asked for.
	Conditions []TriedCondition `json:"conditions,omitempty"`
}

// Count returns how many cases have a verdict.
func (s Suite) Count(v Verdict) (n int) {
	for _, c := range s.Cases {
		if c.Verdict == v {
			n++
		}
	}
	return n
}
