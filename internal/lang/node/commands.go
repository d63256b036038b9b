package node

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// commands returns the "bin" entries of the skill's package.json files.
func commands(s *skill.Skill) []lang.Command {
	var all []lang.Command
	for _, name := range s.Files {
		if path.Base(name) == PackageJSON && !skill.IsMaterial(name) {
			all = append(all, commandsIn(s, name)...)
		}
	}
	return all
}

func commandsIn(s *skill.Skill, file string) []lang.Command {
	var manifest struct {
		Name    string
		Bin     json.RawMessage
		Scripts struct{ Build, Prepare, Install, Postinstall string }
	}
	text, _ := s.Read(file)
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	var targets map[string]string
	var only string
	if json.Unmarshal(manifest.Bin, &only) == nil && only != "" {
		targets = map[string]string{path.Base(manifest.Name): only}
	} else if json.Unmarshal(manifest.Bin, &targets) != nil {
		return nil
	}

	scripts := manifest.Scripts
	command := lang.Command{
		Manifest:        file,
		Package:         manifest.Name,
		Install:         "npm install && npm link",
		BuildsOnInstall: scripts.Prepare+scripts.Install+scripts.Postinstall != "",
	}
	if scripts.Build != "" {
		command.Build = "npm install && npm run build"
	}
	var all []lang.Command
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		command.Name = name
		command.Target = path.Join(path.Dir(file), targets[name])
		all = append(all, command)
	}
	return all
}
