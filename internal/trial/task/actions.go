package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/secret"
)

// How much of an agent's tool calls the judge gets.
const (
	maxJudgedActions     = 200
	maxJudgedActionChars = 500
)

// invokes reports whether the agent is told to use the arm's skill.
func (t Task) invokes(arm Arm) bool { return arm.Skill != "" && !t.Negative }

// scoreRestraint scores whether the agent did without a skill that it should not turn to.
func scoreRestraint(skill string, reply agent.Reply) contract.Scored {
	const name = "does not load the skill"
	if slices.Contains(reply.Skills, skill) {
		return failed(name, "the agent loaded "+skill)
	}
	return passed(name)
}

// listActions describes for the judge which skills the agent loaded, and its tool calls in order.
func listActions(loaded []string, calls []agent.ToolCall, workspace string, redactor secret.Redactor) []string {
	actions := []string{"skills loaded: " + cmp.Or(strings.Join(loaded, ", "), "none")}
	for _, call := range calls[:min(len(calls), maxJudgedActions)] {
		text := redactor.Replace(strings.TrimSpace(call.Name + " " + cmp.Or(call.Command, call.Path)))
		text = excerpt.Clip(trimWorkspace(text, workspace), maxJudgedActionChars)
		if call.ExitCode != nil {
			text += fmt.Sprintf(" (exit %d)", *call.ExitCode)
		}
		actions = append(actions, text)
	}
	if more := len(calls) - maxJudgedActions; more > 0 {
		actions = append(actions, fmt.Sprintf("and %d more", more))
	}
	return actions
}
