package programs

import (
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/sys/wordsearch"
)

// bareUse is where the documents run a command by its name.
type bareUse struct {
	skill.Place
	// inScript is set if a block that is marked as shell does so.
	inScript bool
}

// bareUses searches SKILL.md, and the documents that it names, for some commands.
func (p *Programs) bareUses(commands map[string]OwnCommand) map[string]bareUse {
	uses := map[string]bareUse{}
	if len(commands) == 0 {
		return uses
	}
	for _, file := range p.skill.Guides() {
		text, _ := p.skill.Read(file)
		if !mayRunAny(text, commands) {
			continue
		}
		for _, b := range p.skill.Document(file).Blocks {
			for _, command := range bareCommands(b, commands) {
				name := command.Args[0]
				if old, seen := uses[name]; !seen || b.IsScript() && !old.inScript {
					uses[name] = bareUse{Place: skill.Place{File: file, Line: command.Line}, inScript: b.IsScript()}
				}
			}
		}
	}
	return uses
}

// bareCommands returns where a block runs any of some commands, with no wrapper before them.
func bareCommands(b *skill.Block, commands map[string]OwnCommand) []shell.Command {
	if !mayRunAny(b.Text, commands) || usage.SkipOf(b) != "" {
		return nil
	}
	var found []shell.Command
	for _, command := range b.Commands() {
		command.Args = shell.Unwrap(command.Args)
		if len(command.Args) > 0 && commands[command.Args[0]].Name != "" && IsMeantToRun(b, command.Args) {
			found = append(found, command)
		}
	}
	return found
}

var (
	commandWord = lazy.Regexp(`^(?:[a-z{$"'./~\[]|--?[A-Za-z]|[A-Z_]+$)`)
	saysRun     = lazy.Regexp("(?i)\\b(?:run|execute|call)\\W+$")
)

// IsMeantToRun tells a command from a name in a sentence, and from a line of output or of a drawing.
func IsMeantToRun(b *skill.Block, args []string) bool {
	if b.IsScript() {
		return true
	}
	if b.Code {
		return len(args) > 1 && commandWord().MatchString(args[1])
	}
	before, _, _ := strings.Cut(b.Text, "`"+strings.Join(args[:min(2, len(args))], " "))
	sentences := skill.Sentences(before)
	before = sentences[len(sentences)-1]
	if skill.Negates(before) {
		return false
	}
	return len(args) > 1 && commandWord().MatchString(args[1]) || len(args) == 1 && saysRun().MatchString(before)
}

func mayRunAny(text string, commands map[string]OwnCommand) bool {
	for name := range commands {
		if mayRun(text, name) {
			return true
		}
	}
	return false
}

// mayRun is a quick test of whether text has a name that is no part of a path.
func mayRun(text, name string) bool {
	for at := range wordsearch.Exact.Offsets(text, name) {
		end := at + len(name)
		startsWord := at == 0 || strings.ContainsRune(" \t\n`(|;&", rune(text[at-1]))
		if startsWord && (end == len(text) || strings.ContainsRune(" \t\n`)", rune(text[end]))) {
			return true
		}
	}
	return false
}
