package contract

import "time"

// JobState says what a job is doing.
type JobState string

// States of a job.
const (
	JobRunning     JobState = "running"
	JobWaiting     JobState = "waiting"
	JobInterrupted JobState = "interrupted"
	JobFinished    JobState = "finished"
	// JobDamaged is a job whose state cannot be read. It can only be removed.
	JobDamaged JobState = "damaged"
)

// JobStatus describes one job.
type JobStatus struct {
	WorkDir   string    `json:"work_dir"`
	Flow      string    `json:"flow"`
	Node      string    `json:"node" jsonschema_description:"The node that runs or waits; empty once all have run."`
	State     JobState  `json:"state" jsonschema:"enum=running,enum=waiting,enum=interrupted,enum=finished,enum=damaged"`
	ResumeCmd string    `json:"resume_cmd" jsonschema_description:"Empty for a finished or damaged job."`
	UpdatedAt time.Time `json:"updated_at"`

	Skill   string  `json:"skill" jsonschema_description:"The name of the skill's folder; several are joined by commas."`
	Case    string  `json:"case" jsonschema_description:"The case's file; empty for a job that has none."`
	Verdict Verdict `json:"verdict" jsonschema_description:"Empty until a verification has reached one."`
}

// Status is the data of the status command.
type Status struct {
	Jobs List[JobStatus] `json:"jobs"`
}

// Cleaned is the data of the clean command.
type Cleaned struct {
	Removed List[string] `json:"removed" jsonschema_description:"Job directories; with dry_run, the ones that would go."`
	DryRun  bool         `json:"dry_run"`
}
