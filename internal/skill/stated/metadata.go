package stated

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// manifest is the block in a skill's metadata by which OpenClaw decides whether to load it.
type manifest struct {
	OS       names `yaml:"os"`
	Requires struct {
		Bins    names `yaml:"bins"`
		AnyBins names `yaml:"anyBins"`
		Env     names `yaml:"env"`
	} `yaml:"requires"`
	Install []Installer `yaml:"install"`
}

// Installer is an entry of the metadata's install list.
type Installer struct {
	// Kind is brew, node, go, uv or download.
	Kind string `yaml:"kind"`
	// Programs are those that it provides, and Systems those that it is for, if not all.
	Programs names `yaml:"bins"`
	Systems  names `yaml:"os"`
	// The kind says which of these is set.
	Formula string `yaml:"formula"`
	Package string `yaml:"package"`
	Module  string `yaml:"module"`
}

// command returns the shell line that does what the entry asks for, or "" if there is none.
func (i Installer) command() string {
	start := map[string]string{
		"brew": "brew install", "go": "go install", "node": "npm install -g", "uv": "uv tool install",
	}[i.Kind]
	what := cmp.Or(i.Formula, i.Package, i.Module)
	if start == "" || what == "" {
		return ""
	}
	return start + " " + shell.Quote(what)
}

// InstallCommands returns the shell lines that the metadata gives for getting one of some programs.
func (n *Needs) InstallCommands(programs Choice) []string {
	var commands []string
	for _, installer := range n.Installers {
		if command := installer.command(); command != "" && overlap(installer.Programs, programs.AnyOf) {
			commands = append(commands, command)
		}
	}
	return commands
}

// names is a list, or a string with commas.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	for _, text := range texts(node) {
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				*n = append(*n, name)
			}
		}
	}
	return nil
}

// texts returns the text of a scalar, or those in a list.
func texts(node *yaml.Node) []string {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var found []string
	for _, item := range items {
		if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
			found = append(found, item.Value)
		}
	}
	return found
}

func (n *Needs) addMetadata(s *skill.Skill) {
	field, ok := s.Front.Get("metadata")
	if !ok {
		return
	}
	var blocks struct {
		OpenClaw yaml.Node `yaml:"openclaw"`
		Clawdbot yaml.Node `yaml:"clawdbot"` // its earlier name
	}
	decode(field.Value, &blocks)
	block := &blocks.OpenClaw
	if block.IsZero() {
		block = &blocks.Clawdbot
	}
	var m manifest
	decode(block, &m)

	at := skill.Place{File: s.Main, Line: field.Line}
	n.Systems = Choice{AnyOf: systemsNamed(strings.Join(m.OS, " ")), Place: at}
	n.Installers = slices.DeleteFunc(m.Install, func(i Installer) bool {
		return len(i.Systems) > 0 && !slices.Contains(systemsNamed(strings.Join(i.Systems, " ")), runtime.GOOS)
	})
	n.Programs = addChoices(n.Programs, at, slices.Collect(slices.Chunk([]string(m.Requires.Bins), 1)))
	n.Programs = addChoices(n.Programs, at, [][]string{m.Requires.AnyBins})
	if len(n.Programs) == 0 {
		// Installers are alternatives to each other, so any of their programs will do.
		var provided []string
		for _, installer := range n.Installers {
			provided = append(provided, installer.Programs...)
		}
		n.Programs = addChoices(n.Programs, at, [][]string{slices.Compact(provided)})
	}
	n.Variables = addChoices(n.Variables, at, slices.Collect(slices.Chunk([]string(m.Requires.Env), 1)))
}

var surrogate = lazy.Regexp(`(?i)\\ud[89a-f][0-9a-f]{2}`)

// decode reads a mapping, or a string that holds one as JSON. Like OpenClaw, it passes over what has the wrong form.
func decode(node *yaml.Node, into any) {
	if node.Kind != yaml.ScalarNode {
		_ = node.Decode(into)
		return
	}
	// YAML reads JSON's looser forms too, but not the two escapes in which JSON writes an emoji.
	_ = yaml.Unmarshal([]byte(surrogate().ReplaceAllString(node.Value, "")), into)
}
