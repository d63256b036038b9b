package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

const maxCompatibility = 500

var frontmatterInvalid = rule{name: "frontmatter_invalid", check: func(f *facts, r *reporter) {
	if f.Front.Err != nil {
		r.report(unreadableFrontmatter(f))
	} else if p, found := droppedFrontmatter(f); found {
		r.report(p)
	}
	field, ok := f.field("compatibility")
	if ok && (field.Value.Kind != yaml.ScalarNode || utf8.RuneCountInString(field.Value.Value) > maxCompatibility) {
		r.report(problem{
			kind:    finding.FrontmatterInvalid,
			at:      lineIn(f.Main, field.Line),
			subject: "compatibility",
			message: fmt.Sprintf("compatibility must be text of at most %d characters", maxCompatibility),
			fix:     "Write it as one short sentence, and put the details in the body.",
			// Agents load a skill that has a list or a mapping there.
			certain: field.Value.Kind == yaml.ScalarNode,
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
		edits:   f.quoteValues(),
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
	if !ok || !isText(field.Value) {
		return "", lineIn(f.Main, field.Line)
	}
	return field.Value.Value, lineIn(f.Main, field.Line)
}

// notText matches what YAML 1.2 reads as a number or a truth value. Our parser also knows the forms of YAML 1.1.
var notText = lazy.Regexp(`^(?:(?i:true|false|[-+]?\.inf|\.nan)|0x[\da-fA-F]+|0o[0-7]+|` +
	`[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?)$`)

func isText(value *yaml.Node) bool {
	if value.Kind != yaml.ScalarNode || value.Tag == "!!null" {
		return false
	}
	return value.Tag == "!!str" || !notText().MatchString(value.Value)
}

// droppedFrontmatter finds what our parser reads, and that of `npx skills` does not.
func droppedFrontmatter(f *facts) (problem, bool) {
	dropped := func(line int, reason, fix string) (problem, bool) {
		return problem{
			kind:    finding.FrontmatterInvalid,
			at:      lineIn(f.Main, line),
			subject: "frontmatter",
			message: reason + ", so installers pass over the skill",
			fix:     fix,
			certain: true,
		}, true
	}
	if f.Front.Lines == 0 {
		return problem{}, false
	}
	lines := strings.SplitN(f.Text, "\n", f.Front.Lines+1)[:f.Front.Lines-1]
	if lines[0] != "---" {
		p, _ := dropped(1, "the first --- has a space after it", "Remove the space.")
		p.edits = f.trimOpening()
		return p, true
	}
	for i, field := range f.Front.Fields {
		if key := repeatedKey(field.Value); key != nil {
			return dropped(key.Line, fmt.Sprintf("the key %q is given twice", key.Value), "Remove one of them.")
		}
		end := len(lines)
		if i+1 < len(f.Front.Fields) {
			end = f.Front.Fields[i+1].Line - 1
		}
		end = min(end, len(lines))
		if at := slices.IndexFunc(lines[min(field.Line, end):end], lacksIndent); at >= 0 {
			return dropped(field.Line+at+1, "a line of the value of "+field.Key+" is not indented", "Indent it.")
		}
	}
	return problem{}, false
}

func repeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[[2]string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			key := [2]string{child.Tag, child.Value}
			if seen[key] {
				return child
			}
			seen[key] = true
		}
		if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}

// lacksIndent judges a line that continues a top-level value. A last bracket may stand in the first column.
func lacksIndent(line string) bool {
	line = strings.TrimRight(line, " \t")
	return line != "" && !strings.ContainsAny(line[:1], " \t#-:.") && line != "}" && line != "]"
}
