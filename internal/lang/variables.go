package lang

import (
	"strings"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// maxVariables bounds the search of one file.
const maxVariables = 200

// VariablesIn finds the variables that text reads, for a language with no parser to tell.
// The first group of the pattern is a variable's name.
func VariablesIn(text string, pattern *lazy.Pattern) []Variable {
	var variables []Variable
	assigned := map[string]bool{}
	lines := excerpt.NewLines(text)
	for _, at := range pattern.FindAllStringSubmatchIndex(text, maxVariables) {
		name := text[at[2]:at[3]]
		if _, known := assigned[name]; !known {
			assigned[name] = assigns(text, name)
		}
		variables = append(variables, Variable{Name: name, Line: lines.At(at[0]), Set: assigned[name]})
	}
	return variables
}

func assigns(text, name string) bool {
	return strings.HasPrefix(text, name+"=") || strings.Contains(text, "\n"+name+"=") ||
		strings.Contains(text, "local "+name)
}
