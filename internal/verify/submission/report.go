package submission

import (
	"fmt"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// ReportFile is the name of the report in a job's directory.
const ReportFile = "skill_verify_report.md"

// sections are the report's required headings; either name will do.
var sections = [][2]string{
	{"Usability score", "可用性评分"},
	{"Sticking points", "卡壳点"},
	{"Documentation issues", "文档问题"},
	{"Artifact conclusion", "产物结论"},
	{"Improvement suggestions", "改进建议"},
}

// Sections returns the headings that a report must have.
func Sections() []string {
	titles := make([]string, len(sections))
	for i, names := range sections {
		titles[i] = names[0]
	}
	return titles
}

// ReadReport reads and checks the report at path, and returns the agent's part of it.
func ReadReport(path string) (string, error) {
	report, err := read(path)
	if err != nil {
		return "", err
	}
	report = WithoutFacts(report)
	return report, reject(path, checkReport(report))
}

func checkReport(report string) (problems []string) {
	o := outline{
		source:  []byte(report),
		current: -1,
		seen:    make([]bool, len(sections)),
		filled:  make([]bool, len(sections)),
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(o.source)), o.visit)
	for i, names := range sections {
		switch {
		case !o.seen[i]:
			problems = append(problems, fmt.Sprintf(`the section %q (%s) is missing; `+
				`add the heading "## %[1]s", outside any code block, with text under it`, names[0], names[1]))
		case !o.filled[i]:
			problems = append(problems, fmt.Sprintf(`the section %q (%s) is empty; `+
				`write under it, even if only "None"`, names[0], names[1]))
		}
	}
	return problems
}

// outline follows a report from top to bottom, noting which sections have text.
type outline struct {
	source []byte
	// current is the section being read, or -1; level is that of its heading.
	current, level int
	seen, filled   []bool
}

// boldLevel is the level of heading that a bold line stands in for.
const boldLevel = 2

var (
	boldLine = lazy.Regexp(`^(?:[^\pL*_]|ℹ)*(?:\*\*(.+?)\*\*|__(.+?)__)(.*)$`)
	// numbering matches what may come before a title: "2.", "IV)", "Part 3:", "一、", emoji.
	numbering = lazy.Regexp(`^[^\pL]*(?:(?:section|part|step)\s+\d+|[ivx]+[.):]|[a-e][.)]|` +
		`第?[一二三四五六七八九十]+(?:部分|节|章)?)?[^\pL]*`)
	letterLikeEmoji = lazy.Regexp(`ℹ|:[a-z0-9_+-]+:`)
	comment         = lazy.Regexp(`(?s)<!--.*?-->`)
)

func (o *outline) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering || node.Type() != ast.TypeBlock {
		return ast.WalkContinue, nil
	}
	content := string(node.Lines().Value(o.source))
	switch node := node.(type) {
	case *ast.Heading:
		if i, rest := sectionOf(content); i >= 0 {
			o.open(i, node.Level, rest)
		} else if node.Level <= o.level {
			o.current = -1
		}
	case *ast.Paragraph, *ast.TextBlock:
		for i := range node.Lines().Len() {
			segment := node.Lines().At(i)
			o.line(strings.TrimSpace(string(segment.Value(o.source))))
		}
	case *ast.HTMLBlock:
		if node.HTMLBlockType != ast.HTMLBlockType2 { // which is a comment
			o.text(content)
		}
	default:
		o.text(content)
	}
	return ast.WalkContinue, nil
}

func (o *outline) line(line string) {
	if m := boldLine().FindStringSubmatch(line); m != nil {
		title := strings.TrimSpace(m[1] + m[2])
		after := strings.TrimSpace(m[3])
		endsInColon := strings.HasSuffix(title, ":") || strings.HasSuffix(title, "：")
		isLabel := endsInColon || !hasWords(after) || strings.IndexAny(after, ":：-–—(（/") == 0
		// A later bold mention of a finished section is just text.
		if i, rest := sectionOf(title + " " + after); i >= 0 && isLabel && !o.filled[i] {
			o.open(i, boldLevel, rest)
			return
		}
	}
	o.text(line)
}

func (o *outline) open(section, level int, rest string) {
	o.current = section
	o.level = level
	o.seen[section] = true
	// "Usability score: 7/10" has its text in the heading; "Usability score (1-10)" does not.
	if at := strings.IndexAny(rest, ":：–—"); at >= 0 && !strings.ContainsAny(rest[:at], "(（") && hasWords(rest[at:]) {
		o.filled[section] = true
	}
}

func (o *outline) text(content string) {
	if o.current >= 0 && strings.TrimSpace(comment().ReplaceAllString(content, "")) != "" {
		o.filled[o.current] = true
	}
}

// sectionOf returns the section that a heading opens, or -1, and what follows its title.
func sectionOf(heading string) (int, string) {
	heading = strings.Join(strings.Fields(strings.ToLower(heading)), " ")
	heading = letterLikeEmoji().ReplaceAllString(heading, "")
	heading = heading[len(numbering().FindString(heading)):]
	for i, names := range sections {
		for j, name := range names {
			if rest, ok := strings.CutPrefix(heading, strings.ToLower(name)); ok {
				return i, strings.Replace(rest, strings.ToLower(names[1-j]), "", 1)
			}
		}
	}
	return -1, ""
}

func hasWords(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
