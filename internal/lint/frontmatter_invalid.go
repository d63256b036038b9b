package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

const maxCompatibility = 500

var errorLine = lazy.Regexp(`line (\d+): `)

func frontmatterInvalid(c *checker) {
	if err := c.Front.Err; err != nil {
		at, problem := place{c.Main, 1}, strings.TrimPrefix(err.Error(), "yaml: ")
		if m := errorLine().FindStringSubmatch(problem); m != nil {
			at.line, _ = strconv.Atoi(m[1])
			problem = strings.Replace(problem, m[0], "", 1)
		}
		// The parser's own line is often that of the start of the mapping.
		if i := slices.IndexFunc(c.Front.Fields, func(f skill.Field) bool { return f.Broken }); i >= 0 {
			at.line, problem = c.Front.Fields[i].Line, "in "+c.Front.Fields[i].Key+": "+problem
		}
		fix := `Correct the YAML: close each bracket, and put quotes around a whole value that holds ": " or starts with a special character.`
		if c.Front.Lines == 0 {
			fix = "Begin the file with a --- line, then `name:` and `description:`, then another --- line."
		}
		c.report(contract.KindFrontmatterInvalid, true, at, "frontmatter", "the frontmatter cannot be read: "+problem, fix)
	}
	if field, ok := c.field("compatibility"); ok {
		if n := utf8.RuneCountInString(field.Value.Value); field.Value.Kind != yaml.ScalarNode || n > maxCompatibility {
			c.report(contract.KindFrontmatterInvalid, true, place{c.Main, field.Line}, "compatibility",
				fmt.Sprintf("compatibility must be text of at most %d characters", maxCompatibility), "Write it as one short sentence, and put the details in the body.")
		}
	}
}

// field returns a key of the frontmatter as agents read it: in lower case only.
func (c *checker) field(key string) (skill.Field, bool) {
	field, ok := c.Front.Get(key)
	return field, ok && field.Key == key
}

// text returns the value of a key, and its place. It is "" unless the value is text.
func (c *checker) text(key string) (string, place) {
	field, ok := c.field(key)
	if !ok || field.Value.Kind != yaml.ScalarNode {
		return "", place{c.Main, field.Line}
	}
	return field.Value.Value, place{c.Main, field.Line}
}
