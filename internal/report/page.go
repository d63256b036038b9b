package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/generated"
)

//go:embed pages
var pageFiles embed.FS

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
	style, _ := pageFiles.ReadFile("pages/style.css")
	script, _ := pageFiles.ReadFile("pages/filter.js")
	digest := sha256.Sum256(script)
	rows := 0
	for _, f := range p.Filters {
		rows += f.Count
	}
	if p.Filters = slices.DeleteFunc(p.Filters, func(f filter) bool { return f.Count == 0 }); rows < minFiltered {
		p.Filters = nil
	}
	t, err := template.New("layout.html").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"end_mark":   func() template.HTML { return generated.ReportEnd },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
		"text":       Plain, "spans": spans, "markdown": markdownRenderer(), "image": dataURL,
		"count": count, "seconds": seconds, "size": size, "spent": spent,
		"percent": percent, "scoreTone": scoreTone, "next": func(i int) int { return i + 1 },
		"took": took, "compare": compare, "passOrFail": passOrFail, "tone": toneOf, "label": label, "diffLines": diffLines,
		"place": func(f contract.Finding) string { return placeOf("", f) },
	}).ParseFS(pageFiles, "pages/layout.html", "pages/"+name+".html")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// spans shows text as it is, but for its `code spans`.
func spans(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(Plain(text)), "`")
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

// tableLines finds a table, which is shown as it was typed. goldmark's extension for tables would add most of a millisecond to every exec.
var tableLines = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\|.*\n\|[-:| ]+(?:\n\|.*)*$`) })

// markdownRenderer returns a function that renders an agent's Markdown. Its
// parser does not know HTML, so any that the text holds is shown as text.
func markdownRenderer() func(string) (template.HTML, error) {
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
	}
	renderer := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))))
	return func(text string) (template.HTML, error) {
		var b bytes.Buffer
		err := renderer.Convert([]byte(tableLines().ReplaceAllString(Plain(text), "\n~~~~~\n$0\n~~~~~\n")), &b)
		return template.HTML(b.String()), err
	}
}
