package recording

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/shell"
)

// secretValues are this machine's values of the case's variables, by name.
type secretValues map[string]string

func valuesOf(env *jobenv.Env) secretValues {
	values := secretValues{}
	for _, name := range env.Pass {
		values[name] = os.Getenv(name)
	}
	return values
}

// markersFor returns a marker for each way in which a recording spells a secret.
func (values secretValues) markersFor(r *Recording) []marker {
	var all []marker
	seen := map[string]bool{}
	collect := func(text string) string {
		for _, m := range secret.MarkersIn(text) {
			name := text[m.Start:m.End]
			if value, ok := m.Fill(values); ok && !seen[name] {
				seen[name] = true
				all = append(all, marker{name: name, value: value})
			}
		}
		return text
	}
	r.rewrite(collect)
	return all
}

// fillScript puts the secrets into a command's inline script, each quoted as its place there demands.
func (values secretValues) fillScript(argv []string) []string {
	at := shell.InlineScript(argv)
	if at == 0 {
		return argv
	}
	script := argv[at]
	placed := secret.MarkersIn(script)
	if len(placed) == 0 {
		return argv
	}
	quotings := quotingsOf(script)
	var filled strings.Builder
	done := 0
	for _, m := range placed {
		q := quotings[m.Start]
		if last := len(m.Forms) - 1; last >= 0 && slices.Contains(q.undoes, m.Forms[last]) {
			m.Forms = m.Forms[:last]
		}
		if value, ok := m.Fill(values); ok {
			filled.WriteString(script[done:m.Start])
			filled.WriteString(q.write(value))
			done = m.End
		}
	}
	filled.WriteString(script[done:])
	return slices.Concat(argv[:at], []string{filled.String()}, argv[at+1:])
}

// quoting is a kind of place in a script.
type quoting struct {
	write func(string) string
	// undoes are the forms that, in such a place, were the shell's own quoting. Many values look alike in several.
	undoes []secret.Form
}

var (
	verbatim = &quoting{write: func(value string) string { return value }}
	unquoted = &quoting{shell.Quote, []secret.Form{secret.ShellWord, secret.ShellDouble, secret.JSON, secret.Repr}}
	inSingle = &quoting{secret.ShellSingle.Write, []secret.Form{secret.ShellSingle}}
	inDouble = &quoting{secret.ShellDouble.Write, []secret.Form{secret.ShellDouble, secret.JSON}}
	inDollar = &quoting{secret.Repr.Write, []secret.Form{secret.ShellWord, secret.JSON, secret.Repr}}
)

// quotingsOf returns the quoting at each byte of a script.
func quotingsOf(script string) []*quoting {
	quotings := slices.Repeat([]*quoting{verbatim}, len(script))
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return quotings
	}
	mark := func(n syntax.Node, q *quoting) {
		for i := n.Pos().Offset(); i < min(n.End().Offset(), uint(len(script))); i++ {
			quotings[i] = q
		}
	}
	markLiterals := func(parts []syntax.WordPart, q *quoting) {
		for _, part := range parts {
			if lit, ok := part.(*syntax.Lit); ok {
				mark(lit, q)
			}
		}
	}
	hereDocuments := map[*syntax.Word]bool{}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Redirect:
			hereDocuments[n.Hdoc] = true
		case *syntax.Word:
			if !hereDocuments[n] {
				markLiterals(n.Parts, unquoted)
			}
		case *syntax.DblQuoted:
			markLiterals(n.Parts, inDouble)
		case *syntax.SglQuoted:
			if n.Dollar {
				mark(n, inDollar)
			} else {
				mark(n, inSingle)
			}
		}
		return true
	})
	return quotings
}
