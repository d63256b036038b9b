package contract

// TasksBrief hands the caller all of a job's tasks that are ready.
type TasksBrief struct {
	Brief
	Tasks List[TaskRef] `json:"tasks"`
}

// TaskRef points to a Task.
type TaskRef struct {
	ID         string `json:"id"`
	Role       string `json:"role"`
	TaskFile   string `json:"task_file"`
	OutputFile string `json:"output_file"`
}

// Grade is a judge's reply.
type Grade struct {
	Criteria          List[CriterionGrade] `json:"criteria"`
	UnsupportedClaims []string             `json:"unsupported_claims,omitempty"`
}

// CriterionGrade is how well an answer meets one criterion of a rubric.
type CriterionGrade struct {
	Index     int     `json:"index" jsonschema:"minimum=0"`
	Rationale string  `json:"rationale,omitempty"`
	Score     float64 `json:"score" jsonschema:"minimum=0,maximum=1"`
}

// Uplift is a difference in points, out of 100, with its 95% interval.
type Uplift struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Trial is one run of a task with a known answer.
type Trial struct {
	Arm    string `json:"arm" jsonschema:"enum=skill,enum=none,enum=baseline,enum=candidate"`
	Trial  int    `json:"trial" jsonschema_description:"Counted from 1."`
	Passed bool   `json:"passed"`
	// Checks are the objective ones, and Criteria the judge's.
	Checks     List[Scored] `json:"checks"`
	Criteria   List[Scored] `json:"criteria"`
	JudgeScore *float64     `json:"judge_score,omitempty"`
	Answer     string       `json:"answer" jsonschema_description:"The start of answer.txt, or else of the agent's reply."`
	Outside    List[string] `json:"reached_outside" jsonschema_description:"Paths outside the workspace that a CLI agent's tool calls named."`
	Usage      Usage        `json:"usage"`
	Workspace  string       `json:"workspace,omitempty" jsonschema_description:"Under --keep."`
	Transcript string       `json:"transcript,omitempty" jsonschema_description:"Under --keep: a CLI's events, or else the reply."`
}

// Scored is something that a trial was held to.
type Scored struct {
	Name   string  `json:"name"`
	Passed bool    `json:"passed"`
	Score  float64 `json:"score"`
	Detail string  `json:"detail,omitempty"`
}

// Check is the data of the check command.
type Check struct {
	Tasks    List[CheckedTask] `json:"tasks"`
	Trials   int               `json:"trials" jsonschema_description:"Of each task: the k of pass@k and pass^k."`
	PassRate float64           `json:"pass_rate" jsonschema_description:"The share of trials with the skill that passed, which is pass@1."`
	PassAtK  float64           `json:"pass_at_k" jsonschema_description:"The share of tasks that passed at least once."`
	PassHatK float64           `json:"pass_hat_k" jsonschema_description:"The share of tasks that passed every time."`
	Uplift   *Uplift           `json:"uplift,omitempty" jsonschema_description:"Under --baseline: the pass rate with the skill, less that without."`
	Triggers *Triggers         `json:"triggers,omitempty"`
	Agent    AgentUse          `json:"agent"`
	Notes    List[string]      `json:"notes"`
}

// CheckedTask is how a skill did on one task.
type CheckedTask struct {
	ID      string       `json:"id"`
	Skill   string       `json:"skill"`
	Prompt  string       `json:"prompt"`
	Passed  bool         `json:"passed" jsonschema_description:"Whether every trial with the skill passed."`
	Missing List[string] `json:"missing" jsonschema_description:"The strings, checks and criteria that any of them lacked."`
	Passes  int          `json:"passes"`
	// PassesWithout is set under --baseline.
	PassesWithout *int        `json:"passes_without_skill,omitempty"`
	Runs          List[Trial] `json:"results"`
}

// Triggers says whether an agent turns to a skill when it should, and only then.
type Triggers struct {
	Skill     string        `json:"skill"`
	Precision *float64      `json:"precision" jsonschema:"nullable" jsonschema_description:"Null if no query triggered the skill."`
	Recall    *float64      `json:"recall" jsonschema:"nullable" jsonschema_description:"Null if none should have."`
	Queries   List[Trigger] `json:"queries"`
}

// Trigger is what came of one query.
type Trigger struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
	Triggered     bool   `json:"triggered" jsonschema_description:"Whether it did in more than half of the trials."`
	Activations   int    `json:"activations"`
}

// Failures counts the tasks that did not pass and the queries that went the wrong way.
func (c Check) Failures() (n int) {
	for _, t := range c.Tasks {
		if !t.Passed {
			n++
		}
	}
	if c.Triggers != nil {
		for _, q := range c.Triggers.Queries {
			if q.Triggered != q.ShouldTrigger {
				n++
			}
		}
	}
	return n
}
