package contract

// Change says how a candidate compares with its baseline.
type Change string

// Changes. ChangeInDoubt is for a single task only: a drop that its trials could neither confirm nor dismiss.
const (
	ChangeImproved  Change = "improved"
	ChangeNeutral   Change = "neutral"
	ChangeRegressed Change = "regressed"
	ChangeInDoubt   Change = "in_doubt"
)

// Direction says which way a task's scores went, whether or not that stands out from noise.
type Direction string

// Directions.
const (
	DirectionRose  Direction = "rose"
	DirectionFell  Direction = "fell"
	DirectionLevel Direction = "level"
)

// Gate is the data of gate run.
type Gate struct {
	Verdict Change          `json:"verdict" jsonschema:"enum=improved,enum=neutral,enum=regressed"`
	Promote bool            `json:"promote"`
	Reasons List[string]    `json:"reasons" jsonschema_description:"Why the verdict is what it is."`
	Runs    int             `json:"runs" jsonschema_description:"Trials on both sides together; the judge's calls are not counted."`
	Tasks   List[GatedTask] `json:"tasks"`
	// Baseline and Candidate are as given on the command line.
	Baseline    string           `json:"baseline_source"`
	Candidate   string           `json:"candidate_source"`
	Changes     List[FileChange] `json:"changes"`
	Findings    List[Finding]    `json:"findings" jsonschema_description:"Faults that the candidate has and the baseline has not."`
	PullRequest *PullRequest     `json:"pull_request,omitempty" jsonschema_description:"Set if promote is."`
	Agent       AgentUse         `json:"agent"`
	Notes       List[string]     `json:"notes"`
}

// GatedTask compares the two sides on one task.
type GatedTask struct {
	ID        string      `json:"id"`
	Title     string      `json:"title"`
	Baseline  float64     `json:"baseline" jsonschema_description:"The mean composite, within 0 to 1."`
	Candidate float64     `json:"candidate"`
	Delta     float64     `json:"delta" jsonschema_description:"Their difference, before they were kept within 0 to 1."`
	Change    Change      `json:"change" jsonschema:"enum=improved,enum=neutral,enum=regressed,enum=in_doubt"`
	Why       string      `json:"reason"`
	Trials    int         `json:"trials" jsonschema_description:"On each side."`
	Runs      List[Trial] `json:"results"`
	// Direction and Seen are blank if the task has no score.
	Direction Direction `json:"direction,omitempty" jsonschema:"enum=rose,enum=fell,enum=level"`
	Seen      string    `json:"seen,omitempty" jsonschema_description:"For people: the passes on each side, and how sure that is."`
}

// FileChange is a file that differs between two configurations.
type FileChange struct {
	Path   string `json:"path"`
	Status string `json:"status" jsonschema:"enum=added,enum=modified,enum=removed"`
	Diff   string `json:"diff" jsonschema_description:"Unified, and cut short if it is long."`
}

// PullRequest is one that was opened, or the plan of one.
type PullRequest struct {
	Title  string       `json:"title"`
	Branch string       `json:"branch"`
	Base   string       `json:"base" jsonschema_description:"Empty for the repository's default branch."`
	Files  List[string] `json:"files"`
	Opened bool         `json:"opened"`
	URL    string       `json:"url,omitempty"`
}

// Configuration is the data of gate validate.
type Configuration struct {
	Files    List[ConfigFile] `json:"files"`
	Findings List[Finding]    `json:"findings"`
	Changes  List[FileChange] `json:"changes" jsonschema_description:"Against --baseline."`
}

// ConfigFile is a file that steers an agent.
type ConfigFile struct {
	Path string `json:"path"`
	Kind string `json:"kind" jsonschema_description:"instructions, rule, skill, hook, command, subagent, settings or import."`
	// Agents are the CLIs that read it.
	Agents List[string] `json:"agents"`
}

// TaskList is the data of gate tasks.
type TaskList struct {
	Tasks List[ListedTask] `json:"tasks"`
}

// ListedTask describes a task without giving its answers.
type ListedTask struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Agent    string `json:"agent"`
	File     string `json:"file"`
	Checks   int    `json:"checks"`
	Criteria int    `json:"criteria"`
}
