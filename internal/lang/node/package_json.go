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

const pnpmWorkspace = "pnpm-workspace.yaml"

// npm is Node's lang.Ecosystem.
type npm struct{}

func (npm) Declared(s *skill.Skill) lang.Mentions {
	var mentions lang.Mentions
	for _, name := range s.Files {
		if path.Base(name) != PackageJSON || skill.IsSample(name) {
			continue
		}
		for _, d := range readManifest(s, name).dependencies {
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
	version        string
	forDevelopment bool
}

// manifest is a published package.json.
type manifest struct {
	// dependencies are what "npm install" would install for it.
	dependencies []dependency
	// selfName is the name by which the files below it may import it, if they may.
	selfName      string
	hasWorkspaces bool
	// refusal says why no installer would take it.
	refusal *lang.Refusal
}

func (m *manifest) answersTo(name string) bool { return name == m.selfName }

// packageFile is a package.json as far as installers care. They pass over a group that is no object.
type packageFile struct {
	Name                                                                  any
	Exports, Workspaces                                                   json.RawMessage
	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies json.RawMessage
}

func readManifest(s *skill.Skill, name string) *manifest {
	m := &manifest{}
	refuse := func(line int, problem string) *manifest {
		m.refusal = &lang.Refusal{Place: skill.Place{File: name, Line: line}, Entry: name, Problem: problem}
		return m
	}
	text, err := s.Read(name)
	if err != nil {
		return refuse(1, err.Error())
	}
	var file packageFile
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &file)); ok {
		problems, _ := contract.Decode(text, new(struct{}))
		return refuse(excerpt.LineAt(text, max(0, int(syntax.Offset)-1)), append(problems, syntax.Error())[0])
	}
	if file.Exports != nil {
		m.selfName, _ = file.Name.(string)
	}
	m.hasWorkspaces = file.Workspaces != nil || s.Has(path.Join(path.Dir(name), pnpmWorkspace))

	found := map[string]dependency{}
	// A later group overrides an earlier one.
	groups := []json.RawMessage{file.PeerDependencies, file.DevDependencies, file.Dependencies, file.OptionalDependencies}
	for i, group := range groups {
		var versions map[string]any
		_ = json.Unmarshal(group, &versions)
		for _, key := range slices.Sorted(maps.Keys(versions)) {
			line := excerpt.LineOf(text, `"`+key+`"`)
			version, ok := versions[key].(string)
			if !ok {
				return refuse(line, "the version of "+key+" is not a string")
			}
			requirement := lang.Requirement{Text: key + "@" + version, Name: key, File: name, Line: line}
			requirement.Conditional = i == len(groups)-1
			found[key] = dependency{Requirement: requirement, version: version, forDevelopment: i == 1}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		m.dependencies = append(m.dependencies, found[key])
	}
	return m
}
