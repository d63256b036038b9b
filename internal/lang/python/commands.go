package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// commands returns the scripts that the skill's pyproject.toml files declare.
func commands(s *skill.Skill) []lang.Command {
	var all []lang.Command
	for _, name := range s.Files {
		if path.Base(name) == "pyproject.toml" && !skill.IsMaterial(name) {
			all = append(all, commandsIn(s, name)...)
		}
	}
	return all
}

// scriptTable is [project] or [tool.poetry]. Poetry also allows a table for a script.
type scriptTable struct {
	Name    string
	Scripts map[string]any
}

func commandsIn(s *skill.Skill, file string) []lang.Command {
	var manifest struct {
		Project scriptTable
		Tool    struct{ Poetry scriptTable }
	}
	text, _ := s.Read(file)
	if toml.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	var all []lang.Command
	for _, table := range []scriptTable{manifest.Project, manifest.Tool.Poetry} {
		for _, name := range slices.Sorted(maps.Keys(table.Scripts)) {
			command := lang.Command{Name: name, Manifest: file, Package: table.Name, Install: "pip install ."}
			entry, _ := table.Scripts[name].(string)
			command.Entry = entry
			module, _, _ := strings.Cut(entry, ":")
			if loaded := localFiles(s, file, module, nil); module != "" && len(loaded) > 0 {
				command.Target = loaded[len(loaded)-1]
			}
			all = append(all, command)
		}
	}
	return all
}
