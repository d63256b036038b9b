package rules

import (
	"testing"

	"skill-publish-verify/internal/verify/observe"
)

func TestLastComplaintPassesOverNpmsAdvice(t *testing.T) {
	const log = "npm error A complete log of this run can be found in: /home/.npm/_logs/debug-0.log\n"
	const advice = "npm error\nnpm error To see a list of scripts, run:\n"
	for want, after := range map[string]string{
		`npm error Missing script: "build"`:               advice + log,
		"npm error could not determine executable to run": log,
		"Error: the last one":                             "bye\n",
	} {
		var step observe.Step
		step.Stderr = "Error: an earlier one\n" + want + "\n" + after
		if got := lastComplaint(step); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheEndOfJSONIsNoComplaint(t *testing.T) {
	var step observe.Step
	step.Stdout = "{\n  \"threats\": 2\n}\n"
	if got := lastComplaint(step); got != "" {
		t.Errorf("got %q", got)
	}
}
