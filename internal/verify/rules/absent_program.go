package rules

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// absentProgramBehind returns a program that the job lacks and that a call's failure
// follows from, where no interpreter said so. It goes by what the call ran, and needs no output.
func (in *inquiry) absentProgramBehind(f *failure) string {
	c := f.call
	if c == nil || in.Skill.Sources.Of(c.script) == nil {
		return ""
	}
	source := in.Skill.Sources.Of(c.script)
	isAbsent := func(name string) bool { return name != "" && !in.Job.hasProgram(name) }
	isDocumented := func(name string) bool {
		return isAbsent(name) && in.Skill.Programs.Standing(name) == programs.Documented
	}
	crash := f.process.Crash
	switch {
	case crash == nil && c.ending == crashed && c.ExitCode == proc.ExitNotFound:
		// A shell did not find a command, or a script gave that status for one that it looked for.
		var called []string
		for _, run := range source.Programs.Calls {
			if !run.Optional && !slices.Contains(source.Programs.Functions, run.Program()) {
				called = append(called, run.Program())
			}
		}
		return first(slices.Concat(source.Programs.LookedFor, called), isAbsent)
	case crash == nil:
		return ""
	case crash.Reason == lang.ChildFailed, crash.Reason == lang.NoFile && in.Skill.Named(crash.Subject, c.Dir) == "":
		return first(spawnedPrograms(c), isDocumented)
	case crash.Reason == "" && isRaise(in.Skill.Line(f.at)):
		return first(in.Skill.Programs.LookedFor(c.script), isDocumented)
	}
	return ""
}

// spawnedPrograms returns the programs in the commands that a call tried to start.
func spawnedPrograms(c *call) (names []string) {
	for _, spawn := range c.Spawns {
		for _, command := range shell.Commands(spawn.Argv) {
			if args := shell.Unwrap(command.Args); len(args) > 0 && !strings.Contains(args[0], "/") {
				names = append(names, args[0])
			}
		}
	}
	return names
}

// isRaise reports whether a line of code gives up on purpose.
func isRaise(line string) bool {
	return hasName(line, "raise") || hasName(line, "throw") || hasName(line, "assert")
}

func first(names []string, test func(string) bool) string {
	if at := slices.IndexFunc(names, test); at >= 0 {
		return names[at]
	}
	return ""
}
