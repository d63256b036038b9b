package evals

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// entry is an Eval as people write it. Each group of fields has the names that different tools give to one thing.
type entry struct {
	ID   Label  `json:"id,omitempty"`
	Name string `json:"name,omitempty"`

	Prompt   string          `json:"prompt,omitempty"`
	Question json.RawMessage `json:"question,omitempty"`
	Task     json.RawMessage `json:"task,omitempty"`
	Query    json.RawMessage `json:"query,omitempty"`
	Input    json.RawMessage `json:"input,omitempty"`

	ExpectedOutput statements `json:"expected_output,omitempty"`
	GroundTruth    statements `json:"ground_truth,omitempty"`

	Assertions       statements `json:"assertions,omitempty"`
	Expectations     statements `json:"expectations,omitempty"`
	ExpectedBehavior statements `json:"expected_behavior,omitempty"`

	UnexpectedBehavior statements `json:"unexpected_behavior,omitempty"`
	MustNot            statements `json:"must_not,omitempty"`

	ShouldTrigger      *bool `json:"should_trigger,omitempty"`
	SkillShouldTrigger *bool `json:"skill_should_trigger,omitempty"`

	ExpectedSkill json.RawMessage `json:"expected_skill,omitempty"`
	FilesExist    statements      `json:"files_exist,omitempty"`
	Files         []string        `json:"files,omitempty"`
	Workspace     string          `json:"workspace,omitempty"`

	// These are remarks for a reader, so ignoring them needs no warning.
	Description json.RawMessage `json:"description,omitempty"`
	Trap        json.RawMessage `json:"trap,omitempty"`
	Note        json.RawMessage `json:"note,omitempty"`
	Notes       json.RawMessage `json:"notes,omitempty"`
}

// parseEntry reads an entry, which is an object. Each problem starts with the name of its field.
func parseEntry(data json.RawMessage) (eval Eval, problems, warnings []string) {
	var e entry
	problems, warnings = contract.Decode(string(data), &e)
	members := objectOf(data)
	eval = Eval{
		ID:             e.ID,
		Name:           e.Name,
		Prompt:         members.text(promptKeys...),
		ExpectedOutput: strings.Join(slices.Concat(e.ExpectedOutput, e.GroundTruth), "\n"),
		Files:          e.Files,
		Workspace:      e.Workspace,
		Assertions: slices.Concat(
			e.Assertions, e.Expectations, e.ExpectedBehavior,
			slices.Concat(e.UnexpectedBehavior, e.MustNot).after("The agent does not do this: "),
			e.FilesExist.after("The agent leaves a file whose path ends in "),
		),
		AboutActions:  len(e.ExpectedBehavior)+len(e.UnexpectedBehavior)+len(e.MustNot) > 0,
		ShouldTrigger: cmp.Or(e.ShouldTrigger, e.SkillShouldTrigger),
		expectedSkill: members.text("expected_skill"),
	}
	if eval.ShouldTrigger != nil {
		eval.Negative = !*eval.ShouldTrigger
	} else {
		eval.Negative = string(members.get("expected_skill")) == "null"
	}
	if !members.has("prompt") && eval.Prompt == "" {
		problems = append(problems, "prompt is missing; write what a user would ask")
	}
	return eval, problems, warnings
}

// Label is an ID that may be written as a number or as text.
type Label string

// UnmarshalJSON implements json.Unmarshaler.
func (l *Label) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*l = Label(text)
		return nil
	}
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		return errors.New("must be a number or text")
	}
	*l = Label(number)
	return nil
}

// statements are written as one or as a list, each as text or as an object. Blank ones are dropped.
type statements []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *statements) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	for _, item := range items {
		if text := statementOf(item); !isBlank(text) {
			*s = append(*s, text)
		}
	}
	return nil
}

// statementOf returns what a judge is to read of a statement. Of an object that is its sentence,
// unless it has none or names a value to look for: then the judge needs all of it.
func statementOf(item json.RawMessage) string {
	var text string
	if json.Unmarshal(item, &text) == nil {
		return text
	}
	members := objectOf(item)
	if members != nil && saysNothing(members) {
		return ""
	}
	sentence := members.text("text", "description", "assertion", "criterion")
	if sentence != "" && !members.has("value", "values", "expected", "pattern", "phrase") {
		return sentence
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, item) // it was read as JSON
	return compact.String()
}

// saysNothing reports whether an object has only blanks beside its ID.
func saysNothing(members object) bool {
	for key, value := range members {
		var text string
		if key != "id" && (json.Unmarshal(value, &text) != nil || !isBlank(text)) {
			return false
		}
	}
	return true
}

func (s statements) after(prefix string) statements {
	var prefixed statements
	for _, text := range s {
		prefixed = append(prefixed, prefix+text)
	}
	return prefixed
}
