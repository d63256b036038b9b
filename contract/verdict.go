package contract

// Verdict says whether a skill works for a new user.
type Verdict string

// Verdicts.
const (
	VerdictPass Verdict = "pass"
	VerdictFail Verdict = "fail"
	// VerdictInconclusive means that the run shows neither.
	VerdictInconclusive Verdict = "inconclusive"
)

// Evidence says who saw the commands of a run.
type Evidence string

// Kinds of evidence. Packages and files are compared under both.
const (
	EvidenceObserved     Evidence = "observed"
	EvidenceSelfReported Evidence = "self_reported"
)

// Judgment is the runner's own conclusion about a run.
type Judgment struct {
	Verdict   Verdict       `json:"verdict" jsonschema:"enum=pass,enum=fail,enum=inconclusive"`
	Reason    string        `json:"verdict_reason"`
	Evidence  Evidence      `json:"evidence" jsonschema:"enum=observed,enum=self_reported"`
	Findings  List[Finding] `json:"findings" jsonschema_description:"The gravest first."`
	Omitted   int           `json:"findings_omitted,omitempty" jsonschema_description:"How many more the report lists."`
	Sandbox   string        `json:"sandbox" jsonschema:"enum=bwrap,enum=landlock,enum=off"`
	Coverage  *Coverage     `json:"coverage,omitempty"`
	Baselined int           `json:"baselined,omitempty" jsonschema_description:"How many faults of a replay do not count, since the baseline has them."`
	// Commands is set only by smoke.
	Commands []TriedCommand `json:"commands,omitempty"`
	// Conditions is set only if some were asked for.
	Conditions []TriedCondition `json:"conditions,omitempty"`
}

// Coverage says how much of a skill a run tried. Its paths are relative to the skill.
type Coverage struct {
	Scripts List[string] `json:"scripts" jsonschema_description:"The scripts that the documents tell a user to run."`
	Ran     List[string] `json:"ran" jsonschema_description:"Those of them that ran."`
}
