package finding

import "skill-publish-verify/contract"

// BreaksElsewhere comes from trying a skill under a condition, whose name is its subject.
var BreaksElsewhere = define(Kind{
	Name:      "breaks_elsewhere",
	From:      FromConditions,
	Severity:  contract.SeverityError,
	Summary:   "What works on this machine fails, hangs or gives another result on some users' machines.",
	Example:   "`python3 {baseDir}/a.py`, where the skill's path has a space.",
	Fix:       "Follow the fix for that condition.",
	ErrorWhen: "The skill promises that condition, as with the Python that it states.",
	Separate:  true,
})
