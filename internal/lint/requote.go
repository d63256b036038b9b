package lint

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// keyAndValue matches a line up to its value, at any depth.
	keyAndValue = lazy.Regexp(`^( *(?:- +)?)([\w-]+):(?:[ \t]+|$)`)
	// looksLikeKey matches a line that may be a key with too much space before it.
	looksLikeKey = lazy.Regexp(`\n\s+(?:- |[a-z][\w-]*:(?:\s|$))`)
	// isTextKey is for the keys whose value is never a list or a mapping.
	isTextKey = lang.OneOf("name", "description", "argument-hint", "compatibility", "license", "when_to_use", "title")
)

// span is a part of a text.
type span struct{ start, end int }

// quoteValues puts quotes around the values that YAML cannot read without. It does so only if all can then be read.
func (f *facts) quoteValues() edit.Fix {
	t := f.editor.Open(f.Main)
	if t == nil || f.Front.Lines == 0 {
		return edit.Fix{}
	}
	var keys []string
	var edits []edit.Edit
	var mended strings.Builder
	done := 0
	for number := 2; number < f.Front.Lines; number++ {
		key, value, ok := bareValue(t, number, f.Front.Lines)
		if !ok || value.start < done {
			continue
		}
		text := t.Content[value.start:value.end]
		if strings.ContainsAny(text[:min(1, len(text))], "|>") { // the lines of such a block are text already
			mended.WriteString(t.Content[done:value.end])
			done = value.end
		} else if needsQuotes(key, text) {
			keys = append(keys, key)
			edits = append(edits, quoteEdits(t, value)...)
			mended.WriteString(t.Content[done:value.start] + "'" + strings.ReplaceAll(text, "'", "''") + "'")
			done = value.end
		}
	}
	if skill.ParseFrontmatter(mended.String()+t.Content[done:]).Err != nil {
		return edit.Fix{}
	}
	return edit.New("put quotes around the value of "+strings.Join(keys, " and "), edits...)
}

// bareValue returns the key on a line, and its value with the more indented lines that continue it.
func bareValue(t *edit.Text, number, end int) (key string, value span, ok bool) {
	line, start := t.Line(number)
	match := keyAndValue().FindStringSubmatch(line)
	if match == nil {
		return "", span{}, false
	}
	value = span{start + len(match[0]), start + len(line)}
	for next := number + 1; next < end; next++ {
		line, start := t.Line(next)
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !strings.HasPrefix(line, strings.Repeat(" ", len(match[1])+1)) {
			break
		}
		value.end = start + len(line)
	}
	text := t.Content[value.start:value.end]
	if strings.HasPrefix(text, "\n") && (!isTextKey(match[2]) || looksLikeKey().MatchString(text)) {
		return "", span{}, false
	}
	value.start += len(text) - len(strings.TrimLeft(text, " \t\n"))
	value.end = value.start + len(strings.Trim(text, " \t\n"))
	return match[2], value, true
}

// needsQuotes reports whether a value is not valid, and is plainly meant as text, just as it stands.
func needsQuotes(key, text string) bool {
	if text == "" || looksLikeKey().MatchString(text) || yaml.Unmarshal([]byte("key: "+text), new(yaml.Node)) == nil {
		return false
	}
	switch first := text[:1]; first {
	case "[", "{":
		return isTextKey(key) && strings.ContainsAny(text, "]}")
	case `"`, "'": // a phrase in quotes begins it, unless these are meant to be around it all
		return !strings.HasSuffix(text, first) && strings.Count(text, first)%2 == 0
	}
	return true
}

// quoteEdits uses double quotes, unless that would take escapes.
func quoteEdits(t *edit.Text, value span) []edit.Edit {
	text := t.Content[value.start:value.end]
	if !strings.ContainsAny(text, `"\`) {
		return []edit.Edit{t.Insert(value.start, `"`), t.Insert(value.end, `"`)}
	}
	edits := []edit.Edit{t.Insert(value.start, "'"), t.Insert(value.end, "'")}
	for i := range len(text) {
		if text[i] == '\'' {
			edits = append(edits, t.Replace(value.start+i, value.start+i+1, "''"))
		}
	}
	return edits
}

// trimOpening takes the spaces off the first line.
func (f *facts) trimOpening() edit.Fix {
	t := f.editor.Open(f.Main)
	if t == nil {
		return edit.Fix{}
	}
	line, _ := t.Line(1)
	return edit.New("removed the space after the first ---", t.Replace(len("---"), len(line), ""))
}

// supplyName quotes a name that YAML takes for a number, or adds the folder's where there is none.
func (f *facts) supplyName() edit.Fix {
	t := f.editor.Open(f.Main)
	if t == nil || f.Front.Err != nil || len(f.Front.Fields) == 0 {
		return edit.Fix{}
	}
	field, given := f.Front.Get("name")
	if given {
		key, value, ok := bareValue(t, field.Line, f.Front.Lines)
		if !ok || key != "name" || t.Content[value.start:value.end] != f.Folder {
			return edit.Fix{}
		}
		return edit.New("put quotes around the value of name", quoteEdits(t, value)...)
	}
	first, _ := t.Line(f.Front.Fields[0].Line)
	line, err := yaml.Marshal(map[string]string{"name": f.Folder})
	if err != nil || whyInvalid(f.Folder) != "" || !strings.HasPrefix(first, f.Front.Fields[0].Key) {
		return edit.Fix{}
	}
	return edit.New("added the folder's name as the name", t.InsertAfter(1, strings.TrimSpace(string(line))))
}
