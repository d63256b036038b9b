package submission

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"skill-publish-verify/internal/sys/generated"
)

// The runner's part of a report stands between these.
const (
	factsBegin = "<!-- skill-publish-verify: begin -->"
	factsEnd   = generated.ReportEnd
)

// WithoutFacts returns the agent's own part of a report, so that the facts are
// added once however often the last step is run, and cannot be supplied ready-made.
func WithoutFacts(report string) string {
	for {
		before, rest, begun := strings.Cut(report, factsBegin)
		if !begun {
			return report
		}
		_, after, ended := strings.Cut(rest, factsEnd)
		if !ended {
			after = rest
		}
		report = before + after
	}
}

// FactsIn returns the runner's part of a report, or "".
func FactsIn(report string) string {
	_, facts, _ := strings.Cut(report, factsBegin)
	return facts
}

// WithFacts returns a report with the runner's facts at its end. A fence or a
// comment that the report leaves open is closed first, or it would swallow them.
func WithFacts(report, facts string) string {
	report = strings.TrimRight(report, "\n") + "\n"
	closers := []string{"", "```\n", "~~~\n", "``````````\n", "-->\n", "</pre></script></style></textarea>\n"}
	for _, closer := range closers {
		source := []byte(report + closer + "\n# probe\n")
		if _, visible := goldmark.DefaultParser().Parse(text.NewReader(source)).LastChild().(*ast.Heading); visible {
			report += closer
			break
		}
	}
	return report + "\n" + factsBegin + "\n\n" + facts + "\n" + factsEnd + "\n"
}
