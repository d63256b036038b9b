package contract

// Dataset is the data of the dataset commands.
type Dataset struct {
	// ID and Path are empty if nothing was published.
	ID        string `json:"id"`
	Path      string `json:"path"`
	SourceID  string `json:"source_dataset_id,omitempty" jsonschema_description:"The dataset that this one is a recalibration of."`
	Documents int    `json:"documents"`
	Sections  int    `json:"sections"`
	Items     int    `json:"knowledge_items"`
	Questions int    `json:"questions"`
	// Unsettled is what kept it from being published.
	Unsettled List[Unsettled] `json:"unsettled"`
	Notes     List[string]    `json:"notes"`
	Agent     *AgentUse       `json:"agent,omitempty" jsonschema_description:"What this job's calls took, reused ones aside."`
}

// Unsettled is a section of a corpus that gave no stable questions.
type Unsettled struct {
	File     string `json:"file"`
	Heading  string `json:"heading"`
	Line     int    `json:"line"`
	Question string `json:"question,omitempty"`
	Reason   string `json:"reason"`
}

// Evaluation is the data of eval baseline and eval run.
type Evaluation struct {
	ID         string `json:"id"`
	Path       string `json:"path"`
	DatasetID  string `json:"dataset_id"`
	BaselineID string `json:"baseline_id,omitempty"`
	Questions  int    `json:"questions"`
	Trials     int    `json:"trials"`
	Scores     Scores `json:"scores"`
	// The rest is a run's.
	Uplift    *Uplift            `json:"uplift,omitempty" jsonschema_description:"The skill's score less the closed-book one; its interval is over questions."`
	Lost      List[LostQuestion] `json:"lost" jsonschema_description:"The questions that the skill did not always answer in full."`
	Notes     List[string]       `json:"notes"`
	Agent     AgentUse           `json:"agent" jsonschema_description:"What this job's calls took, reused ones aside."`
	ReportCmd string             `json:"report_cmd,omitempty"`
}

// Scores are means over questions, from 0 to 1.
type Scores struct {
	ClosedBook float64  `json:"closed_book"`
	Skill      *float64 `json:"skill,omitempty"`
}

// LostQuestion is a question that a skill fell short on, with why.
type LostQuestion struct {
	QuestionID string  `json:"question_id"`
	Question   string  `json:"question"`
	Score      float64 `json:"score"`
	Diagnosis
}

// Diagnosis is a model's account of why a skill fell short.
type Diagnosis struct {
	Category   string          `json:"category" jsonschema:"enum=skill_knowledge_gap,enum=skill_activation,enum=skill_retrieval,enum=interpretation,enum=application,enum=grounding,enum=answer_variability,enum=unknown"`
	Evidence   List[string]    `json:"evidence"`
	FixTargets List[FixTarget] `json:"fix_targets"`
}

// FixTarget is a change to one of a skill's files.
type FixTarget struct {
	File           string `json:"file,omitempty" jsonschema_description:"Relative to the skill; it need not exist yet."`
	Recommendation string `json:"recommendation"`
}

// Comparison is the data of eval compare.
type Comparison struct {
	First  ComparedRun `json:"first"`
	Second ComparedRun `json:"second"`
	// Difference is the second's score less the first's, paired by question.
	Difference Uplift               `json:"difference"`
	Verdict    Change               `json:"verdict" jsonschema:"enum=improved,enum=neutral,enum=regressed" jsonschema_description:"Neutral if the interval includes 0."`
	Changed    List[ChangedAnswers] `json:"changed"`
	Notes      List[string]         `json:"notes"`
}

// ComparedRun is one side of a Comparison.
type ComparedRun struct {
	ID    string  `json:"id"`
	Skill string  `json:"skill"`
	Score float64 `json:"score"`
}

// ChangedAnswers is a question with another score in the second run.
type ChangedAnswers struct {
	QuestionID string  `json:"question_id"`
	Question   string  `json:"question"`
	First      float64 `json:"first"`
	Second     float64 `json:"second"`
}

// WrittenReport is the data of eval report.
type WrittenReport struct {
	Path string `json:"path"`
}
