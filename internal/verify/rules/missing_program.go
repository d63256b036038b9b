package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/shell"
)

// missingProgram explains a failure for want of a program. It returns no finding for a path.
func (in *inquiry) missingProgram(f failure) contract.Finding {
	program := f.subject
	if strings.Contains(program, "/") {
		return in.missingFile(f)
	}
	switch in.Skill.Programs.Standing(program) {
	case programs.Own:
		return in.ownCommandNotFound(f, program)
	case programs.Documented, programs.Stock:
		return absentProgram(program, in.obstructed(f) && !in.didWithout(f, program))
	case programs.Undeclared:
	}
	found := newFinding(finding.MissingProgram, program, skill.Place{})
	// What the agent handed to a script to run is not the script's call.
	if f.call == nil || f.at.File == "" || slices.Contains(f.call.top.ScriptArgs, program) {
		found.Message = fmt.Sprintf("the agent tried %s, which is not on this machine", program)
		found.Fix = "No change is needed if it was for the agent's own ends."
		return found
	}
	use := in.Skill.Programs.Use(f.at.File, program)
	found.File = f.at.File
	found.Line = cmp.Or(f.at.Line, use.Line, in.Skill.placeOfWord(f.at.File, program).Line)
	found.Message = fmt.Sprintf("%s calls %s, which is not installed and which no document names", f.at.File, program)
	found.Fix = programs.DeclareFix(program)
	didWithout := !f.call.ending.failed() && (use.Optional || use.LookedFor)
	// A package that the skill names, and that the job lacks, may be what brings it.
	mayBeDocumented := in.Skill.Programs.MayComeWithPackage(program) ||
		slices.ContainsFunc(languages.All, in.installWasBlocked)
	found.Severity = errorIf(!didWithout && !mayBeDocumented)
	return found
}

func (in *inquiry) ownCommandNotFound(f failure, command string) contract.Finding {
	reason, fix := in.Skill.Programs.Unavailable(command)
	if reason == "" {
		found := in.stepFailed(f)
		found.Fix = "The documents say how to get " + command + ", and that had not been done when this ran."
		return found
	}
	found := newFinding(finding.CommandUnavailable, command, in.Skill.placeOfWord(in.Skill.Main, command))
	for _, static := range in.Skill.Static {
		if static.Kind == found.Kind && static.Subject == command {
			found = static
		}
	}
	found.Severity = contract.SeverityError
	found.Message = fmt.Sprintf("the skill's own command %s was not found: %s", command, reason)
	found.Fix = fix
	return found
}

// didWithout reports whether an absent program was only there to install packages
// or to start a script, as uv is, and a later step did that by other means.
func (in *inquiry) didWithout(f failure, program string) bool {
	for _, c := range shell.Commands(f.step.Argv) {
		if len(c.Args) == 0 || c.Args[0] != program {
			continue
		}
		if wanted, ok := languages.All.Install(c); ok && !wanted.Runs {
			return in.installedSince(install{InstallCommand: wanted, step: f.step, command: c})
		}
		return slices.ContainsFunc(in.Skill.ScriptsIn(f.step.Argv), in.everWorked)
	}
	return false
}

// installedSince reports whether a later step installed all that an install asked for.
func (in *inquiry) installedSince(wanted install) bool {
	asked := func(i install) (words []string) {
		for _, at := range slices.Concat(i.Packages, i.Files) {
			words = append(words, i.command.Args[at])
		}
		return words
	}
	isAbsent := func(word string) bool {
		named := requirementsIn(wanted.Language, word)
		return len(named) == 0 || !in.Job.HasPackage(wanted.Language, named[0].Name)
	}
	if len(wanted.Packages) > 0 && !slices.ContainsFunc(asked(wanted), isAbsent) {
		return true
	}
	return slices.ContainsFunc(in.agentInstalls, func(later install) bool {
		return later.step.index > wanted.step.index && later.ending == succeeded &&
			later.Language == wanted.Language && slices.Equal(asked(later), asked(wanted))
	})
}

func absentProgram(program string, obstructed bool) contract.Finding {
	found := newFinding(finding.MissingProgram, program, skill.Place{})
	found.Machine = obstructed
	found.Message = fmt.Sprintf("the job does not have the program %s, which the skill may count on", program)
	found.Fix = fmt.Sprintf("This is the machine's lack, not the skill's: install %s, and verify again.", program)
	if !obstructed {
		found.Fix = fmt.Sprintf("No change is needed: this did not stop the run. "+
			"If the run left out what needs %s, install that and verify again.", program)
	}
	return found
}
