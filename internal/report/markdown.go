package report

import (
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/internal/sys/tty"
)

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "<", "&lt;", "&", "&amp;", "[", `\[`, "*", `\*`, "`", "\\`", "|", `\|`,
)

var markdownUnescapes = strings.NewReplacer(
	`\\`, `\`, "&lt;", "<", "&amp;", "&", `\[`, "[", `\*`, "*", "\\`", "`", `\|`, "|",
)

// markdown returns text as one line of Markdown in which nothing is markup but its `code spans`.
func markdown(text string) string {
	parts := strings.Split(tty.Line(text), "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return markdownEscapes.Replace(tty.Line(text))
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markdownEscapes.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// codeSpan returns text as a code span on one line, whatever backticks it holds.
func codeSpan(text string) string {
	fence := "`"
	pad := ""
	for strings.Contains(text, fence) {
		fence += "`"
		pad = " "
	}
	return fence + pad + tty.Line(text) + pad + fence
}

func codeSpans(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = codeSpan(text)
	}
	return strings.Join(spans, ", ")
}

// row writes a row of a table, from cells that are Markdown already.
func row(w io.Writer, cells ...string) {
	for _, cell := range cells {
		// In a table, a bar has to be escaped even inside a code span.
		fmt.Fprint(w, "| ", strings.ReplaceAll(strings.ReplaceAll(cell, `\|`, "|"), "|", `\|`), " ")
	}
	fmt.Fprintln(w, "|")
}

func tableHead(w io.Writer, titles ...string) {
	row(w, titles...)
	fmt.Fprintln(w, strings.Repeat("|---", len(titles))+"|")
}
