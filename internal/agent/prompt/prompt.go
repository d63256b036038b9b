// Package prompt holds the texts that agents are given, a file each.
package prompt

import (
	"embed"
	"encoding/json"
	"strings"
	"sync"
	"text/template"
)

// Version is stored with datasets, baselines and runs. Raise it with any change
// to a text that could move a score, so that old and new are never compared.
const Version = 1

//go:embed texts
var texts embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"json": asJSON}).ParseFS(texts, "texts/*.md"))
})

// asJSON sets users' text apart from the instructions, whatever it holds.
func asJSON(v any) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(v)
	return b.String(), err
}

// Render returns the text of that name, filled in from data. A text that does not fit its data is a bug, and panics.
func Render(name string, data any) string {
	var b strings.Builder
	if err := templates().ExecuteTemplate(&b, name+".md", data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String()) + "\n"
}
