package finding

import "skill-publish-verify/contract"

// Kinds that come from a run of a skill.
var (
	ScriptFailed = define(Kind{
		Name:     "script_failed",
		Separate: true,
		From:     FromRun,
		Severity: contract.SeverityError,
		Summary: "A published script crashed, or refused arguments that the documents give it. No pipe, " +
			"redirection or outcome hides that.",
		Example: "`KeyError: 'total'` in `scripts/make.py`.",
		Fix:     "Correct the script, or the documented command.",
		ErrorWhen: "The call resembles a documented one, this machine is not the cause, and the same script and " +
			"subcommand did not later succeed without a repair.",
	})
	UnmetNeed = define(Kind{
		Name:     "unmet_need",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "The skill says that it needs another system or version than this machine has.",
		Example:  "`os: [darwin]` in the metadata, on Linux.",
		Fix:      "Verify the skill on a machine that meets the need.",
	})
	PackageAdded = define(Kind{
		Name:      "package_added",
		About:     Package,
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A package entered the venv that is not declared, documented or needed by one that is.",
		Example:   "The agent ran `pip install pyyaml`.",
		Fix:       "Declare the package, unless it served only the agent.",
		ErrorWhen: "A published file imports it and cannot do without it, or runs its program.",
	})
	PackageChanged = define(Kind{
		Name:      "package_changed",
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A package that the runner installed got another version.",
		Example:   "The agent ran `pip install 'numpy<2'`.",
		Fix:       "Pin the version that the skill needs.",
		ErrorWhen: "A script crashed, and worked once the agent had picked a version.",
	})
	MissingModule = define(Kind{
		Name:      "missing_module",
		About:     Package,
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A step died on a Python or Node import that is neither declared nor documented.",
		Example:   "`No module named 'yaml'`",
		Fix:       "Declare the package that provides it.",
		ErrorWhen: "The import is in a published file, not in the agent's own code.",
	})
	SkillModified = define(Kind{
		Name:     "skill_modified",
		From:     FromRun,
		Severity: contract.SeverityError,
		Summary:  "A published file was changed, removed or made executable, and the skill does not ask for that.",
		Example:  "The agent corrected a line of `scripts/a.py`.",
		Fix:      "Make the same change in the skill, or have `SKILL.md` ask for it.",
		ErrorWhen: "It is code, a manifest or `SKILL.md`, unless the file is never run and was only caught by a " +
			"command such as `chmod +x scripts/*`.",
	})
	InstallFailed = define(Kind{
		Name:      "install_failed",
		From:      FromLint | FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A declared dependency could not be installed.",
		Example:   "`requirements.txt` names a version that does not exist.",
		Fix:       "Correct the entry, or remove it.",
		ErrorWhen: "The skill ships code in that language, and this machine is not the cause.",
	})
	MissingProgram = define(Kind{
		Name:      "missing_program",
		About:     Program,
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A program was not found.",
		Example:   "`pandoc: command not found`",
		Fix:       "Say in `SKILL.md` that the skill needs it, and how to install it.",
		ErrorWhen: "A published script calls it, and no document names it.",
	})
	BadArtifact = define(Kind{
		Name:      "bad_artifact",
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A listed file is empty, or is not what its extension says.",
		Example:   "`chart.png` holds an error message.",
		Fix:       "Make the step write the real thing, or exit with an error.",
		ErrorWhen: "The format has a signature, as PNG, PDF and Office files do.",
	})
	MissingEnv = define(Kind{
		Name:      "missing_env",
		From:      FromRun,
		Severity:  contract.SeverityError,
		Summary:   "A script needs a variable that the job does not have.",
		Example:   "`KeyError: 'ACME_TOKEN'`",
		Fix:       "Name it in `SKILL.md`. To verify the skill, set it, and name it in the case's `env`.",
		ErrorWhen: "No document names it, and the agent had to set it.",
	})
	ClaimMismatch = define(Kind{
		Name:     "claim_mismatch",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "The record gives an exit code or an envelope that no observed run of that command had.",
		Example:  "The record says 0 where `exec` saw 1.",
		Fix:      "Verify again with a fresh agent.",
		Doubt:    "the run record disagrees with what was observed",
	})
	AgentReported = define(Kind{
		Name:     "agent_reported",
		From:     FromRun,
		Severity: contract.SeverityError,
		Summary: "The run record names a `problem`. This is the agent's word, not something seen. With the outcome " +
			"`done` it is a note.",
		Example:   "The agent says that a total is wrong.",
		Fix:       "Compare it with the observed steps, and correct the skill if it holds.",
		ErrorWhen: "The outcome is `failed`, and the runner saw neither a fault nor a lack of this machine.",
		Reason:    "by the agent's account, the skill did not do its job",
	})
	ExecBypassed = define(Kind{
		Name:     "exec_bypassed",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "A CLI agent ran a program without `exec`.",
		Example:  "The agent ran `pip install` in its own shell.",
		Fix:      "If the verdict rests on that command, verify again.",
	})
	WroteHome = define(Kind{
		Name:     "wrote_home",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "Files other than caches appeared in the job's home.",
		Example:  "`~/.acme/settings.json`",
		Fix:      "Write to a folder that the user chooses, or say what is kept there.",
	})
	WroteIntoSkill = define(Kind{
		Name:     "wrote_into_skill",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "Files other than caches appeared in the skill's folder.",
		Example:  "`skill/output/report.html`",
		Fix:      "Write to a folder that the user chooses.",
	})
	WriteBlocked = define(Kind{
		Name:     "write_blocked",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "The sandbox refused a write outside the job.",
		Example:  "A script writes to `/opt/data`.",
		Fix:      "Write to a folder that the user chooses.",
	})
	CwdAssumed = define(Kind{
		Name:     "cwd_assumed",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "A path or an import works only from inside the skill's folder.",
		Example:  "`open(\"assets/page.html\")`",
		Fix:      "Build the path from the script's own location.",
	})
	WaitsForInput = define(Kind{
		Name:     "waits_for_input",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "A step read from stdin, and an agent has no keyboard.",
		Example:  "`input(\"Continue?\")`",
		Fix:      "Take the answer from a flag, and show that flag in `SKILL.md`.",
	})
	StepFailed = define(Kind{
		Name:     "step_failed",
		From:     FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "A step failed in some other way. A skill's own hand-off to its agent does not count.",
		Example:  "A script exits with 1.",
		Fix:      "Correct the script or its documented command, unless the agent misused it.",
		Separate: true,
	})
)
