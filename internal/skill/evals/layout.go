package evals

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// listKeys are the names that the list of entries goes by.
	listKeys = []string{"evals", "evaluations", "cases", "test_cases", "tests"}
	// ownKeys are found only in an entry of an evals.json.
	ownKeys = []string{
		"question", "assertions", "expectations", "expected_output", "ground_truth", "expected_behavior",
		"expected_skill", "should_trigger", "skill_should_trigger",
	}
	// foreignKeys mark a task or a case, which may have a "prompt" or come in a list too.
	foreignKeys = []string{"expect", "checks", "judgeRubric", "fixtureDir", "skill_path", "demand"}
)

// Recognize reports whether the text of the file at path is meant as an evals.json.
func Recognize(path, text string) bool {
	l := layoutOf(text)
	hasAny := func(keys []string) bool {
		return slices.ContainsFunc(l.entries, func(entry json.RawMessage) bool { return objectOf(entry).has(keys...) })
	}
	switch {
	case l.top.has("evals"):
		return true
	case l.top.has(foreignKeys...), l.key == "" && hasAny(foreignKeys):
		return false
	case strings.EqualFold(filepath.Base(path), FileName):
		return true
	default:
		return !l.single && hasAny(ownKeys)
	}
}

// layout is where a file has its entries: in a list under a key, in a bare list, or as the only object.
type layout struct {
	top     object
	key     string
	single  bool
	entries []json.RawMessage
}

func layoutOf(text string) layout {
	data := []byte(text)
	l := layout{top: objectOf(data)}
	if l.top == nil {
		_ = json.Unmarshal(data, &l.entries) // anything but a list has no entries
		return l
	}
	for _, key := range listKeys {
		if json.Unmarshal(l.top.get(key), &l.entries) == nil {
			l.key = key
			return l
		}
	}
	if l.top.has(promptKeys...) {
		l.single = true
		l.entries = []json.RawMessage{data}
	}
	return l
}

// promptKeys are the names of what the user asks in an entry.
var promptKeys = []string{"prompt", "question", "task", "query", "input"}

// object is a JSON object whose keys match in any spelling, as in contract.Decode. Unlike that, it keeps a null.
type object map[string]json.RawMessage

// objectOf returns nil for JSON that is not an object.
func objectOf(data []byte) object {
	var members map[string]json.RawMessage
	if json.Unmarshal(data, &members) != nil || members == nil {
		return nil
	}
	o := object{}
	for key, value := range members {
		o[foldKey(key)] = value
	}
	return o
}

func (o object) get(key string) json.RawMessage { return o[foldKey(key)] }

func (o object) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o.get(key) != nil })
}

// text returns the first of the keys' values that is text and not blank.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		var text string
		if json.Unmarshal(o.get(key), &text) == nil && !isBlank(text) {
			return text
		}
	}
	return ""
}

var keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")

func foldKey(key string) string { return strings.ToLower(keySeparators.Replace(key)) }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
