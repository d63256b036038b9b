package shell

import "mvdan.cc/sh/v3/syntax"

// TreeCommands is Parse for a script whose Tree is at hand.
func TreeCommands(script string, tree *syntax.File) []Command {
	var commands []Command
	eachCommand(script, tree, func(c Command, _ *syntax.Stmt, _ *syntax.CallExpr) {
		commands = append(commands, c)
	})
	return commands
}
