package python

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// headBytes is how much of a script is searched for what it says of itself.
const headBytes = 16 << 10

var (
	systemPackage = lazy.Regexp(`\bpython3-([a-z][\w-]+)`)
	selfInstall   = lazy.Regexp(`["']pip3?["'],\s*["']install["'][^\n]*`)
	quoted        = lazy.Regexp(`["']([A-Za-z][^"'\n]*)["']`)
)

func (pip) Declared(s *skill.Skill) lang.Mentions {
	var mentions lang.Mentions
	for _, m := range manifests(s) {
		mentions.Packages = append(mentions.Packages, m.requirements...)
		for _, entry := range m.others {
			if m.source == sourceFrontmatter || !strings.HasPrefix(entry.text, "-") { // pip passes over "- name"
				mentions.Prose = append(mentions.Prose, entry.text)
			}
		}
		// A refusal is a finding of its own, and what it names is not undeclared as well.
		for _, refusal := range m.refusals {
			mentions.Prose = append(mentions.Prose, refusal.Entry)
		}
		for _, name := range m.optional {
			mentions.Names = append(mentions.Names, lang.Normalize(name))
		}
	}
	return mentions
}

func (pip) InFile(s *skill.Skill, name string) lang.Mentions {
	switch base := path.Base(name); {
	case hasExtension(name), hasPythonShebang(s, name):
		return inScript(s, name)
	case isRequirementsFile(name):
		return lang.Mentions{Packages: readRequirements(s, name).requirements}
	case base == pyprojectToml: // for its optional dependencies
		required := lang.Promised{Packages: readPyproject(s, name).requirements}
		return lang.Mentions{Names: slices.DeleteFunc(quotedNames(s, name), required.Has)}
	case base == "environment.yml", base == "Pipfile", base == "setup.cfg":
		text, _ := s.Read(name)
		return lang.Mentions{Prose: []string{text}}
	}
	return lang.Mentions{}
}

func inScript(s *skill.Skill, name string) lang.Mentions {
	var mentions lang.Mentions
	if block := readBlock(s, name); block != nil {
		mentions.Packages = block.requirements
	}
	if head := s.Head(name, headBytes); strings.Contains(head, "install") {
		mentions.Prose = selfInstall().FindAllString(head, -1)
	}
	if path.Base(name) == "setup.py" {
		mentions.Names = quotedNames(s, name)
	}
	return mentions
}

// quotedNames returns the names in all of a file's strings that read as a requirement.
func quotedNames(s *skill.Skill, name string) []string {
	var names []string
	text, _ := s.Read(name)
	for _, match := range quoted().FindAllStringSubmatch(text, -1) {
		if r, ok := ParseRequirement(match[1]); ok {
			names = append(names, r.Name)
		}
	}
	return names
}

func (pip) InInstall(text string, arguments []lang.Argument) lang.Mentions {
	var mentions lang.Mentions
	for _, match := range systemPackage().FindAllStringSubmatch(text, -1) {
		mentions.Prose = append(mentions.Prose, match[1])
		if name, known := Distribution(match[1]); known {
			mentions.Prose = append(mentions.Prose, name)
		}
	}
	for _, argument := range arguments {
		entries := lang.PackageNames(argument.Text)
		if whole, ok := ParseRequirement(argument.Text); ok && len(entries) <= 1 {
			entries = []string{whole.Text}
		}
		for _, entry := range entries {
			if r, ok := ParseRequirement(entry); ok {
				mentions.Packages = append(mentions.Packages, argument.Locate(r))
			}
		}
	}
	return mentions
}

// PromisesSource reports whether the skill in dir promises a package by where
// it comes from: a repository, or a folder of its own.
func PromisesSource(promised lang.Promised, source, dir string) bool {
	return slices.ContainsFunc(promised.Packages, func(r lang.Requirement) bool { return comesFrom(r, source, dir) })
}

// comesFrom reports whether a requirement of the skill in dir names a package's source.
func comesFrom(r lang.Requirement, source, dir string) bool {
	switch {
	case source == "":
		return false
	case strings.Contains(r.Text, "://"):
		return strings.Contains(r.Text, strings.TrimSuffix(source, ".git"))
	}
	return r.Name == "" && disk.Within(dir, source)
}
