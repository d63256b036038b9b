package tree

import (
	"errors"
	"strings"
	"testing"

	js "github.com/ije/esbuild-internal/js_ast"
)

func TestPathOfTheLastExpression(t *testing.T) {
	for script, want := range map[string]string{
		"process.env['A']":                                   "process.env.A",
		"import {env as e} from 'node:process'; e.A":         "process.env.A",
		"const {exec: run} = require('child_process'); run":  "child_process.exec",
		"let m; try { m = await import('m') } catch {}; m.a": "m.a",
		"let m = require('m'); m = other; m.a":               "",
		"const process = {}; process.env":                    "",
		"var a = b, b = a; a":                                "",
	} {
		file, err := Parse(script, Syntax{})
		if err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		last := file.Statements[len(file.Statements)-1].Data.(*js.SExpr)
		if got := file.Path(last.Value); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestWhatIsTooLargeOrTooDeepIsNoSyntaxError(t *testing.T) {
	for piece, count := range map[string]int{"(": maxNesting + 1, "a=": maxStretch, ");": maxSize} {
		text := strings.Repeat(piece, count)
		if _, err := Parse(text, Syntax{}); !errors.Is(err, ErrUnread) {
			t.Errorf("%d bytes: got %v", len(text), err)
		}
	}
}
