package node

import (
	"encoding/json"
	"path"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

var versions = &lang.Versions{
	Names:    []string{"node", "nodejs", "node.js"},
	Program:  "node",
	Required: requiredVersions,
}

// requiredVersions reads engines.node in a package.json.
func requiredVersions(s *skill.Skill, name string) lang.Range {
	if path.Base(name) != PackageJSON {
		return nil
	}
	var file struct{ Engines struct{ Node string } }
	text, _ := s.Read(name)
	if json.Unmarshal([]byte(text), &file) != nil {
		return nil // the install reports that
	}
	return lang.ParseRange(file.Engines.Node)
}
