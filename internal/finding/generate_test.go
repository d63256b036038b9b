package finding

import (
	"cmp"
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

var update = flag.Bool("update", false, "rewrite the files that come from the catalogue")

func TestEveryKindDescribesItself(t *testing.T) {
	for _, kind := range Kinds() {
		if kind.From == 0 || kind.Severity == "" || kind.Summary == "" || kind.Example == "" || kind.Fix == "" {
			t.Errorf("%s needs From, Severity, Summary, Example and Fix", kind.Name)
		}
		if first, _ := Lookup(kind.Name); first != kind {
			t.Errorf("%s is defined twice", kind.Name)
		}
	}
}

func TestGeneratedConstants(t *testing.T) {
	var constants, list strings.Builder
	for _, kind := range Kinds() {
		fmt.Fprintf(&constants, "%s Kind = %q\n", constantName(kind), kind.Name)
		fmt.Fprintf(&list, "%s,\n", constantName(kind))
	}
	source, err := format.Source(fmt.Appendf(nil, constantsFile, &constants, &list))
	if err != nil {
		t.Fatal(err)
	}
	checkCurrent(t, "contract/kinds.go", string(source))
}

const constantsFile = `// Code generated from the catalogue in internal/finding. DO NOT EDIT.

package contract

// Kinds of finding. The manual describes each.
const (
%s)

// Kinds returns every kind of finding.
func Kinds() []Kind {
	return []Kind{
%s}
}
`

func constantName(kind *Kind) string {
	initialisms := map[string]string{"bom": "BOM", "crlf": "CRLF", "md": "MD"}
	words := strings.Split(string(kind.Name), "_")
	for i, word := range words {
		words[i] = cmp.Or(initialisms[word], strings.ToUpper(word[:1])+word[1:])
	}
	return "Kind" + strings.Join(words, "")
}

// pages says which page of the manual has the table of each source.
var pages = map[Activity]string{
	FromLint:       "docs/lint.md",
	FromRun:        "docs/evidence.md",
	FromReplay:     "docs/replay.md",
	FromConfig:     "docs/gate.md",
	FromConditions: "docs/conditions.md",
}

const tableMark = "<!-- This table comes from internal/finding; to renew it, run go generate there. -->\n"

func TestGeneratedTables(t *testing.T) {
	marked := regexp.MustCompile(regexp.QuoteMeta(tableMark) + `(?:\|.*\n)*`)
	for source, page := range pages {
		text := read(t, page)
		if !marked.MatchString(text) {
			t.Errorf("%s needs this line where its table goes: %s", page, tableMark)
		}
		checkCurrent(t, page, marked.ReplaceAllLiteralString(text, tableMark+table(source)))
	}
}

func table(source Activity) string {
	var b strings.Builder
	b.WriteString("| Kind | Meaning | Severity | Fix |\n|---|---|---|---|\n")
	for _, kind := range Kinds() {
		if kind.From&source != 0 {
			fmt.Fprintf(&b, "| `%s` | %s<br>Example: %s | %s | %s |\n",
				kind.Name, kind.Summary, kind.Example, severityCell(kind), kind.Fix)
		}
	}
	return b.String()
}

func severityCell(kind *Kind) string {
	if kind.ErrorWhen == "" {
		return string(kind.Severity)
	}
	return fmt.Sprintf("%s, or %s if:<br>%s", contract.SeverityWarning, kind.Severity, kind.ErrorWhen)
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func checkCurrent(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(filepath.Join("../..", name), []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, name) != want {
		t.Errorf("%s is out of date; run: go generate ./internal/finding", name)
	}
}
