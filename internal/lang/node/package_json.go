package node

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
)

// PackageJSON is the name of Node's manifest.
const PackageJSON = "package.json"

// npm is Node's lang.Ecosystem.
type npm struct{}

func (npm) Declared(s *skill.Skill) lang.Mentions {
	var mentions lang.Mentions
	for _, name := range s.Files {
		if path.Base(name) != PackageJSON || skill.IsSample(name) {
			continue
		}
		dependencies, _ := readDependencies(s, name) // Install reports a fault in the one that it uses
		for _, d := range dependencies {
			mentions.Packages = append(mentions.Packages, d.Requirement)
		}
	}
	return mentions
}

func (npm) InFile(*skill.Skill, string) lang.Mentions { return lang.Mentions{} }

func (npm) InInstall(_ string, arguments []lang.Argument) lang.Mentions {
	var mentions lang.Mentions
	for _, argument := range arguments {
		for _, name := range lang.PackageNames(argument.Text) {
			mentions.Packages = append(mentions.Packages, argument.Locate(lang.Requirement{Text: name, Name: name}))
		}
	}
	return mentions
}

// dependency is an entry of a package.json.
type dependency struct {
	lang.Requirement
	version string
}

// readDependencies returns what "npm install" would install for a published package.json.
func readDependencies(s *skill.Skill, file string) ([]dependency, error) {
	text, err := s.Read(file)
	if err != nil {
		return nil, err
	}
	if !json.Valid([]byte(text)) {
		problems, _ := contract.Decode(text, new(struct{}))
		return nil, errors.New(problems[0])
	}
	var groups struct {
		Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string
	}
	if err := json.Unmarshal([]byte(text), &groups); err != nil {
		return nil, err
	}
	versions := map[string]string{}
	maps.Copy(versions, groups.PeerDependencies)
	maps.Copy(versions, groups.DevDependencies)
	maps.Copy(versions, groups.OptionalDependencies)
	maps.Copy(versions, groups.Dependencies)

	var dependencies []dependency
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		line := excerpt.LineOf(text, `"`+name+`"`)
		requirement := lang.Requirement{Text: name + "@" + versions[name], Name: name, File: file, Line: line}
		dependencies = append(dependencies, dependency{requirement, versions[name]})
	}
	return dependencies, nil
}

// hasWorkspaces reports whether the root package.json names further packages to install.
func hasWorkspaces(s *skill.Skill) bool {
	var file struct{ Workspaces json.RawMessage }
	text, _ := s.Read(PackageJSON)
	return json.Unmarshal([]byte(text), &file) == nil && file.Workspaces != nil
}
