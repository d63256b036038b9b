package finding

import "skill-publish-verify/contract"

// Kinds that come from reading an agent's configuration.
var (
	ConfigInvalid = define(Kind{
		Name:     "config_invalid",
		From:     FromConfig,
		Severity: contract.SeverityError,
		Summary:  "An agent's configuration has a fault.",
		Example:  "Settings that do not parse, or a hook whose script is missing.",
		Fix:      "Correct the file that the finding names.",
	})
)
