package node

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"skill-publish-verify/internal/lang/runs"
)

// maxValueBytes bounds a string, since each assignment could double one.
const maxValueBytes = 2000

// value is a string, or a list of them, as far as reading tells.
type value struct {
	words  []string
	isList bool
}

var unknown = value{words: []string{runs.Unknown}}

func (v value) text() string {
	if v.isList {
		return runs.Unknown
	}
	return v.words[0]
}

// scope has the values of the variables of one pair of brackets.
type scope struct {
	outer  *scope
	values map[string]value
}

func (s *scope) set(name string, v value) {
	if s.values == nil {
		s.values = map[string]value{}
	}
	s.values[name] = v
}

// holder returns the scope that has a variable, or nil.
func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.outer {
		if _, ok := s.values[name]; ok {
			return s
		}
	}
	return nil
}

// evaluate returns the value of an expression that is made of strings, lists, variables and "+".
func (s *scope) evaluate(ts tokens) value {
	if ts.at(len(ts)-1).kind == js.SemicolonToken || ts.at(len(ts)-1).kind == js.CommaToken {
		ts = ts[:len(ts)-1]
	}
	isOtherOperator := func(t token) bool { return js.IsOperator(t.kind) && t.kind != js.AddToken || t.text == "?" }
	if slices.ContainsFunc(ts, isOtherOperator) {
		return unknown
	}
	var text strings.Builder
	for len(ts) > 0 {
		plus := slices.IndexFunc(ts, func(t token) bool { return t.kind == js.AddToken })
		if plus < 0 && text.Len() == 0 {
			return s.operand(ts)
		}
		if plus < 0 {
			plus = len(ts)
		}
		text.WriteString(s.operand(ts[:plus]).text())
		ts = ts[min(plus+1, len(ts)):]
	}
	return stringValue(text.String())
}

func stringValue(text string) value {
	if text == "" || len(text) > maxValueBytes {
		return unknown
	}
	return value{words: []string{text}}
}

func (s *scope) operand(ts tokens) value {
	first := ts.at(0)
	switch {
	case ts.has(0, "process", ".", "execPath"):
		return stringValue("node")
	case ts.has(0, "path", ".") && len(ts) == 4, ts.has(0, "join", "("), ts.has(0, "resolve", "("):
		parts := ts[len(ts)-1].inside
		if last := parts.at(len(parts) - 1); last.isLiteral() {
			return stringValue(runs.Unknown + "/" + last.value())
		}
	case ts.has(1, ".", "join", "(") && len(ts) == 4 && ts[3].inside.at(0).isLiteral():
		return stringValue(strings.Join(s.operand(ts[:1]).words, ts[3].inside[0].value()))
	case len(ts) != 1:
	case first.isLiteral():
		return stringValue(first.value())
	case first.kind == js.TemplateStartToken:
		return s.template(first)
	case first.kind == js.OpenBracketToken:
		return s.list(first.inside)
	case s.holder(first.text) != nil:
		return s.holder(first.text).values[first.text]
	}
	return unknown
}

func (s *scope) list(items tokens) value {
	const maxWords = 50
	list := value{isList: true}
	for _, item := range items[:min(len(items), 4*maxWords)].split() {
		if item.at(0).kind == js.EllipsisToken {
			list.words = append(list.words, s.evaluate(item[1:]).words...)
		} else {
			list.words = append(list.words, s.evaluate(item).text())
		}
	}
	list.words = list.words[:min(len(list.words), maxWords)]
	return list
}

func (s *scope) template(t token) value {
	var text strings.Builder
	text.WriteString(t.value())
	start := 0
	for i, piece := range t.inside {
		if piece.kind == js.TemplateMiddleToken || piece.kind == js.TemplateEndToken {
			text.WriteString(s.evaluate(t.inside[start:i]).text() + piece.value())
			start = i + 1
		}
	}
	return stringValue(text.String())
}
