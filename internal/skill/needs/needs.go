// Package needs gathers the packages that a skill tells its users to install: those that it declares in a
// manifest, and those that it documents in an install line, a script or a list of requirements.
package needs

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// Needs is all that a skill promises, in every language.
type Needs struct {
	packages map[*lang.Language][]lang.Requirement
	// listed are the normalised words of "compatibility", of sections headed Requirements or the like, and of
	// sentences that say a package is needed. A package that is named anywhere else in prose does not count.
	listed []string
}

// For returns what the skill promises for one language.
func (n *Needs) For(language *lang.Language) lang.Promised {
	return lang.Promised{Packages: n.packages[language], Listed: n.listed}
}

// Read gathers what the skill's manifests, documents and scripts promise.
// siblings are the SKILL.md files of other skills in its plugin, whose scripts it runs.
func Read(s *skill.Skill, siblings ...string) *Needs {
	n := &Needs{packages: map[*lang.Language][]lang.Requirement{}}
	n.ask(func(l *lang.Language) lang.Mentions { return l.Ecosystem.Declared(s) })
	for _, name := range s.Files {
		n.addFile(s, name)
	}
	n.addFrontmatter(s.Front, "compatibility", "metadata", "requires", "requirements")
	for _, name := range siblings {
		text, _ := s.Read(name)
		n.addDocument(s.Document(name))
		n.addFrontmatter(skill.ParseFrontmatter(text), "compatibility", "metadata", "dependencies")
	}
	slices.Sort(n.listed)
	n.listed = slices.Compact(n.listed)
	return n
}

func (n *Needs) addFrontmatter(front skill.Frontmatter, keys ...string) {
	for _, key := range keys {
		switch field, ok := front.Get(key); {
		case !ok:
		case key == "metadata":
			n.addMetadata(field.Value, field.Line)
		default:
			n.addValues(field.Value, field.Line)
		}
	}
}

// ask puts a question to each language that has packages, and adds the answers.
func (n *Needs) ask(question func(*lang.Language) lang.Mentions) {
	for _, l := range languages.All {
		if l.Ecosystem == nil {
			continue
		}
		mentions := question(l)
		n.packages[l] = append(n.packages[l], mentions.Packages...)
		n.listed = append(n.listed, mentions.Names...)
		for _, text := range mentions.Prose {
			n.list(text)
		}
	}
}

func (n *Needs) addFile(s *skill.Skill, name string) {
	switch {
	case skill.IsDocument(name):
		if !strings.Contains(name, "/") || fileMayInstall(s, name) {
			n.addDocument(s.Document(name))
		}
	case skill.IsSample(name):
	case languages.All.IsShell(name):
		text, _ := s.Read(name)
		n.addInstallLines(skill.Place{File: name, Line: 1}, text)
	default:
		n.ask(func(l *lang.Language) lang.Mentions { return l.Ecosystem.InFile(s, name) })
	}
}

// fileMayInstall spares most reference pages from being parsed.
func fileMayInstall(s *skill.Skill, name string) bool {
	text, _ := s.Read(name)
	return mayInstall(text)
}

// addValues lists every value below a node of the frontmatter.
func (n *Needs) addValues(node *yaml.Node, line int) {
	if node.Kind == yaml.ScalarNode {
		n.list(node.Value)
		n.addInstallLines(skill.Place{File: skill.FileName, Line: line}, node.Value)
	}
	for _, child := range node.Content {
		n.addValues(child, line)
	}
}

// addMetadata finds the lists that hosts keep under metadata.HOST.requires and the like, whatever the host is called.
func (n *Needs) addMetadata(node *yaml.Node, line int) {
	opensList := lang.OneOf("requires", "install", "dependencies")
	for i, child := range node.Content {
		isValue := node.Kind == yaml.MappingNode && i%2 == 1
		if isValue && opensList(node.Content[i-1].Value) {
			n.addValues(child, line)
		} else {
			n.addMetadata(child, line)
		}
	}
}
