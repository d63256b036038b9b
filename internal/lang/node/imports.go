package node

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"skill-publish-verify/internal/lang"
)

func importsIn(text string) []lang.Import { return read(text).Imports }

// readImport reads the import or export statement, or the call of require or import, that starts at i.
func (r *reader) readImport(ts tokens, i int, at place) {
	t := ts[i]
	if ts.at(i-1).kind == js.DotToken || t.text != "import" && t.text != "export" && t.text != "require" {
		return
	}
	if specifier := loadedAt(ts, i); specifier != "" {
		if t.text == "import" && isTypeImport(ts, i) {
			return
		}
		isCaught := ts.has(i+2, ".", "catch")
		r.imports = append(r.imports, lang.Import{
			Name:     specifier,
			Line:     t.line,
			Optional: at.Optional || isCaught,
			Guarded:  at.Handled || isCaught,
			Deferred: at.deferred,
			Dynamic:  t.text == "import",
		})
		return
	}
	if t.text == "require" {
		return
	}
	clause, specifier := importStatement(ts[i+1:])
	if specifier == "" || hasOnlyTypes(clause) { // types vanish before the code runs
		return
	}
	r.imports = append(r.imports, lang.Import{Name: specifier, Line: t.line})
	if isChildProcess(specifier) {
		r.bindAll(clause)
	}
}

// loadedAt returns the specifier of a require("x") or import("x") that starts at i, or "".
func loadedAt(ts tokens, i int) string {
	if !ts.has(i, "require", "(") && !ts.has(i, "import", "(") {
		return ""
	}
	arguments := ts[i+1].inside
	if !arguments.at(0).isLiteral() || len(arguments) > 1 && arguments[1].kind != js.CommaToken {
		return ""
	}
	return arguments[0].value()
}

// isTypeImport tells TypeScript's import("x").Type from a call, whose promise has only its methods.
func isTypeImport(ts tokens, i int) bool {
	hasMember := ts.at(i+2).kind == js.DotToken && ts.at(i+4).kind != js.OpenParenToken
	return hasMember || ts.at(i-1).kind == js.TypeofToken
}

// importStatement reads what follows "import" or "export". specifier is "" if no module is loaded.
func importStatement(ts tokens) (clause tokens, specifier string) {
	if ts.at(0).kind == js.StringToken {
		return nil, ts[0].value()
	}
	const longestClause = 7 // as in: type a, * as b from
	for i, t := range ts[:min(len(ts), longestClause)] {
		if t.kind == js.FromToken && ts.at(i+1).kind == js.StringToken {
			return ts[:i], ts[i+1].value()
		}
		isPart := js.IsIdentifier(t.kind) || t.kind == js.DefaultToken && i > 0 ||
			t.kind == js.CommaToken || t.kind == js.MulToken || t.kind == js.OpenBraceToken
		if !isPart {
			break
		}
	}
	return nil, ""
}

func hasOnlyTypes(clause tokens) bool {
	if len(clause) > 1 && clause[0].text == "type" && clause[1].kind != js.CommaToken {
		return true
	}
	if len(clause) != 1 || len(clause[0].inside) == 0 {
		return false
	}
	return !slices.ContainsFunc(clause[0].inside.split(), func(member tokens) bool {
		return len(member) < 2 || member[0].text != "type"
	})
}

func isChildProcess(specifier string) bool {
	return strings.TrimPrefix(specifier, "node:") == "child_process"
}

// bindAll takes in the names that an import clause, or the left of an assignment, gives to child_process.
func (r *reader) bindAll(clause tokens) {
	for _, part := range clause.split() {
		if len(part) == 0 {
			continue
		}
		if part[0].kind != js.OpenBraceToken {
			r.bindings[part[len(part)-1].text] = ""
			continue
		}
		for _, member := range part[0].inside.split() { // "exec", "exec as run" or "exec: run"
			r.bindings[member.at(len(member)-1).text] = member.at(0).text
		}
	}
}
