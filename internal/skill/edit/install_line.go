package edit

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	setupHeading = lazy.Regexp(`(?i)^#{2,} +(?:set-?up|requirements|prerequisites|dependencies) *$`)
	introHeading = lazy.Regexp(`(?i)^## +\W*(?:overview|about|intro|purpose|description|summary|when |what )`)
)

// InstallLine has SKILL.md tell its reader to run a command that installs packages.
func (e *Editor) InstallLine(command string) Fix {
	t := e.Open(e.skill.Main)
	if t == nil || strings.ContainsAny(command, "`\r\n") {
		return Fix{}
	}
	done := "said in " + e.skill.Main + " to run `" + command + "`"
	sentence := "Before the first use, run `" + command + "` in the folder that holds this file."

	blocks := e.skill.Document(e.skill.Main).Blocks
	var firstSection *skill.Block
	for _, b := range blocks {
		heading := headingOf(t, b)
		if setupHeading().MatchString(heading) && len(b.Markers) == 0 {
			return New(done, paragraphAfter(t, b.Line, sentence)...)
		}
		if firstSection == nil && strings.HasPrefix(heading, "## ") && !introHeading().MatchString(heading) {
			firstSection = b
		}
	}
	if firstSection != nil && !hasTagAbove(firstSection) {
		_, start := t.Line(firstSection.Line)
		return New(done, t.Insert(start, "## Setup\n\n"), t.Insert(start, sentence+"\n\n"))
	}
	top := e.skill.Front.Lines
	if len(blocks) > 0 && strings.HasPrefix(headingOf(t, blocks[0]), "# ") {
		top = blocks[0].Line
	}
	if top == 0 {
		return Fix{}
	}
	return New(done, paragraphAfter(t, top, sentence)...)
}

// headingOf returns the line of a block that is a heading with # signs, or "".
func headingOf(t *Text, b *skill.Block) string {
	line, _ := t.Line(b.Line)
	if !strings.HasPrefix(line, "#") || b.Code || !slices.Contains(b.Headings, b.Text) {
		return ""
	}
	return line
}

// hasTagAbove reports whether a marker or an anchor stands over a heading. New text must not come between them.
func hasTagAbove(b *skill.Block) bool {
	return len(b.Markers) > 0 || b.Previous != nil && strings.HasPrefix(b.Previous.Text, "<")
}

// paragraphAfter puts a paragraph after a line, with a blank line on each side.
func paragraphAfter(t *Text, number int, text string) []Edit {
	edits := []Edit{t.InsertAfter(number, "\n"+text)}
	if next, start := t.Line(number + 1); next != "" {
		edits = append(edits, t.Insert(start, "\n"))
	}
	return edits
}
