package lang

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed programs.txt
var programText string

// programTable is programs.txt, both ways round.
type programTable struct {
	// names maps each command to the other names that stand for it.
	names map[string][]string
	// commands maps each starred name, normalised, to its command.
	commands map[string]string
}

var programs = sync.OnceValue(func() programTable {
	table := programTable{names: map[string][]string{}, commands: map[string]string{}}
	for line := range strings.Lines(programText) {
		line, _, _ = strings.Cut(line, "#")
		left, right, _ := strings.Cut(line, ":")
		commands := strings.Fields(left)
		names := strings.Fields(strings.ReplaceAll(right, "*", ""))
		for i, word := range commands {
			command, starred := strings.CutSuffix(word, "*")
			commands[i] = command
			table.names[command] = append(table.names[command], names...)
			if starred {
				table.commands[command] = command
			}
		}
		for word := range strings.FieldsSeq(right) {
			if name, starred := strings.CutSuffix(word, "*"); starred {
				table.commands[Normalize(name)] = commands[0]
			}
		}
	}
	return table
})

// ProgramFor returns the command that a normalised name in a list of dependencies stands for, or "".
func ProgramFor(name string) string { return programs().commands[name] }

// IsKnownProgram reports whether a command is a well-known tool, which is no skill's own.
func IsKnownProgram(command string) bool {
	_, known := programs().names[command]
	return known
}

// ProgramNames returns the names under which documents may speak of a command: its own, then its packages'.
// A hyphen in a package's name may be written as a space.
func ProgramNames(command string) []string {
	others := slices.DeleteFunc(slices.Clone(programs().names[command]), OneOf(command))
	return append([]string{command}, others...)
}
