package contract

import "strings"

// Finding is something that a rule or an observed run showed.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity" jsonschema:"enum=error,enum=warning,enum=note"`
	Subject  string   `json:"subject" jsonschema_description:"The package, module, file, program or command that it is about."`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	File     string   `json:"file,omitempty" jsonschema_description:"Relative to the skill."`
	Line     int      `json:"line,omitempty"`
	Machine  bool     `json:"machine,omitempty" jsonschema_description:"This machine got in the way, so the run proves nothing."`
}

// Severity ranks a finding. Only an error is the skill's fault.
type Severity string

// Severities, the gravest first.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// Kind classifies a finding.
type Kind string

// Kinds of finding that come from a run.
const (
	KindPackageAdded   Kind = "package_added"
	KindPackageChanged Kind = "package_changed"
	KindMissingModule  Kind = "missing_module"
	KindSkillModified  Kind = "skill_modified"
	KindInstallFailed  Kind = "install_failed"
	KindMissingProgram Kind = "missing_program"
	KindMissingEnv     Kind = "missing_env"
	KindBadArtifact    Kind = "bad_artifact"
	KindClaimMismatch  Kind = "claim_mismatch"
	KindWroteHome      Kind = "wrote_home"
	KindWroteIntoSkill Kind = "wrote_into_skill"
	KindWriteBlocked   Kind = "write_blocked"
	KindCwdAssumed     Kind = "cwd_assumed"
	KindWaitsForInput  Kind = "waits_for_input"
	KindStepFailed     Kind = "step_failed"
	KindExecBypassed   Kind = "exec_bypassed"
	KindAgentReported  Kind = "agent_reported"
	KindReplayDiverged Kind = "replay_diverged"
	KindRecordingStale Kind = "recording_stale"
	KindRecordingEmpty Kind = "recording_empty"
	KindRepairSkipped  Kind = "repair_skipped"
)

// Kinds of finding that come from reading a skill.
const (
	KindFrontmatterInvalid    Kind = "frontmatter_invalid"
	KindDescriptionMissing    Kind = "description_missing"
	KindDescriptionTooLong    Kind = "description_too_long"
	KindSkillMDCase           Kind = "skill_md_case"
	KindUnknownFlag           Kind = "unknown_flag"
	KindNotExecutable         Kind = "not_executable"
	KindCRLFScript            Kind = "crlf_script"
	KindBadSymlink            Kind = "bad_symlink"
	KindIgnoredFile           Kind = "ignored_file"
	KindShippedSecret         Kind = "shipped_secret"
	KindMissingFile           Kind = "missing_file"
	KindUndeclaredImport      Kind = "undeclared_import"
	KindUndeclaredNodePackage Kind = "undeclared_node_package"
	KindHardcodedPath         Kind = "hardcoded_path"
	KindOutsideReference      Kind = "outside_reference"
	KindSyntaxError           Kind = "syntax_error"
	KindNameInvalid           Kind = "name_invalid"
	KindNameMismatch          Kind = "name_mismatch"
	KindBOM                   Kind = "bom"
	KindAssumedInstallPath    Kind = "assumed_install_path"
	KindPythonVersionUnstated Kind = "python_version_unstated"
	KindUndocumentedEnv       Kind = "undocumented_env"
	// KindConfigInvalid is about an agent's configuration, not a skill.
	KindConfigInvalid Kind = "config_invalid"
)

// Kinds returns every kind of finding.
func Kinds() []Kind {
	return []Kind{
		KindPackageAdded, KindPackageChanged, KindMissingModule, KindSkillModified, KindInstallFailed, KindMissingProgram,
		KindMissingEnv, KindBadArtifact, KindClaimMismatch, KindWroteHome, KindWroteIntoSkill, KindWriteBlocked, KindCwdAssumed,
		KindWaitsForInput, KindStepFailed, KindExecBypassed, KindAgentReported, KindReplayDiverged, KindRecordingStale, KindRecordingEmpty, KindRepairSkipped,

		KindFrontmatterInvalid, KindDescriptionMissing, KindDescriptionTooLong, KindSkillMDCase, KindUnknownFlag, KindNotExecutable,
		KindCRLFScript, KindBadSymlink, KindIgnoredFile, KindShippedSecret, KindMissingFile, KindUndeclaredImport,
		KindUndeclaredNodePackage, KindHardcodedPath, KindOutsideReference, KindSyntaxError, KindNameInvalid, KindNameMismatch,
		KindBOM, KindAssumedInstallPath, KindPythonVersionUnstated, KindUndocumentedEnv, KindConfigInvalid,
	}
}

// Matches reports whether f is meant by a pattern, KIND or KIND:SUBJECT, in any letter case.
func (f Finding) Matches(pattern string) bool {
	kind, subject, narrow := strings.Cut(pattern, ":")
	return strings.EqualFold(strings.TrimSpace(kind), string(f.Kind)) && (!narrow || strings.EqualFold(strings.TrimSpace(subject), f.Subject))
}
