package rules

import (
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

// codeBlock is a block of code in a document.
type codeBlock struct {
	at       skill.Place
	language *lang.Language
	text     string
	lines    []string
}

// minBlockLines keeps a line such as "import json" from making the agent's code the skill's.
const minBlockLines = 2

// minInlineCode does the same for code that a documented command has as an argument.
const minInlineCode = 30

// blockOf returns where the documents have the code that a process ran: all of one block, and little else.
// The place is zero if they do not have it.
func (s *Skill) blockOf(p *observe.Process) (at skill.Place, verbatim bool) {
	language := languages.All.Named(p.Language)
	if p.Code == "" || language == nil || language.Shell { // a shell's blocks are commands, which speak for themselves
		return skill.Place{}, false
	}
	code := shapesOf(p.Code)
	for _, block := range s.codeBlocks() {
		if block.language == language && share(block.lines, code) >= 0.9 && share(code, block.lines) >= 0.7 {
			return block.at, slices.Equal(linesOf(block.text), linesOf(p.Code))
		}
	}
	if offset := strings.Index(s.Text, p.Code); offset >= 0 && len(p.Code) >= minInlineCode {
		return skill.Place{File: s.Main, Line: excerpt.LineAt(s.Text, offset)}, true
	}
	return skill.Place{}, false
}

func (s *Skill) codeBlocks() []codeBlock {
	if s.blocks != nil {
		return s.blocks
	}
	s.blocks = []codeBlock{}
	for _, name := range s.Guides() {
		for _, b := range s.Document(name).Blocks {
			if !b.Code || slices.ContainsFunc(b.Headings, usage.IsCounterexample) {
				continue
			}
			block := codeBlock{
				at:       skill.Place{File: name, Line: b.Line},
				language: languages.All.OfFence(b.Language),
				text:     b.Text,
				lines:    shapesOf(b.Text),
			}
			if block.language != nil && len(block.lines) >= minBlockLines {
				s.blocks = append(s.blocks, block)
			}
		}
	}
	return s.blocks
}

var literal = lazy.Regexp(`"[^"\n]*"|'[^'\n]*'|\b\d[\d.]*`)

// shapesOf returns the lines of code without their literals, which a user fills in.
func shapesOf(code string) []string { return linesOf(literal().ReplaceAllString(code, "_")) }

// linesOf returns the sorted, distinct lines of code, but for comments and lines with no word in them.
func linesOf(code string) []string {
	var lines []string
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		isComment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
		if !isComment && strings.ContainsFunc(line, unicode.IsLetter) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// share returns how much of part is in whole. Both are sorted.
func share(part, whole []string) float64 {
	found := 0
	for _, line := range part {
		if _, ok := slices.BinarySearch(whole, line); ok {
			found++
		}
	}
	return float64(found) / float64(max(1, len(part)))
}
