package edit

import (
	"sort"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// maxBytes bounds a file that is edited.
const maxBytes = 16 << 20

const utf8Mark = "\ufeff"

// Text is a file as the rules read it. Its edits are in the file's own encoding and line ends.
type Text struct {
	// Content has no byte order mark, and line feeds for line ends. Bytes that are not UTF-8 stay as they are.
	Content string

	path string
	raw  string
	// mark is the byte order mark, and utf16 is nil for any other encoding.
	mark  string
	utf16 encoding.Encoding
	// decoded is Content with the file's own line ends.
	decoded string
	// crlfs has the offset in Content of each line feed that stands for CRLF, and starts that of each line.
	crlfs  []int
	starts []int
}

func (e *Editor) open(name string) *Text {
	file := e.realPath(name)
	if file == "" || !e.skill.HasFile(name) {
		return nil
	}
	raw := e.skill.Head(name, maxBytes+1)
	if len(raw) > maxBytes {
		return nil
	}
	return newText(file, raw)
}

func newText(path, raw string) *Text {
	t := &Text{path: path, raw: raw}
	switch {
	case strings.HasPrefix(raw, utf8Mark):
		t.mark = utf8Mark
	case strings.HasPrefix(raw, "\xff\xfe"):
		t.mark = raw[:2]
		t.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(raw, "\xfe\xff"):
		t.mark = raw[:2]
		t.utf16 = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	t.decoded = raw[len(t.mark):]
	if t.utf16 != nil {
		t.decoded, _ = t.utf16.NewDecoder().String(t.decoded) // damage shows in the check below
	}
	if strings.Contains(t.decoded, "\x00") || t.mark+t.encode(t.decoded) != raw {
		return nil
	}
	t.findLines()
	return t
}

func (t *Text) findLines() {
	content := make([]byte, 0, len(t.decoded))
	t.starts = []int{0}
	for i := 0; i < len(t.decoded); i++ {
		c := t.decoded[i]
		if strings.HasPrefix(t.decoded[i:], "\r\n") {
			t.crlfs = append(t.crlfs, len(content))
			i++
		}
		if c == '\r' || c == '\n' {
			c = '\n'
			t.starts = append(t.starts, len(content)+1)
		}
		content = append(content, c)
	}
	t.Content = string(content)
}

func (t *Text) encode(text string) string {
	if t.utf16 != nil {
		text, _ = t.utf16.NewEncoder().String(text) // UTF-16 has every character
	}
	return text
}

// Lines returns the number of the last line, which is empty if the file ends in a line end.
func (t *Text) Lines() int { return len(t.starts) }

// Line returns a line without its end, and its offset. Past the last it returns "" and the end of Content.
func (t *Text) Line(number int) (line string, start int) {
	if number < 1 || number > len(t.starts) {
		return "", len(t.Content)
	}
	start = t.starts[number-1]
	line, _, _ = strings.Cut(t.Content[start:], "\n")
	return line, start
}

// Replace puts text in place of a part of Content.
func (t *Text) Replace(start, end int, text string) Edit {
	text = strings.ReplaceAll(text, "\n", t.lineEndNear(start))
	return Edit{Path: t.path, Start: t.rawOffset(start), End: t.rawOffset(end), New: t.encode(text)}
}

// Insert puts text at an offset of Content.
func (t *Text) Insert(at int, text string) Edit { return t.Replace(at, at, text) }

// InsertLast is Insert for the text that closes a list, to which other fixes may add at the same offset.
func (t *Text) InsertLast(at int, text string) Edit {
	e := t.Insert(at, text)
	e.Last = true
	return e
}

// InsertAfter adds lines, given without the last line end, after a line. A file with no final line end gains none.
func (t *Text) InsertAfter(number int, lines string) Edit {
	if number == 0 {
		return t.Insert(0, lines+"\n")
	}
	line, start := t.Line(number)
	return t.Insert(start+len(line), "\n"+lines)
}

// Append adds lines at the end, as InsertAfter does.
func (t *Text) Append(lines string) Edit {
	last := t.Lines()
	if line, _ := t.Line(last); line == "" {
		last--
	}
	return t.InsertAfter(last, lines)
}

// AsUTF8 saves the file as UTF-8 with no byte order mark.
func (t *Text) AsUTF8() Edit {
	if t.utf16 != nil {
		return Edit{Path: t.path, End: len(t.raw), New: strings.TrimLeft(t.decoded, utf8Mark)}
	}
	return Edit{Path: t.path, End: len(t.raw) - len(strings.TrimLeft(t.raw, utf8Mark))}
}

// WithLF takes the carriage returns off the end of each line.
func (t *Text) WithLF() []Edit {
	if t.utf16 != nil {
		return nil
	}
	lines := strings.Split(t.raw, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return []Edit{{Path: t.path, End: len(t.raw), New: strings.Join(lines, "\n")}}
}

func (t *Text) decodedOffset(at int) int { return at + sort.SearchInts(t.crlfs, at) }

func (t *Text) rawOffset(at int) int {
	return len(t.mark) + len(t.encode(t.decoded[:t.decodedOffset(at)]))
}

// lineEndNear returns the end of the line that has an offset, or else that of the line before.
func (t *Text) lineEndNear(at int) string {
	if len(t.starts) == 1 {
		return "\n"
	}
	next := min(sort.SearchInts(t.starts, at+1), len(t.starts)-1)
	return t.decoded[t.decodedOffset(t.starts[next]-1):t.decodedOffset(t.starts[next])]
}
