package usage

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// RunByHost returns the scripts that a host runs by itself: those of the frontmatter's hooks, and of the
// commands whose output it puts in SKILL.md. No agent is there to correct their paths. folder is as for Read.
func RunByHost(s *skill.Skill, folder string) []Reference {
	lines := Hooks(s)
	if strings.Contains(s.Text, "!`") || strings.Contains(s.Text, "```!") {
		lines = append(lines, loadTimeCommands(s.Document(s.Main))...)
	}
	if len(lines) == 0 {
		return nil
	}
	r := resolver{skill: s, folder: folder, own: s.OwnFiles()}
	var all []Reference
	for _, line := range lines {
		all = append(all, r.scriptsRunBy(s.Main, recipeLine{Inline: line})...)
	}
	for i := range all {
		all[i].ByHost = true
	}
	return all
}

// Hooks returns the commands of the frontmatter's hooks.
func Hooks(s *skill.Skill) []skill.Inline {
	if hooks, ok := s.Front.Get("hooks"); ok {
		return hookCommands(hooks.Value)
	}
	return nil
}

// PathsIn takes each word of some shell code in SKILL.md as a path, until a cd leads elsewhere. folder is as for Read.
func PathsIn(s *skill.Skill, folder string, code skill.Inline) (refs []Reference) {
	r := resolver{skill: s, folder: folder, own: s.OwnFiles()}
	for _, command := range shell.ParseExample(code.Text) {
		for _, word := range command.Args {
			ref := r.resolve(word, workDir{}, AsArgument)
			ref.Place = skill.Place{File: s.Main, Line: code.Line + command.Line - 1}
			refs = append(refs, ref)
		}
		if command.Args[0] == "cd" {
			break
		}
	}
	return refs
}

func hookCommands(node *yaml.Node) (lines []skill.Inline) {
	for i, child := range node.Content {
		isValue := node.Kind == yaml.MappingNode && i%2 == 1
		if !isValue || node.Content[i-1].Value != "command" {
			lines = append(lines, hookCommands(child)...)
			continue
		}
		lines = append(lines, codeIn(child))
	}
	return lines
}

func loadTimeCommands(d *skill.Document) (lines []skill.Inline) {
	for _, b := range d.Blocks {
		if !strings.Contains(b.Text, "!`") && b.Language != "!" || SkipOf(b) != "" {
			continue
		}
		if b.Language == "!" {
			lines = append(lines, skill.Inline{Text: b.Text, Line: b.Line})
		}
		for _, span := range b.Spans {
			if strings.Contains(b.Text, "!`"+span.Text+"`") {
				lines = append(lines, span)
			}
		}
	}
	return lines
}

// scriptsRunBy reads shell code that stands outside a block of commands.
func (r resolver) scriptsRunBy(file string, line recipeLine) (refs []Reference) {
	var dir workDir
	for _, example := range shell.Examples(line.Text) {
		if len(example.Args) == 2 && example.Args[0] == "cd" {
			dir = r.changeDir(r.resolve(example.Args[1], dir, AsArgument))
			continue
		}
		call, ok := languages.All.Invocation(example.Command)
		if !ok {
			continue
		}
		ref := r.resolve(call.Script, dir, AsCommand)
		ref.Place = skill.Place{File: file, Line: line.Line + example.Line - 1}
		ref.Command = &Command{Place: ref.Place, Text: example.Text, Call: call, Script: r.script(ref, call)}
		ref.Command.Direct = ref.Command.Script != "" && call.Launcher == ""
		ref.Command.Args = ReadArgs(example.Spelt[len(example.Spelt)-len(call.Args):])
		ref.Command.Partial = line.partial || leavesOut(ref.Command.Args)
		refs = append(refs, ref)
	}
	return refs
}
