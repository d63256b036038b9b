package lint

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
)

const maxCompatibility = 500

var frontmatterInvalid = rule{name: "frontmatter_invalid", check: func(f *facts, r *reporter) {
	if f.Front.Err != nil {
		r.report(unreadableFrontmatter(f))
	}
	field, ok := f.field("compatibility")
	if ok && (field.Value.Kind != yaml.ScalarNode || utf8.RuneCountInString(field.Value.Value) > maxCompatibility) {
		r.report(problem{
			kind:    finding.FrontmatterInvalid,
			at:      lineIn(f.Main, field.Line),
			subject: "compatibility",
			message: fmt.Sprintf("compatibility must be text of at most %d characters", maxCompatibility),
			fix:     "Write it as one short sentence, and put the details in the body.",
			// Agents load a skill that has a list there.
			certain: field.Value.Kind != yaml.SequenceNode,
		})
	}
}}

func unreadableFrontmatter(f *facts) problem {
	line := f.Front.Err.Line
	reason := f.Front.Err.Problem
	// The parser's own line is often that of the start of the mapping.
	if i := slices.IndexFunc(f.Front.Fields, func(field skill.Field) bool { return field.Broken }); i >= 0 {
		line = f.Front.Fields[i].Line
		reason = "in " + f.Front.Fields[i].Key + ": " + reason
	}
	fix := `Correct the YAML: close each bracket, and put quotes around a whole value that holds ": " ` +
		"or starts with a special character."
	if f.Front.Lines == 0 {
		fix = "Begin the file with a --- line, then `name:` and `description:`, then another --- line."
	}
	return problem{
		kind:    finding.FrontmatterInvalid,
		at:      lineIn(f.Main, line),
		subject: "frontmatter",
		message: "the frontmatter cannot be read: " + reason,
		fix:     fix,
		certain: true,
	}
}

// field returns a key of the frontmatter as agents read it: in lower case only.
func (f *facts) field(key string) (skill.Field, bool) {
	field, ok := f.Front.Get(key)
	return field, ok && field.Key == key
}

// fieldText returns the value of a key, and its place. It is "" unless the value is text.
func (f *facts) fieldText(key string) (string, skill.Place) {
	field, ok := f.field(key)
	if !ok || field.Value.Kind != yaml.ScalarNode {
		return "", lineIn(f.Main, field.Line)
	}
	return field.Value.Value, lineIn(f.Main, field.Line)
}
