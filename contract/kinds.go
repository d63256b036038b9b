// Code generated from the catalogue in internal/finding. DO NOT EDIT.

package contract

// Kinds of finding. The manual describes each.
const (
	KindBreaksElsewhere       Kind = "breaks_elsewhere"
	KindConfigInvalid         Kind = "config_invalid"
	KindFrontmatterInvalid    Kind = "frontmatter_invalid"
	KindDescriptionMissing    Kind = "description_missing"
	KindDescriptionTooLong    Kind = "description_too_long"
	KindSkillMDCase           Kind = "skill_md_case"
	KindUnknownFlag           Kind = "unknown_flag"
	KindBadArguments          Kind = "bad_arguments"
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
	KindUndeclaredProgram     Kind = "undeclared_program"
	KindCommandUnavailable    Kind = "command_unavailable"
	KindBrokenImport          Kind = "broken_import"
	KindMissingSkill          Kind = "missing_skill"
	KindShellQuoting          Kind = "shell_quoting"
	KindSelfInstall           Kind = "self_install"
	KindInstallUndocumented   Kind = "install_undocumented"
	KindNameInvalid           Kind = "name_invalid"
	KindNameMismatch          Kind = "name_mismatch"
	KindBOM                   Kind = "bom"
	KindAssumedInstallPath    Kind = "assumed_install_path"
	KindPythonVersionUnstated Kind = "python_version_unstated"
	KindScriptUnread          Kind = "script_unread"
	KindUndocumentedEnv       Kind = "undocumented_env"
	KindReplayDiverged        Kind = "replay_diverged"
	KindOutputChanged         Kind = "output_changed"
	KindRepairSkipped         Kind = "repair_skipped"
	KindRecordingStale        Kind = "recording_stale"
	KindRecordingEmpty        Kind = "recording_empty"
	KindScriptFailed          Kind = "script_failed"
	KindUnmetNeed             Kind = "unmet_need"
	KindPackageAdded          Kind = "package_added"
	KindPackageChanged        Kind = "package_changed"
	KindMissingModule         Kind = "missing_module"
	KindSkillModified         Kind = "skill_modified"
	KindInstallFailed         Kind = "install_failed"
	KindMissingProgram        Kind = "missing_program"
	KindBadArtifact           Kind = "bad_artifact"
	KindMissingEnv            Kind = "missing_env"
	KindClaimMismatch         Kind = "claim_mismatch"
	KindAgentReported         Kind = "agent_reported"
	KindExecBypassed          Kind = "exec_bypassed"
	KindWroteHome             Kind = "wrote_home"
	KindWroteIntoSkill        Kind = "wrote_into_skill"
	KindWriteBlocked          Kind = "write_blocked"
	KindCwdAssumed            Kind = "cwd_assumed"
	KindWaitsForInput         Kind = "waits_for_input"
	KindStepFailed            Kind = "step_failed"
)

// Kinds returns every kind of finding.
func Kinds() []Kind {
	return []Kind{
		KindBreaksElsewhere,
		KindConfigInvalid,
		KindFrontmatterInvalid,
		KindDescriptionMissing,
		KindDescriptionTooLong,
		KindSkillMDCase,
		KindUnknownFlag,
		KindBadArguments,
		KindNotExecutable,
		KindCRLFScript,
		KindBadSymlink,
		KindIgnoredFile,
		KindShippedSecret,
		KindMissingFile,
		KindUndeclaredImport,
		KindUndeclaredNodePackage,
		KindHardcodedPath,
		KindOutsideReference,
		KindSyntaxError,
		KindUndeclaredProgram,
		KindCommandUnavailable,
		KindBrokenImport,
		KindMissingSkill,
		KindShellQuoting,
		KindSelfInstall,
		KindInstallUndocumented,
		KindNameInvalid,
		KindNameMismatch,
		KindBOM,
		KindAssumedInstallPath,
		KindPythonVersionUnstated,
		KindScriptUnread,
		KindUndocumentedEnv,
		KindReplayDiverged,
		KindOutputChanged,
		KindRepairSkipped,
		KindRecordingStale,
		KindRecordingEmpty,
		KindScriptFailed,
		KindUnmetNeed,
		KindPackageAdded,
		KindPackageChanged,
		KindMissingModule,
		KindSkillModified,
		KindInstallFailed,
		KindMissingProgram,
		KindBadArtifact,
		KindMissingEnv,
		KindClaimMismatch,
		KindAgentReported,
		KindExecBypassed,
		KindWroteHome,
		KindWroteIntoSkill,
		KindWriteBlocked,
		KindCwdAssumed,
		KindWaitsForInput,
		KindStepFailed,
	}
}
