package evidence

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/casefile"
)

var (
	variableName = lazy.Regexp(`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`)
	wantsValue   = lazy.Regexp(`(?i)KeyError|\b(?:set|unset|export|missing|required?|requires|needs?|undefined|unbound|not found|no|empty|provide)\b`)
	wantsKey     = lazy.Regexp(`(?i)\b(?:api[ _-]?key|access[ _-]?(?:key|token)|(?:auth\w*|api|bot|bearer) token|credentials)\b`)
	keyName      = lazy.Regexp(`\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET)\b`)
)

// missingVariable explains a step that stopped for want of a documented variable, such as a key.
func (r *Run) missingVariable(f failure) (contract.Finding, bool) {
	for line := range strings.Lines(excerpt.LastLines(f.Stdout, 5) + "\n" + excerpt.LastLines(f.Stderr, 5)) {
		if f.ExitCode == 0 || !wantsValue().MatchString(line) {
			continue
		}
		names := variableName().FindAllString(line, 5)
		if len(names) == 0 && wantsKey().MatchString(line) { // "Please provide an API key"
			names = keyName().FindAllString(r.Baseline.SkillMD, 5)
		}
		for _, name := range names {
			given := slices.Contains(r.Env.Pass, name) && !slices.Contains(f.Unset, name) || strings.Contains(f.Command, name+"=") || casefile.Reserved(name)
			if !given && r.Baseline.documents(name) {
				return MissingVariable(name, r.obstructed(f)), true
			}
		}
	}
	return contract.Finding{}, false
}

// MissingVariable is the finding for a variable that the skill is known to need.
func MissingVariable(name string, obstructed bool) contract.Finding {
	return contract.Finding{
		Kind: contract.KindMissingEnv, Severity: contract.SeverityWarning, Subject: name, Machine: obstructed,
		Message: fmt.Sprintf("the skill needs the variable %s, which the job does not have", name),
		Fix:     fmt.Sprintf(`This is the machine's lack, not the skill's: set it, and name it in the case: "env": [%q].`, name),
	}
}
