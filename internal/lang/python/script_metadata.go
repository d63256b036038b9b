package python

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

var metadataBlock = lazy.Regexp(`(?m)^# /// script\s*\n((?:#(?: .*)?\n)+?)# ///\s*$`)

// scriptMetadata returns the TOML in a script's PEP 723 block, or "".
func scriptMetadata(s *skill.Skill, name string) string {
	head := strings.ReplaceAll(s.Head(name, headBytes), "\r\n", "\n")
	if !strings.Contains(head, "# /// script") {
		return ""
	}
	at := metadataBlock().FindStringSubmatchIndex(head)
	if at == nil {
		return ""
	}
	// Blank lines stand in for what comes before, so that its lines are the script's.
	before := strings.Repeat("\n", strings.Count(head[:at[2]], "\n")-1)
	return before + strings.ReplaceAll("\n"+head[at[2]:at[3]], "\n#", "\n")
}

// readBlock reads a script's PEP 723 block. It returns nil if there is none.
func readBlock(s *skill.Skill, name string) *manifest {
	text := scriptMetadata(s, name)
	if text == "" {
		return nil
	}
	var block struct {
		Dependencies []string `toml:"dependencies"`
	}
	_ = toml.Unmarshal([]byte(text), &block) // a block that cannot be read promises nothing
	m := &manifest{source: name}
	for _, entry := range block.Dependencies {
		m.add(entry, skill.Place{File: name, Line: excerpt.LineOf(text, entry)})
	}
	for i := range m.requirements {
		m.requirements[i].Inline = true
	}
	return m
}
