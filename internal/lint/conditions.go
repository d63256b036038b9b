package lint

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/excerpt"
)

// conditionRules say what reading can tell of a condition. For one that needs a run, they can only show a break.
var conditionRules = map[string]func(t *trial){
	conditions.MacOS:     onMacOS,
	conditions.Hosts:     onHosts,
	conditions.Spaces:    withSpaces,
	conditions.NoModes:   withoutModes,
	conditions.InProject: inProject,
	conditions.OldPython: withOldPython,
}

const needsRun = "needs smoke or a replay"

// Conditions judges those of the selected conditions that are judged by reading. The results are in their order.
func Conditions(
	a *analysis.Analysis, selected []conditions.Condition,
) ([]contract.Finding, []contract.TriedCondition) {
	needsJob := func(c conditions.Condition) bool { return !c.ByReading }
	return readConditions(a, slices.DeleteFunc(slices.Clone(selected), needsJob))
}

// readConditions also says what it can of the conditions that need a run.
func readConditions(
	a *analysis.Analysis, selected []conditions.Condition,
) (findings []contract.Finding, tried []contract.TriedCondition) {
	if len(selected) == 0 {
		return nil, nil
	}
	f := newFacts(a)
	for _, c := range selected {
		t := trial{facts: f, condition: c}
		if rule := conditionRules[c.Name]; rule != nil {
			rule(&t)
		}
		slices.SortStableFunc(t.findings, inFileOrder)
		findings = append(findings, t.findings...)
		tried = append(tried, t.result())
	}
	return findings, tried
}

// trial is the reading of one skill under one condition.
type trial struct {
	*facts
	condition conditions.Condition
	// promised is set if the skill says that it works under the condition, and untried says why it is not for that.
	promised bool
	untried  string

	findings []contract.Finding
	// faults has what is wrong, by the findings' causes.
	faults map[string]string
}

// breakage is a fault under a condition. All its places have one name.
type breakage struct {
	name    string
	problem string
	fix     string
	// users says who meets it, if not all those who meet the condition.
	users string
}

func (t *trial) breaks(at skill.Place, b breakage) {
	cause := string(finding.BreaksElsewhere.Name) + ":" + t.condition.Name + ":" + b.name
	if t.faults == nil {
		t.faults = map[string]string{}
	}
	if t.faults[cause] != "" && len(t.findings) >= maxReports {
		return
	}
	t.faults[cause] = cmp.Or(t.faults[cause], b.problem)
	f := problem{
		kind:    finding.BreaksElsewhere,
		at:      at,
		subject: t.condition.Name,
		message: "for " + cmp.Or(b.users, t.condition.Users) + ", " + b.problem,
		fix:     b.fix,
		certain: t.promised,
	}.finding()
	f.Cause = cause
	t.findings = append(t.findings, f)
}

func (t *trial) result() contract.TriedCondition {
	result := contract.TriedCondition{Name: t.condition.Name, Result: contract.ConditionUntried}
	switch {
	case len(t.findings) > 0:
		result.Result = contract.ConditionBreaks
		result.Reason = t.faults[t.findings[0].Cause] + excerpt.AndMore(len(t.faults)-1)
	case t.untried != "":
		result.Reason = t.untried
	case !t.condition.ByReading:
		result.Reason = needsRun
	default:
		result.Result = contract.ConditionHolds
	}
	return result
}
