package recording

import (
	"index/suffixarray"
	"path"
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
	// Nth is how many other words of its length had come after the same text.
	Nth int `json:"nth,omitempty"`
}

// MadePath is a file or folder with a generated name, which a step made and a later one uses.
type MadePath struct {
	Path string `json:"path"`
	// Nth is how many of the step's other paths have the same shape and sort before it.
	Nth int `json:"nth,omitempty"`
}

const (
	// contextBytes is how much of the text before a name is kept.
	contextBytes = 16
	// minNameBytes is the length from which a name is unlikely to occur by chance.
	minNameBytes = 6
)

var longWord = lazy.Regexp(`[\w-]{6,}`)

// slot is where a name stands in an output.
type slot struct {
	after       string
	length, nth int
}

func (n Name) slot() slot { return slot{n.After, len(n.Value), n.Nth} }

// namesIn returns the words of an output that look generated: long ones with a digit.
func namesIn(output string) (names []Name) {
	seen := map[Name]bool{}
	counts := map[slot]int{}
	for _, span := range longWord().FindAllStringIndex(output, -1) {
		name := Name{Value: output[span[0]:span[1]], After: contextBefore(output, span[0])}
		if seen[name] || !strings.ContainsFunc(name.Value, unicode.IsDigit) {
			continue
		}
		seen[name] = true
		first := name.slot()
		name.Nth = counts[first]
		counts[first]++
		names = append(names, name)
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

// mention returns the end of a path by which a command is known to mean it.
func mention(name string) string {
	if base := path.Base(name); len(base) >= minNameBytes {
		return base
	}
	return name
}

// nameFinder finds the generated names that a recording depends on. It must be asked about the steps in order.
type nameFinder struct {
	// index is of all the text in which a name could be used: the steps, the last changes, and the artifacts.
	index *suffixarray.Index
	// stepEnds has the offset at which each step's text ends, and artifactsAt that at which the artifacts begin.
	stepEnds    []int
	artifactsAt int
	// seenWords and seenPaths were looked up before. Only the first step that shows a name can be its source.
	seenWords, seenPaths map[string]bool
}

func newNameFinder(r *Recording) *nameFinder {
	f := &nameFinder{seenWords: map[string]bool{}, seenPaths: map[string]bool{}}
	var text []byte
	for _, step := range r.Steps {
		text = append(text, step.text()...)
		f.stepEnds = append(f.stepEnds, len(text))
	}
	text = append(text, r.After.text()...)
	f.artifactsAt = len(text)
	for _, a := range r.Artifacts {
		text = append(text, a.Path+"\n"...)
	}
	f.index = suffixarray.New(text)
	return f
}

// firstUse returns the offset at which a name is first used, or -1 if it is not, or was seen before.
func (f *nameFinder) firstUse(name string, seen map[string]bool) int {
	if seen[name] {
		return -1
	}
	seen[name] = true
	offsets := f.index.Lookup([]byte(name), -1)
	if len(offsets) == 0 {
		return -1
	}
	return slices.Min(offsets)
}

// printed returns the names in the output of step i that are first used after it.
func (f *nameFinder) printed(i int, output string) []Name {
	return slices.DeleteFunc(namesIn(output), func(n Name) bool {
		return f.firstUse(n.Value, f.seenWords) < f.stepEnds[i]
	})
}

// made returns those of the sorted paths that step i made whose generated names the agent first used after it.
func (f *nameFinder) made(i int, paths []string, words vocabulary) (made []MadePath) {
	counts := map[string]int{}
	for _, name := range paths {
		if !words.hasGeneratedName(name) {
			continue
		}
		shape := words.pathShape(name)
		if at := f.firstUse(mention(name), f.seenPaths); at >= f.stepEnds[i] && at < f.artifactsAt {
			made = append(made, MadePath{Path: name, Nth: counts[shape]})
		}
		counts[shape]++
	}
	return made
}

// text joins all of a step in which a name could be used.
func (s Step) text() string { return s.Before.text() + strings.Join(s.Argv, "\n") + "\n" }

func (c Changes) text() string {
	parts := c.paths()
	for _, file := range c.Files {
		parts = append(parts, file.Text)
	}
	return strings.Join(parts, "\n") + "\n"
}
