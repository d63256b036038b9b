package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/tty"
)

var (
	//go:embed pages/*.html
	pageFiles embed.FS
	//go:embed pages/style.css
	pageStyle string
	//go:embed pages/filter.js
	pageScript string
)

// page is what the layout that all reports share needs.
type page struct {
	// Kind names the sort of report, and Title what it is about.
	Kind, Title string
	// Verdict is the answer in a word or two, and Tone its colour: pass, fail or inconclusive.
	Verdict string
	Tone    contract.Verdict
	Summary string
	Notes   []string
	// Filters are the tones of the rows, each with its label and count. A page with few rows has none.
	Filters []filter
	// Grid is for the pages of cases and of skills.
	Grid grid
	// Body is for the page's own template.
	Body any
}

type filter struct {
	Tone  contract.Verdict
	Label string
	Count int
}

// minFiltered is the number of rows from which a page offers filters.
const minFiltered = 6

// writePage renders the template of that name in the layout. The page loads
// nothing, and its policy lets no script run but the layout's own.
func writePage(w io.Writer, name string, p page) error {
	p.Filters = usefulFilters(p.Filters)
	layout := template.New("layout.html").Funcs(pageFuncs())
	t, err := layout.ParseFS(pageFiles, "pages/layout.html", "pages/steps.html", "pages/grid.html", "pages/"+name+".html")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// usefulFilters drops the filters that match no row, and all of them if there are few rows.
func usefulFilters(filters []filter) []filter {
	rows := 0
	for _, f := range filters {
		rows += f.Count
	}
	if rows < minFiltered {
		return nil
	}
	return slices.DeleteFunc(filters, func(f filter) bool { return f.Count == 0 })
}

func pageFuncs() template.FuncMap {
	return template.FuncMap{
		"style":      func() template.CSS { return template.CSS(pageStyle) },
		"script":     func() template.JS { return template.JS(pageScript) },
		"scriptHash": scriptHash,
		"end_mark":   func() template.HTML { return generated.ReportEnd },
		"next":       func(i int) int { return i + 1 },

		"faults":      finding.Group,
		"place":       func(p finding.Place) string { return placeName("", p) },
		"otherPlaces": func(f finding.Fault) placeList { return otherPlaces("", f) },
		"kindNames":   kindNames,
		"coverage":    func(c *contract.Coverage) coverage { return coverageOf(c, maxScripts) },
		"traceLimit":  traceLimit,
		"base":        path.Base,

		"text":       tty.Plain,
		"spans":      spans,
		"markdown":   markdownRenderer(),
		"image":      dataURL,
		"count":      count,
		"andMore":    excerpt.AndMore,
		"seconds":    seconds,
		"size":       size,
		"spent":      spent,
		"took":       took,
		"percent":    percent,
		"resultTone": func(r contract.ConditionResult) string { return resultLooks[r].tone },
		"scoreTone":  scoreTone,
		"passOrFail": passOrFail,
		"tone":       toneOf,
		"label":      label,
		"compare":    compare,
		"diffLines":  diffLines,
	}
}

// scriptHash names the layout's script in the page's content security policy.
func scriptHash() string {
	sum := sha256.Sum256([]byte(pageScript))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// spans shows text as it is, but for its `code spans`.
func spans(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(tty.Plain(text)), "`")
	if len(parts)%2 == 0 {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

// dataURL is for an img element, in which not even an SVG runs a script or loads anything.
func dataURL(mediaType string, data []byte) template.URL {
	if !strings.HasPrefix(mediaType, "image/") || mediaType == "image/vnd.mozilla.apng" {
		mediaType = "image/png"
	}
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// tableLines finds a table, which is shown as it was typed. Linking goldmark's
// extension for tables would add most of a millisecond to every exec.
var tableLines = lazy.Regexp(`(?m)^\|.*\n\|[-:| ]+(?:\n\|.*)*$`)

// markdownRenderer returns a function that renders an agent's Markdown. Its
// parser does not know HTML, so any that the text holds is shown as text.
func markdownRenderer() func(string) (template.HTML, error) {
	noHTML := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	renderer := goldmark.New(goldmark.WithParser(noHTML))
	return func(text string) (template.HTML, error) {
		fenced := tableLines().ReplaceAllString(tty.Plain(text), "\n~~~~~\n$0\n~~~~~\n")
		var b bytes.Buffer
		err := renderer.Convert([]byte(fenced), &b)
		return template.HTML(b.String()), err
	}
}

// without removes the parsers that have the type of unwanted.
func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool {
		return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted)
	})
}
