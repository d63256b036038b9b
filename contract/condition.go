package contract

// TriedCondition says how a skill fares on one sort of machine.
type TriedCondition struct {
	Name   string          `json:"name"`
	Result ConditionResult `json:"result" jsonschema:"enum=holds,enum=breaks,enum=untried"`
	Reason string          `json:"reason,omitempty" jsonschema_description:"What broke, or why it was not tried."`
}

// ConditionResult says whether what worked here also works under a condition.
type ConditionResult string

// Results of a condition.
const (
	ConditionHolds   ConditionResult = "holds"
	ConditionBreaks  ConditionResult = "breaks"
	ConditionUntried ConditionResult = "untried"
)
