package skill

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"

	"go.yaml.in/yaml/v3"
)

// Frontmatter is the YAML at the top of SKILL.md.
type Frontmatter struct {
	// Fields holds what could be read, even if Err is set.
	Fields []Field
	// Err says why a strict parser rejects the frontmatter.
	Err error
	// Lines is how many lines of SKILL.md it takes up, with both of its --- lines.
	Lines int
}

// Field is a top-level key of the frontmatter.
type Field struct {
	Key   string
	Value *yaml.Node
	Line  int
	// Broken is set if the value is not valid YAML, and so is its text as written.
	Broken bool
}

// Get returns the field with a key, in any letter case; an exact match comes first.
func (f Frontmatter) Get(key string) (found Field, ok bool) {
	for _, field := range f.Fields {
		if field.Key == key {
			return field, true
		}
		if !ok && strings.EqualFold(field.Key, key) {
			found, ok = field, true
		}
	}
	return found, ok
}

var topLevelKey = lazy.Regexp(`^([\w-]+):(?:\s|$)`)

func parseFrontmatter(text string) Frontmatter {
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return Frontmatter{Err: errors.New("the file does not start with a --- line")}
	}
	end := 1
	for end < len(lines) && !isRule(lines[end]) {
		end++
	}
	if end == len(lines) {
		return Frontmatter{Err: errors.New("no second --- line closes it")}
	}
	// The opening --- stays in, so that the parser's line numbers are the file's.
	front := Frontmatter{Lines: end + 1}
	if front.Fields, front.Err = parseFields(lines[:end], 0); front.Err == nil {
		return front
	}
	// One bad value must not hide the others, so each key gets a parse of its own.
	for first := 1; first < end; {
		last := first + 1
		for last < end && !topLevelKey().MatchString(lines[last]) {
			last++
		}
		fields, err := parseFields(lines[first:last], first)
		if key := topLevelKey().FindStringSubmatch(lines[first]); err != nil && key != nil {
			value := strings.TrimSpace(strings.Join(lines[first:last], "\n")[len(key[0]):])
			fields = []Field{{key[1], &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}, first + 1, true}}
		}
		front.Fields = append(front.Fields, fields...)
		first = last
	}
	return front
}

func parseFields(lines []string, linesBefore int) ([]Field, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")+"\n"), &doc); err != nil {
		return nil, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is not a list of key: value lines")
	}
	var fields []Field
	for pairs := doc.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		value := pairs[1]
		if key := pairs[0].Value; slices.ContainsFunc(fields, func(f Field) bool { return f.Key == key }) {
			return nil, fmt.Errorf("line %d: the key %q is given twice", pairs[0].Line+linesBefore, key)
		}
		if value.Alias != nil {
			value = value.Alias
		}
		fields = append(fields, Field{pairs[0].Value, value, pairs[0].Line + linesBefore, false})
	}
	return fields, nil
}
