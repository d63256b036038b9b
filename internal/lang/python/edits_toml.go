package python

import (
	"path"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// tomlText is TOML in a file.
type tomlText struct {
	*edit.Text
	// source is the file's content, with blanks for all that is not TOML.
	source string
	// lead begins each of its lines in the file.
	lead string
}

// tomlPlace says where a key of a table is.
type tomlPlace struct {
	// tableLine is the last line that opens a key of the table or the table itself, if all of that key is on it.
	tableLine int
	// keyEnd is the offset after the key, or 0 if there is none.
	keyEnd int
	// last is the last string in the key's list.
	last unstable.Range
	// isDynamic is set if the table says that a tool supplies the key.
	isDynamic bool
}

func (t tomlText) find(table, key string) (place tomlPlace, ok bool) {
	var parser unstable.Parser
	parser.Reset([]byte(t.source))
	lines := excerpt.NewLines(t.source)
	current := ""
	for parser.NextExpression() {
		node := parser.Expression()
		name, end := dottedKey(node)
		if node.Kind != unstable.KeyValue {
			current = "[" + name + "]"
		}
		if current != table {
			continue
		}
		if node.Kind != unstable.KeyValue {
			place.tableLine = lines.At(end)
			continue
		}
		value := node.Value()
		if value.Kind == unstable.String {
			place.tableLine = lines.At(int(value.Raw.Offset + value.Raw.Length - 1))
		}
		if name == key {
			place.keyEnd = end
		}
		for items := value.Children(); items.Next(); {
			if name == key {
				place.last = items.Node().Raw
			}
			place.isDynamic = place.isDynamic || name == "dynamic" && string(items.Node().Data) == key
		}
	}
	return place, parser.Error() == nil
}

func dottedKey(node *unstable.Node) (name string, end int) {
	var parts []string
	for keys := node.Key(); keys.Next(); {
		parts = append(parts, string(keys.Node().Data))
		end = int(keys.Node().Raw.Offset + keys.Node().Raw.Length)
	}
	return strings.Join(parts, "."), end
}

var (
	opensEmptyList = lazy.Regexp(`^\s*=\s*(\[)([ \t]*\])?`)
	// endsItemsLine matches the rest of a line that has one item of a list.
	endsItemsLine = lazy.Regexp(`^\s*(,?)\s*(?:#.*)?$`)
)

// addDependency adds an entry to a table's list, in the style of the last one. firstLine is where a table
// without a header begins.
func (t tomlText) addDependency(table string, firstLine int, entry string) []edit.Edit {
	place, ok := t.find(table, "dependencies")
	item := strconv.Quote(entry)
	switch after := max(place.tableLine, firstLine); {
	case !ok, place.isDynamic, place.keyEnd == 0 && after == 0:
		return nil
	case place.keyEnd == 0:
		line, start := t.Line(after)
		at := start + len(line)
		return []edit.Edit{
			t.Insert(at, "\n"+t.lead+"dependencies = ["),
			t.Insert(at, "\n"+t.lead+"  "+item+","),
			t.InsertLast(at, "\n"+t.lead+"]"),
		}
	case place.last.Length == 0:
		return t.addFirst(place.keyEnd, item)
	}
	start := int(place.last.Offset)
	end := start + int(place.last.Length)
	if t.source[start] == '\'' && !strings.Contains(entry, "'") {
		item = "'" + entry + "'"
	}
	number := excerpt.LineAt(t.source, start)
	line, lineStart := t.Line(number)
	lineEnd := max(end, lineStart+len(line))
	rest := endsItemsLine().FindStringSubmatch(t.source[end:lineEnd])
	indent := t.Content[lineStart:start]
	switch {
	case rest == nil || strings.TrimSpace(t.source[lineStart:start]) != "":
		return []edit.Edit{t.Insert(end, ", "+item)}
	case rest[1] == "" && end == lineEnd:
		return []edit.Edit{t.Insert(end, ",\n"+indent+item)}
	case rest[1] == "":
		return []edit.Edit{t.Insert(end, ","), t.InsertAfter(number, indent+item+",")}
	}
	return []edit.Edit{t.InsertAfter(number, indent+item+",")}
}

// addFirst adds an item to an empty list.
func (t tomlText) addFirst(keyEnd int, item string) []edit.Edit {
	match := opensEmptyList().FindStringSubmatchIndex(t.source[keyEnd:])
	if match == nil {
		return nil
	}
	at := keyEnd + match[3]
	edits := []edit.Edit{t.Insert(at, "\n"+t.lead+"  "+item+",")}
	if closesAtOnce := match[4] >= 0; closesAtOnce {
		edits = append(edits, t.InsertLast(at, "\n"+t.lead))
	}
	return edits
}

func (s *supplier) addToBlock(e *edit.Editor, script, entry string) edit.Fix {
	t := e.Open(script)
	b := findBlock(s.Skill, script)
	if t == nil || b == nil || b.problem != "" {
		return edit.Fix{}
	}
	// Blanks take the place of all else, so that offsets are the script's.
	source := []byte(t.Content)
	_, start := t.Line(b.line + 1)
	_, end := t.Line(strings.Count(b.toml, "\n") + 2)
	for i, c := range source {
		if c != '\n' && (i < start || i >= end || source[i-1] == '\n') {
			source[i] = ' '
		}
	}
	if strings.TrimSpace(b.toml) == "" {
		source = nil
	}
	block := tomlText{Text: t, source: string(source), lead: "# "}
	fix := edit.New(added(entry, "the `# /// script` block of "+script), block.addDependency("", b.line, entry)...)
	return s.andLock(fix, script+".lock", "uv lock --script "+path.Base(script))
}

func (s *supplier) addToProject(e *edit.Editor, file, entry string) edit.Fix {
	t := e.Open(file)
	if t == nil {
		return edit.Fix{}
	}
	fix := edit.New(added(entry, file), tomlText{Text: t, source: t.Content}.addDependency(projectTable, 0, entry)...)
	fix = s.andLock(fix, path.Join(path.Dir(file), "poetry.lock"), "poetry lock")
	return s.andLock(fix, path.Join(path.Dir(file), "uv.lock"), "uv lock")
}

func (s *supplier) addToPoetry(e *edit.Editor, file, name string) edit.Fix {
	t := e.Open(file)
	if t == nil {
		return edit.Fix{}
	}
	place, ok := tomlText{Text: t, source: t.Content}.find(poetryTable, name)
	if !ok || place.tableLine == 0 || place.keyEnd > 0 {
		return edit.Fix{}
	}
	key := name
	if strings.Contains(name, ".") {
		key = strconv.Quote(name)
	}
	fix := edit.New(added(name, file), t.InsertAfter(place.tableLine, key+` = "*"`))
	return s.andLock(fix, path.Join(path.Dir(file), "poetry.lock"), "poetry lock")
}

// andLock tells the user to renew a lock file, if there is one. That takes the network.
func (s *supplier) andLock(fix edit.Fix, lock, command string) edit.Fix {
	if s.Skill.HasFile(lock) {
		fix.Next = "run `" + command + "` to renew " + lock
	}
	return fix
}
