package sh

import (
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// loadScript only parses: whatever else a shell script does is its work.
func loadScript(s *skill.Skill, script *lang.Script) [][]string {
	shebang := s.Shebang(script.Name)
	isBash := shebang == "" || strings.Contains(shebang, "bash") || strings.HasSuffix(shebang, "/sh")
	if !isBash || path.Ext(script.Name) == ".zsh" {
		return nil
	}
	// A script turns extglob on as it runs, which parsing alone would miss.
	return [][]string{{"bash", "-n", "-O", "extglob", filepath.Join(s.Dir, script.Name)}}
}
