package recording

import (
	"path"
	"slices"
	"strings"
)

// renames has today's counterparts of the generated names in a recording.
type renames struct {
	to map[string]string
	// lengths are those of the recorded names, in ascending order. There are few, however many names there are.
	lengths []int
}

func (r *renames) add(old, current string) {
	if old == "" {
		return
	}
	if r.to == nil {
		r.to = map[string]string{}
	}
	r.to[old] = current
	if at, known := slices.BinarySearch(r.lengths, len(old)); !known {
		r.lengths = slices.Insert(r.lengths, at, len(old))
	}
}

// apply puts today's names in place of the recorded ones.
func (r *renames) apply(text string) string {
	if len(r.to) == 0 {
		return text
	}
	var out strings.Builder
	for at := 0; at < len(text); {
		if old := r.longestAt(text, at); old != "" {
			out.WriteString(r.to[old])
			at += len(old)
		} else {
			out.WriteByte(text[at])
			at++
		}
	}
	return out.String()
}

func (r *renames) longestAt(text string, at int) string {
	for _, length := range slices.Backward(r.lengths) {
		end := at + length
		if end > len(text) || splitsNumber(text, at) || splitsNumber(text, end) {
			continue
		}
		if _, known := r.to[text[at:end]]; known {
			return text[at:end]
		}
	}
	return ""
}

func splitsNumber(text string, at int) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	return isDigit(at-1) && isDigit(at)
}

// learnPrinted finds the counterpart of each recorded name in the replayed step's output: the word in the same slot,
// or else the first that comes after the same text.
func (r *renames) learnPrinted(recorded []Name, output string) {
	printed := map[string]bool{}
	bySlot := map[slot]string{}
	firstAfter := map[string]string{}
	for _, name := range slices.Backward(namesIn(output)) {
		printed[name.Value] = true
		bySlot[name.slot()] = name.Value
		firstAfter[name.After] = name.Value
	}
	for _, old := range recorded {
		current := bySlot[old.slot()]
		if current == "" && old.After != "" {
			current = firstAfter[old.After]
		}
		if current != "" && !printed[old.Value] {
			r.add(old.Value, current)
		}
	}
}

// learnMade finds the counterpart of each recorded path among the sorted ones that the replayed step made.
func (r *renames) learnMade(recorded []MadePath, made []string, words vocabulary) {
	byShape := map[string][]string{}
	for _, name := range made {
		shape := words.pathShape(name)
		byShape[shape] = append(byShape[shape], name)
	}
	for _, old := range recorded {
		name := r.apply(old.Path) // its folder may have been renamed
		alike := byShape[words.pathShape(name)]
		if _, isKept := slices.BinarySearch(made, name); isKept || old.Nth < 0 || old.Nth >= len(alike) {
			continue
		}
		current := alike[old.Nth]
		r.add(old.Path, current)
		if key := mention(old.Path); key != old.Path {
			r.add(key, path.Base(current))
		}
	}
}
