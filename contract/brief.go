package contract

// Brief holds what every hand-off to an agent has in common.
type Brief struct {
	Node         string `json:"node" jsonschema_description:"The node that is waiting."`
	WorkDir      string `json:"work_dir"`
	BriefPath    string `json:"brief_path" jsonschema_description:"A file with this same brief."`
	Instructions string `json:"instructions" jsonschema_description:"All that an agent needs to know, having read nothing else."`
	ResumeCmd    string `json:"resume_cmd" jsonschema_description:"A shell line that continues the job, from any directory."`
}

// RunBrief asks an agent to use the skill as a new user would.
type RunBrief struct {
	Brief
	Demand   string       `json:"demand"`
	Inputs   List[string] `json:"inputs" jsonschema_description:"The case's files, as copied into the job."`
	ExecCmd  string       `json:"exec_cmd" jsonschema_description:"The start of a shell line, up to and including --, that runs a command in the job and records it."`
	SkillDir string       `json:"skill_dir"`
	VenvDir  string       `json:"venv_dir"`
	Python   string       `json:"python"`
	Install
	InstallDepsLogPath      string            `json:"install_deps_log_path"`
	Preflight               Preflight         `json:"preflight"`
	RunRecordFile           string            `json:"run_record_file"`
	RunRecordRequiredFields List[string]      `json:"run_record_required_fields"`
	RunRecordOptionalFields List[string]      `json:"run_record_optional_fields"`
	RunRecordStepFields     List[string]      `json:"run_record_step_fields"`
	ArtifactsMustUnder      string            `json:"artifacts_must_under"`
	CwdMustBe               string            `json:"cwd_must_be"`
	RecordingPath           string            `json:"recording_path,omitempty" jsonschema_description:"Where the run will be saved, under --record."`
	Placeholders            map[string]string `json:"placeholders" jsonschema_description:"What a host puts in place of each placeholder that the documents use."`
	Unmet                   List[Unmet]       `json:"unmet" jsonschema_description:"What the skill says it needs, and this machine lacks."`
	TmpDir                  string            `json:"tmp_dir" jsonschema_description:"Where the files are that commands write to /tmp."`
}

// Unmet is a need that a skill states, and that this machine does not meet.
type Unmet struct {
	Kind    NeedKind `json:"kind" jsonschema:"enum=os,enum=program,enum=variable,enum=version"`
	Name    string   `json:"name" jsonschema_description:"The system, program, variable or language."`
	Message string   `json:"message"`
}

// NeedKind classifies what a skill needs of a machine.
type NeedKind string

// Kinds of need.
const (
	NeedOS       NeedKind = "os"
	NeedProgram  NeedKind = "program"
	NeedVariable NeedKind = "variable"
	// NeedVersion is a version of a language.
	NeedVersion NeedKind = "version"
)

// Install is what came of installing a skill's declared dependencies.
type Install struct {
	Source        string        `json:"install_deps_source" jsonschema_description:"The manifest's path inside the skill, frontmatter, or none."`
	Installed     List[string]  `json:"installed" jsonschema_description:"Requirements as the skill wrote them, but for Node's."`
	InstalledNode List[string]  `json:"installed_node" jsonschema_description:"Packages from the root package.json."`
	Skipped       List[Skipped] `json:"skipped"`
}

// Skipped is a declared dependency that was not installed.
type Skipped struct {
	Dep    string     `json:"dep"`
	Reason SkipReason `json:"reason"`
	Detail string     `json:"detail,omitempty" jsonschema_description:"The installer's own words, or where a program was found."`
}

// SkipReason says why a dependency was not installed.
type SkipReason string

// Reasons for skipping a dependency.
const (
	SkipNotAPipPackage   SkipReason = "not_a_pip_package"
	SkipPipFailed        SkipReason = "pip_install_failed"
	SkipNpmFailed        SkipReason = "npm_install_failed"
	SkipIndexUnreachable SkipReason = "index_unreachable"
	SkipTimeout          SkipReason = "install_timeout"
	SkipDisabled         SkipReason = "install_disabled"
	SkipInstallerMissing SkipReason = "installer_missing"
	// SkipInstallFailed is for an installer other than those of Python and Node.
	SkipInstallFailed SkipReason = "install_failed"
)

// Preflight is what a first look at the copied skill showed.
type Preflight struct {
	SkillMDExists    bool   `json:"skill_md_exists"`
	HasRunPy         bool   `json:"has_run_py"`
	SchemaExitCode   *int   `json:"schema_exit_code" jsonschema:"nullable" jsonschema_description:"Of scripts/run.py --schema; 124 if it timed out, null if there is no such script."`
	SchemaStdoutHead string `json:"schema_stdout_head"`
}

// ReportBrief asks an agent to write the usability report.
type ReportBrief struct {
	Brief
	Demand          string `json:"demand"`
	SkillMDPath     string `json:"skill_md_path"`
	RunRecordPath   string `json:"run_record_path"`
	VerifyFactsPath string `json:"verify_facts_path"`
	Judgment
	VerifySummary          Summary      `json:"verify_summary"`
	ReportFile             string       `json:"report_file"`
	ReportRequiredSections List[string] `json:"report_required_sections"`
}
