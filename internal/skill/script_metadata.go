package skill

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/sys/lazy"
)

var scriptMetadata = lazy.Regexp(`(?m)^# /// script\s*\n((?:#(?: .*)?\n)+?)# ///\s*$`)

// ScriptMetadata returns the TOML in a script's PEP 723 block, or "".
func (s *Skill) ScriptMetadata(name string) string {
	head := strings.ReplaceAll(s.Head(name, 16<<10), "\r\n", "\n")
	if !strings.Contains(head, "# /// script") {
		return ""
	}
	m := scriptMetadata().FindStringSubmatchIndex(head)
	if m == nil {
		return ""
	}
	// Blank lines stand in for what comes before, so that its lines are the script's.
	return strings.Repeat("\n", strings.Count(head[:m[2]], "\n")-1) + strings.ReplaceAll("\n"+head[m[2]:m[3]], "\n#", "\n")
}

func (s *Skill) scriptDependencies(name string) []Requirement {
	text := s.ScriptMetadata(name)
	if text == "" {
		return nil
	}
	var block struct {
		Dependencies []string `toml:"dependencies"`
	}
	_ = toml.Unmarshal([]byte(text), &block)
	manifest := Manifest{Source: name}
	for _, entry := range block.Dependencies {
		manifest.add(entry, name, lineOf(text, entry))
	}
	return manifest.Requirements
}
