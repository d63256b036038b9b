package recording

import (
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"
)

// Name is a generated word that a step printed and that a later one uses, such
// as the ID of a job that the skill started. It is different in each run.
type Name struct {
	Value string `json:"value"`
	// After is the text that it came after in the step's output, without digits. A replay finds the new name by it.
	After string `json:"after"`
}

// contextBytes is how much of the text before a name is kept.
const contextBytes = 16

var longWord = lazy.Regexp(`[\w-]{6,}`)

// namesIn returns the words of an output that look generated: long ones with a digit.
func namesIn(output string) (names []Name) {
	for _, span := range longWord().FindAllStringIndex(output, -1) {
		word := output[span[0]:span[1]]
		if strings.ContainsFunc(word, unicode.IsDigit) {
			names = append(names, Name{Value: word, After: contextBefore(output, span[0])})
		}
	}
	return names
}

// contextBefore returns the text just before an offset, on the same line and without its digits.
func contextBefore(output string, offset int) string {
	text := output[max(0, offset-contextBytes):offset]
	text = text[strings.LastIndexByte(text, '\n')+1:]
	text = strings.ToValidUTF8(text, "")
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// generatedNames returns the names that first appear in the output of step i, and that are used after it.
func (r *Recording) generatedNames(i int, output string) (names []Name) {
	candidates := namesIn(output)
	if len(candidates) == 0 {
		return nil
	}
	earlier := searchText(r.Steps[:i+1]...)
	later := r.searchTextAfter(i)
	for _, name := range candidates {
		listed := slices.ContainsFunc(names, func(n Name) bool { return n.Value == name.Value })
		if !listed && strings.Contains(later, name.Value) && !strings.Contains(earlier, name.Value) {
			names = append(names, name)
		}
	}
	return names
}

// searchText joins all the text of some steps in which a name could occur.
func searchText(steps ...Step) string {
	var b strings.Builder
	for _, step := range steps {
		b.WriteString(strings.Join(slices.Concat(step.Argv, step.Before.paths()), "\n") + "\n")
		for _, name := range step.Names {
			b.WriteString(name.Value + "\n")
		}
		for _, file := range step.Before.Files {
			b.WriteString(file.Text)
		}
	}
	return b.String()
}

// searchTextAfter is searchText for all that follows step i, the artifacts included.
func (r *Recording) searchTextAfter(i int) string {
	parts := []string{searchText(r.Steps[i+1:]...) + searchText(Step{Before: r.After})}
	for _, a := range r.Artifacts {
		parts = append(parts, a.Path)
	}
	return strings.Join(parts, "\n")
}

// nameMarkers returns markers that turn each recorded name into its counterpart in the replayed step's output.
func nameMarkers(recorded []Name, output string) (found markers) {
	if len(recorded) == 0 {
		return nil
	}
	candidates := namesIn(output)
	for _, old := range recorded {
		if strings.Contains(output, old.Value) {
			continue // it has not changed
		}
		if current, ok := old.counterpartIn(candidates); ok {
			found = append(found, marker{name: old.Value, value: current.Value})
		}
	}
	return found
}

// counterpartIn returns the candidate that comes after the same text, preferring one of the same length.
func (n Name) counterpartIn(candidates []Name) (Name, bool) {
	at := slices.IndexFunc(candidates, func(c Name) bool { return c.After == n.After && len(c.Value) == len(n.Value) })
	if at < 0 && n.After != "" {
		at = slices.IndexFunc(candidates, func(c Name) bool { return c.After == n.After })
	}
	if at < 0 {
		return Name{}, false
	}
	return candidates[at], true
}
