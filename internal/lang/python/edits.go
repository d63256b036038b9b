package python

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

func added(entry, place string) string { return "added " + entry + " to " + place }

func createRequirements(e *edit.Editor, entry string) edit.Fix {
	t, create := e.Create(requirementsTxt, "")
	if t == nil {
		return edit.Fix{}
	}
	return edit.New(added(entry, requirementsTxt), create, t.Append(entry))
}

// addToRequirements leaves a file alone that a tool compiles, or in which each entry needs a hash.
func (s *supplier) addToRequirements(e *edit.Editor, file, entry string) edit.Fix {
	t := e.Open(file)
	if t == nil || isCompiled().MatchString(t.Content) || s.Skill.Has(strings.TrimSuffix(file, ".txt")+".in") {
		return edit.Fix{}
	}
	return edit.New(added(entry, file), t.Append(entry))
}

var (
	isCompiled = lazy.Regexp(`--hash[= ]|--require-hashes|(?i:auto-?generated)|\\\s*\z`)
	// preamble matches a #! line and the declaration of an encoding, which have to come first.
	preamble = lazy.Regexp(`^#(?:!|.*coding[:=])`)
)

func createBlock(e *edit.Editor, script, entry string) edit.Fix {
	t := e.Open(script)
	if t == nil {
		return edit.Fix{}
	}
	after := 0
	for _, number := range []int{1, 2} {
		if line, _ := t.Line(number); preamble().MatchString(line) {
			after = number
		}
	}
	// The fixes of all packages share the first edit and the last, and so make one block.
	_, at := t.Line(after + 1)
	return edit.New(added(entry, "the `# /// script` block of "+script),
		t.Insert(at, blockStart+"\n# dependencies = [\n"),
		t.Insert(at, "#   "+strconv.Quote(entry)+",\n"),
		t.InsertLast(at, "# ]\n"+blockEnd+"\n"))
}

// addToFrontmatter takes a list in either style, and names with commas between them.
func (s *supplier) addToFrontmatter(e *edit.Editor, entry string) edit.Fix {
	t := e.Open(s.Skill.Main)
	field, _ := s.Skill.Front.Get("dependencies")
	if t == nil || field.Broken {
		return edit.Fix{}
	}
	done := added(entry, "`dependencies` in the frontmatter")
	item := entry
	if leadingName().FindString(entry) != entry {
		item = strconv.Quote(entry)
	}
	list := field.Value
	if list.Kind == yaml.ScalarNode {
		line, start := t.Line(field.Line)
		at := strings.Index(line, list.Value)
		if at < 0 || item != entry {
			return edit.Fix{}
		}
		at += len(strings.TrimRight(list.Value, "]"))
		return edit.New(done, t.Insert(start+at, ", "+entry))
	}
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		return edit.Fix{}
	}
	last := list.Content[len(list.Content)-1]
	line, start := t.Line(last.Line)
	at := strings.LastIndex(line, last.Value)
	indent, _, isItem := strings.Cut(line, "- ")
	switch {
	case last.Kind != yaml.ScalarNode || at < 0:
		return edit.Fix{}
	case list.Style&yaml.FlowStyle == 0 && isItem:
		return edit.New(done, t.InsertAfter(last.Line, indent+"- "+item))
	case last.Style != 0: // past its closing quote
		at++
	}
	return edit.New(done, t.Insert(start+min(at+len(last.Value), len(line)), ", "+item))
}

var uvRunWords = lazy.Regexp(`\buv +run\b`)

// addToUVRuns adds --with to each documented command that starts a script as one launch does.
func (s *supplier) addToUVRuns(e *edit.Editor, like lang.Launch, entry string) edit.Fix {
	option := "--with " + shell.Quote(entry)
	var parts []edit.Fix
	for _, launch := range s.Launches() {
		if launch.Script != like.Script || !slices.Equal(launch.Lead, like.Lead) {
			continue
		}
		t := e.Open(launch.File)
		if t == nil || launch.File == launch.Script {
			return edit.Fix{}
		}
		line, start := t.Line(launch.Line)
		found := uvRunWords().FindAllStringIndex(line, -1)
		if len(found) != 1 {
			return edit.Fix{}
		}
		done := added("`"+option+"`", "each `uv run` of "+path.Base(launch.Script))
		parts = append(parts, edit.New(done, t.Insert(start+found[0][1], " "+option)))
	}
	return edit.All(parts...)
}
