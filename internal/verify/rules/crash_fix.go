package rules

import (
	"path"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// fixForCrash says what to do about a crash that no other rule explains.
func (in *inquiry) fixForCrash(f failure) string {
	c := f.call
	message := crashMessage(c.crashed)
	shebang := strings.Join(shell.Shebang(in.Skill.text(c.script)), " ")
	switch {
	case in.lacksArgument(f):
		return "The script reads an argument that the command does not give. Add it to the command, or give it a default."
	case c.Name == "sh" && hasWord(shebang, "bash"):
		return "Run it with `bash`, as its first line asks: `sh` is another shell on Debian and Ubuntu."
	case c.Name == "node" && path.Ext(c.script) == ".ts" && f.reason == lang.BadSyntax:
		return "Node reads TypeScript only from 22.18 on. Say that the skill needs that version, or run it with `npx tsx`."
	case strings.Contains(message, "relative import"):
		return "Import the neighbour without the dot, or have the documents run " + path.Base(c.script) + " with `-m`."
	case f.reason == lang.NoName && c.block.File == "":
		return in.fixForName(f, message)
	case c.block.File != "":
		return "Correct the example, so that it matches the skill's code."
	case f.step.planned != nil:
		return "Correct the script, so that this command works as it is written."
	}
	return "Correct the script, or have it explain what is wrong with its input."
}

var moduleInError = lazy.Regexp(`(?:from|module) '([^']+)'`)

// fixForName is for a name that nothing defines. If a package lacks it, the package may have changed.
func (in *inquiry) fixForName(f failure, message string) string {
	match := moduleInError().FindStringSubmatch(message)
	if match == nil {
		return "Define or import `" + f.subject + "`, or correct its spelling."
	}
	module := match[1]
	origin := in.Skill.origin(f.language(), f.at.File, module, "")
	switch {
	case origin.Local || origin.Name == "":
		return "Define `" + f.subject + "` in `" + module + "`, or correct its spelling."
	case origin.Standard:
		return "Correct the spelling of `" + f.subject + "`, or state which versions of the language have it."
	}
	return "The installed `" + origin.Name + "` has no `" + f.subject + "`. Use what it has now, " +
		"or ask for a version of the package that has that name."
}

// lacksArgument reports whether a script crashed on reading an argument that it was not given.
func (in *inquiry) lacksArgument(f failure) bool {
	if f.reason == lang.NoVariable {
		return isPositional(f.subject)
	}
	isOutOfRange := f.process.Crash != nil && strings.HasPrefix(f.process.Crash.Message, "IndexError: list index")
	line := in.Skill.Line(f.at)
	return isOutOfRange && strings.Contains(line, "argv[") && strings.Count(line, "[") == strings.Count(line, "argv[")
}

func isPositional(variable string) bool { return strings.Trim(variable, "0123456789") == "" }
