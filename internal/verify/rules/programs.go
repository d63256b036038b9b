package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// started is a program that the skill's own code started.
type started struct {
	call *call
	at   skill.Place
	// name is what the code called it, and command has its arguments too.
	name    string
	command shell.Command
}

// startedBySkill returns the programs that the skill's code started itself. What a library starts for
// its own ends is left out, as is what those programs start in turn.
func (in *inquiry) startedBySkill() (all []started) {
	for _, c := range in.calls {
		if l := c.language(); l != nil && l.Shell {
			all = append(all, startedByShell(c)...)
		} else {
			all = append(all, in.startedByInterpreter(c)...)
		}
	}
	return all
}

func startedByShell(c *call) (all []started) {
	direct := map[int]bool{c.index: true}
	for i := c.index + 1; i < len(c.step.Ran); i++ {
		p := &c.step.Ran[i]
		if !direct[p.Parent] || c.step.within[i] != c {
			continue
		}
		isInline := shell.IsShell(p.Name) && p.Script == ""
		direct[i] = p.Fork || isInline || shell.IsWrapper(p.Name) || p.Name == "find"
		if p.Fork || p.Inferred {
			continue
		}
		command, _, installs := installOf(p)
		if !installs {
			command = commandOf(p)
		}
		// A script with a #! line is the file that was asked for, and Program is its interpreter.
		if path.Base(p.Script) == p.Name {
			command.Args[0] = p.Script
		}
		all = append(all, started{call: c, at: skill.Place{File: c.script}, name: p.Name, command: command})
	}
	return all
}

func (in *inquiry) startedByInterpreter(c *call) (all []started) {
	for _, spawn := range c.Spawns {
		at := in.Skill.placeOf(c, spawn.By)
		if spawn.NotFound || at.File == "" {
			continue
		}
		for _, command := range shell.Commands(spawn.Argv) {
			command.Args = shell.Unwrap(command.Args)
			if len(command.Args) == 0 {
				continue
			}
			// A shell line also has builtins, and branches that were not taken.
			name := path.Base(command.Args[0])
			if shell.InlineScript(spawn.Argv) == 0 || in.wasSeenToRun(c, name) {
				all = append(all, started{call: c, at: at, name: name, command: command})
			}
		}
	}
	return all
}

func (in *inquiry) wasSeenToRun(c *call, name string) bool {
	if c.step.Trace != contract.TraceProcesses {
		return in.Job.hasProgram(name)
	}
	for p := range c.below() {
		if p.Name == name && !p.Fork {
			return true
		}
	}
	return false
}

// undeclaredPrograms reports the programs that worked only because this machine happens to have them.
func undeclaredPrograms(in *inquiry) (findings []contract.Finding) {
	type use struct{ file, program string }
	seen := map[use]bool{}
	for _, s := range in.started() {
		if seen[use{s.at.File, s.name}] {
			continue
		}
		seen[use{s.at.File, s.name}] = true
		if in.Skill.Programs.Standing(s.name) != programs.Undeclared || in.isProvided(s) {
			continue
		}
		read := in.Skill.Programs.Use(s.at.File, s.name)
		if read.LookedFor {
			continue
		}
		s.at.Line = cmp.Or(s.at.Line, read.Line, in.Skill.placeOfWord(s.at.File, s.name).Line)
		found := newFinding(finding.UndeclaredProgram, s.name, s.at)
		mayBeDocumented := in.Skill.Programs.MayComeWithPackage(s.name)
		found.Severity = errorIf(!read.Optional && !mayBeDocumented && !skill.IsSample(s.at.File))
		found.Message = fmt.Sprintf("%s ran %s, which this machine has and no document names", s.at.File, s.name)
		found.Fix = programs.DeclareFix(s.name)
		findings = append(findings, found)
	}
	return findings
}

// isProvided reports whether the agent named a program to the script, or the job made it.
// One that came with a package is for the rules on packages.
func (in *inquiry) isProvided(s started) bool {
	names := func(word string) bool { return hasWord(word, s.name) }
	if slices.ContainsFunc(s.call.top.ScriptArgs, names) || slices.ContainsFunc(s.call.top.Vars, names) {
		return true
	}
	file := s.command.Args[0]
	if strings.Contains(file, "/") && (!path.IsAbs(file) || disk.Within(in.Skill.JobDir, file)) {
		return true
	}
	return disk.Within(in.Skill.JobDir, in.Job.ProgramPath(s.name))
}

// selfInstalls reports the scripts that installed packages into the job's own interpreter.
func selfInstalls(in *inquiry) (findings []contract.Finding) {
	for _, s := range in.started() {
		install, ok := languages.All.Install(s.command)
		if !ok || install.Language == nil || install.Runs || !in.changedJobsPackages(s.command, install) {
			continue
		}
		if in.Skill.Programs.MayInstall(s.at.File) {
			continue
		}
		found := newFinding(finding.SelfInstall, s.at.File, s.at)
		found.Message = fmt.Sprintf("%s installs packages into whichever %s runs it", s.at.File, install.Language.Name)
		found.Fix = finding.SelfInstall.Fix
		findings = append(findings, found)
	}
	return findings
}

func (in *inquiry) changedJobsPackages(c shell.Command, install lang.InstallCommand) bool {
	return slices.ContainsFunc(install.Packages, func(at int) bool {
		return slices.ContainsFunc(requirementsIn(install.Language, c.Args[at]), func(r lang.Requirement) bool {
			return in.Job.HasPackage(install.Language, r.Name) && !in.Skill.Preinstalled[r.Name]
		})
	})
}

// installedBySkill returns the names of the packages that the skill's own scripts installed.
func (in *inquiry) installedBySkill() map[string]bool {
	names := map[string]bool{}
	for _, s := range in.started() {
		install, _ := languages.All.Install(s.command)
		for _, at := range install.Packages {
			for _, r := range requirementsIn(install.Language, s.command.Args[at]) {
				names[r.Name] = true
			}
		}
	}
	return names
}
