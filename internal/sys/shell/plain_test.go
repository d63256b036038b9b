package shell

import (
	"reflect"
	"strings"
	"testing"
)

func TestSpanExamplesAreExamples(t *testing.T) {
	words := strings.Fields("a ./b.py --c d: e,f 1 a=b $a [a] if then elif else fi for in do done while until case " +
		"esac select function time coproc declare local export readonly typeset nameref let . : test")
	for _, first := range words {
		for _, rest := range append(words, "") {
			text := " " + first + "  " + rest
			if got, want := SpanExamples(text), Examples(text); !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %+v, want %+v", text, CommandsOf(got), CommandsOf(want))
			}
		}
	}
}
