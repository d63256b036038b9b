package rules

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/sys/wordsearch"
	"skill-publish-verify/internal/verify/observe"
)

// isLaunchedAsDocumented reports false for a script that was given to the wrong interpreter, such as sh for bash.
func (in *inquiry) isLaunchedAsDocumented(c *call) bool {
	if forms := in.formsOf(c.script).forms; len(forms) > 0 && !isRunAsModule(c) &&
		!slices.ContainsFunc(forms, func(f form) bool { return !f.module }) {
		return false
	}
	script := in.Skill.Script(c.script)
	if script == nil || script.Language == nil || c.Name == path.Base(c.script) ||
		slices.Contains(script.Launchers, c.Name) {
		return true
	}
	if script.Language.Shell && c.Language == script.Language.Name {
		shebang := strings.Join(shell.Shebang(in.Skill.text(c.script)), " ")
		return c.Name == "bash" && !hasWord(shebang, "zsh") || hasWord(shebang, c.Name)
	}
	return c.Language == script.Language.Name || c.language() == nil
}

// launcherArgs returns the words between a call's interpreter and its own arguments.
func launcherArgs(p *observe.Process) []string { return p.Args[:max(0, len(p.Args)-len(p.ScriptArgs))] }

func isRunAsModule(c *call) bool { return slices.Contains(launcherArgs(c.Process), "-m") }

// isDocumentedIndirectly reports whether a call came of a documented command that
// does not name its script, such as "npm run report", "make" or a command that the skill installs.
func (in *inquiry) isDocumentedIndirectly(c *call) bool {
	if c.imported || c.block.File != "" || strings.Contains(c.step.Command, path.Base(c.script)) {
		return false
	}
	return slices.ContainsFunc(shell.Commands(c.step.Argv), func(command shell.Command) bool {
		args := shell.Unwrap(command.Args)
		if len(args) == 0 || isProbe(args) || slices.ContainsFunc(formOf(args).flags, in.isInventedFor(c)) {
			return false
		}
		name := path.Base(args[0])
		if !isTaskRunner(name) && in.Skill.fileOfCommand(name) != c.script {
			return false
		}
		return in.Skill.showsCommand(name, slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool {
			return !isKeyword(arg) || !in.Skill.Mentions(arg) || arg == jobenv.SkillDir
		}))
	})
}

var isTaskRunner = lang.OneOf("npm", "pnpm", "yarn", "bun", "make", "just", "task")

// isInventedFor returns a test for the flags that reached a call, and that neither it nor the documents know.
func (in *inquiry) isInventedFor(c *call) func(flag string) bool {
	return func(flag string) bool {
		return slices.Contains(c.ScriptArgs, flag) && in.formsOf(c.script).isInvented(flag)
	}
}

// showsCommand reports whether a line of the documents has a program, and then its words. With none, it stands alone.
func (s *Skill) showsCommand(program string, words []string) bool {
	for at := range wordsearch.Flag.Offsets(s.Documents(), program) {
		rest := s.Documents()[at+len(program):]
		rest = rest[:strings.IndexAny(rest+"\n", "\n`#")]
		isAbsent := func(word string) bool { return !hasWord(rest, word) }
		if !slices.ContainsFunc(words, isAbsent) && (len(words) > 0 || !isKeyword(append(strings.Fields(rest), "")[0])) {
			return true
		}
	}
	return false
}

// fileOfCommand returns the published file behind a command that a manifest of the skill declares, or "".
func (s *Skill) fileOfCommand(name string) string {
	for _, command := range s.Programs.OwnCommands() {
		if command.Name == name && command.Manifest != "" && s.HasFile(command.Target) {
			return command.Target
		}
	}
	return ""
}

// onlyChecksSyntax reports whether an interpreter read a script, and did not run it.
func onlyChecksSyntax(p *observe.Process) bool {
	return p.Script != "" && slices.ContainsFunc(launcherArgs(p), lang.OneOf("--check", "-n"))
}

// stoppedInLauncher reports whether a command such as "uv run a.py" failed, with no trace and no word from its script.
func stoppedInLauncher(p *observe.Process) bool {
	return p.Inferred && p.ExitCode > 0 && p.Crash == nil && slices.Contains(launcherArgs(p), "run")
}
