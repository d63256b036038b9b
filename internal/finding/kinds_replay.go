package finding

import "skill-publish-verify/contract"

// Kinds that come from replaying a recorded run.
var (
	ReplayDiverged = define(Kind{
		Name:     "replay_diverged",
		From:     FromReplay,
		Severity: contract.SeverityError,
		Summary: "A step now fails or exits with another code, or a file that the skill made is lost, even one " +
			"that the agent then edited or moved.",
		Example: "A script no longer takes a flag that the recording passes.",
		Fix:     "Correct the skill, or record again if the change is meant.",
	})
	OutputChanged = define(Kind{
		Name:      "output_changed",
		From:      FromReplay,
		Severity:  contract.SeverityError,
		Summary:   "What the skill prints or writes is not what the recording has.",
		Example:   "`out/report.txt` has `total 14` in place of `total 41`.",
		Fix:       "Correct the skill; or, if the change is meant, accept it with `--replay --update`.",
		ErrorWhen: "The skill or one of its packages has changed, and the difference is more than new lines on stderr.",
	})
	RepairSkipped = define(Kind{
		Name:     "repair_skipped",
		From:     FromReplay,
		Severity: contract.SeverityNote,
		Summary:  "Something that the agent did was left out.",
		Example:  "The agent installed a package that the skill does not name.",
		Fix:      "Put it in the skill, if the skill needs it.",
	})
	RecordingStale = define(Kind{
		Name:     "recording_stale",
		From:     FromReplay,
		Severity: contract.SeverityNote,
		Summary: "`SKILL.md` or the demand has changed, and a replay repeats the old commands. If one is now refused, " +
			"the verdict is `inconclusive`.",
		Example:        "A command in `SKILL.md` was rewritten after the recording.",
		Fix:            "Record again to test the new text.",
		SelfExplaining: true,
	})
	RecordingEmpty = define(Kind{
		Name:     "recording_empty",
		From:     FromReplay,
		Severity: contract.SeverityNote,
		Summary:  "The recording has no steps, so the verdict covers only copying, installing and lint.",
		Example:  "The skill only answers.",
		Fix:      "If the skill has scripts, record again with every command sent through `exec`.",
	})
)
