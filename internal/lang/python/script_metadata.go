package python

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
)

// The lines around a PEP 723 block.
const (
	blockStart = "# /// script"
	blockEnd   = "# ///"
)

// block is a script's PEP 723 block.
type block struct {
	line int
	// toml has blank lines for what comes before, so that its lines are the script's.
	toml string
	// problem says why uv would not get as far as the TOML.
	problem string
}

// findBlock finds the block as uv does. It returns nil if the script has none.
func findBlock(s *skill.Skill, name string) *block {
	head := s.Head(name, headBytes)
	if !strings.Contains(head, blockStart) {
		return nil
	}
	text, _ := s.Read(name)
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimRight(line, " \t") == blockStart })
	if start < 0 {
		return nil
	}
	content, closed := blockContent(lines[start+1:])
	b := &block{line: start + 1, toml: strings.Repeat("\n", start+1) + strings.Join(content, "\n")}
	switch rest := lines[start+1+len(content):]; {
	case lines[start] != blockStart:
		b.problem = "uv does not see the block, because of the space after `" + blockStart + "`"
	case strings.HasPrefix(head, "\ufeff"+blockStart):
		b.problem = "uv does not see the block, because a byte order mark comes before it"
	case !closed:
		b.problem = "the block must end with the line `" + blockEnd + "`, and each line in it be `#` or start with `# `"
	case hasBlock(rest):
		b.problem = "the script has more than one `" + blockStart + "` block"
	}
	return b
}

// blockContent returns what stands in the comment lines before the last one that can close a block.
func blockContent(lines []string) (content []string, closed bool) {
	end := -1
	for i, line := range lines {
		if line != "#" && !strings.HasPrefix(line, "# ") {
			break
		}
		if line == blockEnd {
			end = i
		}
		content = append(content, line[1:])
	}
	if end < 0 {
		return content, false
	}
	return content[:end], true
}

func hasBlock(lines []string) bool {
	start := slices.Index(lines, blockStart)
	if start < 0 {
		return false
	}
	_, closed := blockContent(lines[start+1:])
	return closed
}

// scriptMetadata returns the TOML in a script's PEP 723 block, or "".
func scriptMetadata(s *skill.Skill, name string) string {
	if b := findBlock(s, name); b != nil {
		return b.toml
	}
	return ""
}

// readBlock reads a script's PEP 723 block. It returns nil if there is none.
func readBlock(s *skill.Skill, name string) *manifest {
	b := findBlock(s, name)
	if b == nil {
		return nil
	}
	m := &manifest{source: name}
	placeOf := func(part string) skill.Place { return skill.Place{File: name, Line: excerpt.LineOf(b.toml, part)} }
	var fields struct {
		Dependencies   []string `toml:"dependencies"`
		RequiresPython string   `toml:"requires-python"`
	}
	switch err := toml.Unmarshal([]byte(b.toml), &fields); {
	case b.problem != "":
		m.refuse(name, skill.Place{File: name, Line: b.line}, b.problem)
	case err != nil:
		m.refuseTOML(err)
	case !isVersionSpec(fields.RequiresPython, true):
		m.refuse(name, placeOf("requires-python"), "`requires-python` is not of a form such as `>=3.10`")
	}
	for _, entry := range fields.Dependencies {
		if at := placeOf(entry); m.accepts(entry, at, true) {
			m.add(entry, at)
		}
	}
	for i := range m.requirements {
		m.requirements[i].Inline = true
	}
	return m
}
