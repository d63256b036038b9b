package policy

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyLines has the keys of a TOML file in order, as "ignore.0.kind", for messages that name a line.
type keyLines []keyLine

type keyLine struct {
	key  string
	line int
}

// keysIn stops at a fault in the syntax.
func keysIn(text string) (keys keyLines) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	table := ""
	counts := map[string]int{}
	for parser.NextExpression() {
		expression := parser.Expression()
		var parts []string
		line := 0
		for key := expression.Key(); key.Next(); {
			parts = append(parts, string(key.Node().Data))
			line = parser.Shape(key.Node().Raw).Start.Line
		}
		name := strings.Join(parts, ".")
		switch expression.Kind {
		case unstable.ArrayTable:
			counts[name]++
			name = fmt.Sprint(name, ".", counts[name]-1)
			table = name + "."
		case unstable.Table:
			table = name + "."
		default:
			name = table + name
		}
		keys = append(keys, keyLine{name, line})
	}
	return keys
}

// lineOf returns the line of a key, or else of the inline table or list that has it.
func (keys keyLines) lineOf(key string) int {
	line := 1
	for _, k := range keys {
		if k.key == key || strings.HasPrefix(key, k.key+".") {
			line = k.line
		}
	}
	return line
}

// at returns the key whose value is on a line.
func (keys keyLines) at(line int) (key string) {
	for _, k := range keys {
		if k.line <= line {
			key = k.key
		}
	}
	return key
}
