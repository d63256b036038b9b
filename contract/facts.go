package contract

import "encoding/json"

// Facts is everything that the runner knows about a run. It is written to
// verify_facts.json for the agent that writes the report.
type Facts struct {
	FormatVersion int `json:"format_version"`
	Judgment
	SandboxNote   string             `json:"sandbox_note,omitempty" jsonschema_description:"Why no stronger sandbox was in force."`
	Trace         Trace              `json:"trace" jsonschema:"enum=processes,enum=interpreters"`
	TraceNote     string             `json:"trace_note,omitempty" jsonschema_description:"Why processes were not traced."`
	Unmet         List[Unmet]        `json:"unmet" jsonschema_description:"What the skill says it needs, and this machine lacks."`
	Replay        bool               `json:"replay" jsonschema_description:"Whether a recording stood in for the agent."`
	Skill         string             `json:"skill" jsonschema_description:"The name of the skill's folder."`
	Source        string             `json:"source,omitempty" jsonschema_description:"The archive or the git URL that the skill came from."`
	Case          string             `json:"case,omitempty" jsonschema_description:"The case's file, if it has one."`
	Demand        string             `json:"demand"`
	Install       Install            `json:"install"`
	LeftOut       List[LeftOut]      `json:"left_out" jsonschema_description:"What the skill's folder holds and a new user would not get."`
	Preflight     Preflight          `json:"preflight"`
	RunRecord     ReportedRun        `json:"run_record" jsonschema_description:"The agent's own account; not verified."`
	ObservedSteps List[ObservedStep] `json:"observed_steps"`
	Unobserved    List[string]       `json:"unobserved_commands" jsonschema_description:"What a CLI agent ran without exec, by its event stream."`
	EnvelopeOK    *bool              `json:"envelope_ok" jsonschema:"nullable"`
	Artifacts     List[Artifact]     `json:"artifacts"`
	WorkDirTree   List[string]       `json:"work_dir_tree"`
}

// ReportedRun is a run record with its defaults filled in.
type ReportedRun struct {
	Answer   string          `json:"answer"`
	Outcome  Outcome         `json:"outcome"`
	Problem  string          `json:"problem,omitempty"`
	Steps    List[Step]      `json:"steps"`
	Envelope json.RawMessage `json:"envelope"`
}

// LeftOut is a path that was not copied, relative to the skill.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Artifact describes a file or directory that the run record lists.
type Artifact struct {
	Path     string `json:"path"`
	Exists   bool   `json:"exists"`
	Size     int64  `json:"size" jsonschema_description:"Bytes; for a directory, of all its files."`
	Type     string `json:"type" jsonschema_description:"The media type of the content, or inode/directory."`
	TextHead string `json:"text_head" jsonschema_description:"The start of a text file; empty otherwise."`
}

// Summary is the short form of the facts.
type Summary struct {
	ExitCode      *int  `json:"exit_code" jsonschema:"nullable" jsonschema_description:"Of the last step; null with no steps."`
	EnvelopeOK    *bool `json:"envelope_ok" jsonschema:"nullable" jsonschema_description:"The ok of the skill's envelope; null if it printed none."`
	ArtifactCount int   `json:"artifact_count"`
}

// Result is the data of a finished verification. Its paths exist after cleanup.
type Result struct {
	WorkDir    string       `json:"work_dir"`
	ReportPath string       `json:"report_path"`
	Artifacts  List[string] `json:"artifacts"`
	Verify     Summary      `json:"verify"`
	Judgment
	RecordingPath string    `json:"recording_path,omitempty" jsonschema_description:"Where --record or --update saved the run."`
	Updated       []string  `json:"updated,omitempty" jsonschema_description:"What --update changed in the recording."`
	Agent         *AgentUse `json:"agent,omitempty" jsonschema_description:"Set if the runner drove the agent."`
}
