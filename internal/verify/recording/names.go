package recording

import (
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"
)

// Name is a word that a step printed and that a later one uses, such as the ID
// of a job that the skill started. It will be another in each run.
type Name struct {
	Value string `json:"value"`
	// After is the text before it in the step's output, with its digits left out.
	After string `json:"after"`
}

const contextBytes = 16

var word = lazy.Regexp(`[\w-]{6,}`)

// namesIn returns the words of an output that may be made up, which are those with a digit.
func namesIn(output string) (names []Name) {
	for _, at := range word().FindAllStringIndex(output, -1) {
		value := output[at[0]:at[1]]
		if !strings.ContainsFunc(value, unicode.IsDigit) {
			continue
		}
		before := output[max(0, at[0]-contextBytes):at[0]]
		before = strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:], "")
		names = append(names, Name{value, strings.Join(strings.FieldsFunc(before, unicode.IsDigit), "")})
	}
	return names
}

// namesMadeUp returns the names that step i printed, that it was not given, and that are used after it.
func (r *Recording) namesMadeUp(i int, output string) (names []Name) {
	text := func(steps []Step) string {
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
	candidates := namesIn(output)
	if len(candidates) == 0 {
		return nil
	}
	earlier, later := text(r.Steps[:i+1]), text(append(slices.Clone(r.Steps[i+1:]), Step{Before: r.After}))
	for _, a := range r.Artifacts {
		later += "\n" + a.Path
	}
	for _, name := range candidates {
		known := slices.ContainsFunc(names, func(n Name) bool { return n.Value == name.Value })
		if !known && strings.Contains(later, name.Value) && !strings.Contains(earlier, name.Value) {
			names = append(names, name)
		}
	}
	return names
}

// renamed returns markers that turn each recorded name into the one in today's output.
func renamed(recorded []Name, output string) (found markers) {
	if len(recorded) == 0 {
		return nil
	}
	today := namesIn(output)
	for _, old := range recorded {
		i := slices.IndexFunc(today, func(n Name) bool { return n.After == old.After && len(n.Value) == len(old.Value) })
		if i < 0 {
			i = slices.IndexFunc(today, func(n Name) bool { return n.After == old.After && n.After != "" })
		}
		if i >= 0 && !strings.Contains(output, old.Value) {
			found = append(found, marker{name: old.Value, value: today[i].Value})
		}
	}
	return found
}
