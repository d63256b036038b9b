package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/lazy"

	"go.yaml.in/yaml/v3"
)

// Frontmatter is the YAML at the top of SKILL.md.
type Frontmatter struct {
	// Fields holds what could be read, even if Err is set.
	Fields []Field
	Err    *FrontmatterError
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
func (f Frontmatter) Get(key string) (Field, bool) {
	at := slices.IndexFunc(f.Fields, func(field Field) bool { return field.Key == key })
	if at < 0 {
		at = slices.IndexFunc(f.Fields, func(field Field) bool { return strings.EqualFold(field.Key, key) })
	}
	if at < 0 {
		return Field{}, false
	}
	return f.Fields[at], true
}

// FrontmatterError says why a strict parser rejects a frontmatter.
type FrontmatterError struct {
	// Line is 0 if it is not known.
	Line    int
	Problem string
}

func (e *FrontmatterError) Error() string { return e.Problem }

var (
	topLevelKey = lazy.Regexp(`^([\w-]+):(?:\s|$)`)
	// The YAML library gives a line only in the text of its errors.
	lineInError = lazy.Regexp(`line (\d+): `)
)

// ParseFrontmatter reads the frontmatter of a Markdown file, as far as it can be read.
func ParseFrontmatter(text string) Frontmatter {
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return Frontmatter{Err: &FrontmatterError{Problem: "the file does not start with a --- line"}}
	}
	end := 1 + slices.IndexFunc(lines[1:], isRule)
	if end == 0 {
		return Frontmatter{Err: &FrontmatterError{Problem: "no second --- line closes it"}}
	}
	// The opening --- stays in, so that the parser's line numbers are the file's.
	fields, err := parseFields(lines[:end], 0)
	if err != nil {
		fields = parseEachField(lines[:end])
	}
	return Frontmatter{Fields: fields, Err: err, Lines: end + 1}
}

// parseEachField gives each key a parse of its own, so that one bad value does not hide the others.
func parseEachField(lines []string) []Field {
	var all []Field
	for first := 1; first < len(lines); {
		last := first + 1
		for last < len(lines) && !topLevelKey().MatchString(lines[last]) {
			last++
		}
		fields, err := parseFields(lines[first:last], first)
		if key := topLevelKey().FindStringSubmatch(lines[first]); err != nil && key != nil {
			text := strings.TrimSpace(strings.Join(lines[first:last], "\n")[len(key[0]):])
			value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
			fields = []Field{{Key: key[1], Value: value, Line: first + 1, Broken: true}}
		}
		all = append(all, fields...)
		first = last
	}
	return all
}

func parseFields(lines []string, linesBefore int) ([]Field, *FrontmatterError) {
	var doc yaml.Node
	text := strings.Join(lines, "\n") + "\n"
	err := yaml.Unmarshal([]byte(text), &doc)
	if err != nil && strings.Contains(text, `\/`) { // an escape of YAML 1.2 that the library lacks
		err = yaml.Unmarshal([]byte(strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(text)), &doc)
	}
	if err != nil {
		return nil, fromYAML(err)
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, &FrontmatterError{Problem: "it is not a list of key: value lines"}
	}
	var fields []Field
	for pair := range slices.Chunk(doc.Content[0].Content, 2) {
		field := Field{Key: pair[0].Value, Value: cmp.Or(pair[1].Alias, pair[1]), Line: pair[0].Line + linesBefore}
		if slices.ContainsFunc(fields, func(f Field) bool { return f.Key == field.Key }) {
			return nil, &FrontmatterError{Line: field.Line, Problem: fmt.Sprintf("the key %q is given twice", field.Key)}
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func fromYAML(err error) *FrontmatterError {
	fault := &FrontmatterError{Problem: strings.TrimPrefix(err.Error(), "yaml: ")}
	if match := lineInError().FindStringSubmatch(fault.Problem); match != nil {
		fault.Line, _ = strconv.Atoi(match[1])
		fault.Problem = strings.Replace(fault.Problem, match[0], "", 1)
	}
	return fault
}
