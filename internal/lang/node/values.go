package node

import (
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/lang/runs"
)

// These bound a value, since each assignment could double one.
const (
	maxValueBytes = 2000
	maxWords      = 50
)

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

func stringValue(text string) value {
	if text == "" || len(text) > maxValueBytes {
		return unknown
	}
	return value{words: []string{text}}
}

// evaluate returns the value of an expression that is made of strings, lists, variables and "+".
func (r *reader) evaluate(e js.Expr) value {
	if v := r.Variable(e); v != nil {
		if _, known := r.values[v]; !known {
			r.values[v] = unknown // in case it is made of itself
			r.values[v] = r.evaluate(v.Value())
		}
		return r.values[v]
	}
	switch d := e.Data.(type) {
	case *js.EString:
		return stringValue(tree.Text(d.Value))
	case *js.ETemplate:
		return r.template(d)
	case *js.EArray:
		return r.list(d.Items)
	case *js.EBinary:
		if d.Op == js.BinOpAdd {
			return stringValue(r.evaluate(d.Left).text() + r.evaluate(d.Right).text())
		}
	case *js.EDot:
		if d.Name == "execPath" && r.Path(d.Target) == "process" {
			return stringValue("node")
		}
	case *js.ECall:
		return r.joined(d)
	}
	return unknown
}

// joined returns the value of path.join(..., "name") or of list.join(" ").
func (r *reader) joined(call *js.ECall) value {
	name := r.LastName(call.Target)
	if name != "join" && name != "resolve" {
		return unknown
	}
	last, ok := tree.Literal(tree.At(call.Args, len(call.Args)-1))
	owner, _ := tree.Member(call.Target)
	switch {
	case !ok:
	case strings.HasPrefix(r.Path(call.Target), "path."):
		return stringValue(runs.Unknown + "/" + last)
	case name == "join":
		return stringValue(strings.Join(r.evaluate(owner).words, last))
	}
	return unknown
}

func (r *reader) list(items []js.Expr) value {
	list := value{isList: true}
	for _, item := range items[:min(len(items), maxWords)] {
		if spread, ok := item.Data.(*js.ESpread); ok {
			list.words = append(list.words, r.evaluate(spread.Value).words...)
		} else {
			list.words = append(list.words, r.evaluate(item).text())
		}
	}
	list.words = list.words[:min(len(list.words), maxWords)]
	return list
}

func (r *reader) template(t *js.ETemplate) value {
	if t.TagOrNil.Data != nil {
		return unknown
	}
	var text strings.Builder
	text.WriteString(tree.Text(t.HeadCooked))
	for _, part := range t.Parts {
		text.WriteString(r.evaluate(part.Value).text() + tree.Text(part.TailCooked))
	}
	return stringValue(text.String())
}
