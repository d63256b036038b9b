package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// Package is one that entered the job's venv, or changed its version there.
type Package struct {
	Language *lang.Language
	// Name is as its authors spell it. Before is "" for one that entered.
	Name          string
	Before, After string
	// Modules and Programs are what it brings, and no package that the skill accounts for does.
	Modules  []string
	Programs []string
	// NeededBy has the normalised names of the other new packages that need it.
	NeededBy []string
}

// failedInstalls reports the declared dependencies that the runner could not install.
func failedInstalls(in *inquiry) (findings []contract.Finding) {
	for _, failure := range in.Install.Failures {
		language := languages.All.Named(failure.Language)
		if failure.OnlyDocumented {
			// It may be an alternative, or for another platform. A command that then lacks it has a finding of its own.
			if failure.Prescribed || failure.Machine {
				findings = append(findings, failure.Finding(failure.Prescribed && in.diedWithout(failure.Name)))
			}
			continue
		}
		matters := language.ShippedIn(in.Skill.Tree) || len(in.Skill.Survey(language).Scripts) > 0
		// With an interpreter that the skill rules out, a failed install is no fault.
		failure.Machine = failure.Machine || !failure.Refused && in.isRuledOut(language)
		if failure.Machine {
			matters = !in.Job.HasPackage(language, failure.Name) && (matters || in.stuck())
		}
		findings = append(findings, failure.Finding(matters))
	}
	for _, program := range in.Install.MissingPrograms {
		if !in.Job.hasProgram(program) {
			findings = append(findings, absentProgram(program, in.stuck()))
		}
	}
	return findings
}

// diedWithout reports whether the skill's code died on importing a package.
func (in *inquiry) diedWithout(name string) bool {
	return slices.ContainsFunc(in.calls, func(c *call) bool {
		if c.Crash == nil || c.Crash.Reason != lang.NoModule {
			return false
		}
		origin := in.Skill.origin(c.language(), c.script, c.Crash.Subject, "")
		return lang.Normalize(origin.Name) == lang.Normalize(name)
	})
}

// installWasBlocked reports whether this machine kept a language's declared packages out.
func (in *inquiry) installWasBlocked(l *lang.Language) bool {
	return in.Plan != nil && in.sealedOut(l) || slices.ContainsFunc(in.Install.Failures, func(f lang.Failure) bool {
		isMachines := f.Machine || f.OnlyDocumented && !f.Prescribed || !f.Refused && in.isRuledOut(l)
		return isMachines && f.Language == l.Name && !in.Job.HasPackage(l, f.Name)
	})
}

// changedPackages judges the venv as it is now, which holds even if the agent never used exec.
func changedPackages(in *inquiry) (findings []contract.Finding) {
	bySkill := in.installedBySkill()
	for _, p := range in.Packages {
		isSkills := bySkill[lang.Normalize(p.Name)] || slices.ContainsFunc(p.NeededBy, func(name string) bool {
			return bySkill[name]
		})
		if isSkills {
			continue
		}
		if p.Before != "" {
			findings = append(findings, in.changedVersion(p))
			continue
		}
		// What only came along with another is not worth a finding of its own.
		if found := in.addedPackage(p); isError(found) || len(p.NeededBy) == 0 {
			findings = append(findings, found)
		}
	}
	return findings
}

func (in *inquiry) changedVersion(p Package) contract.Finding {
	found := newFinding(finding.PackageChanged, p.Name, skill.Place{})
	found.Message = fmt.Sprintf("%s went from %s to %s during the run", p.Name, p.Before, p.After)
	found.Fix = fmt.Sprintf("If the skill needs that version, pin it: `%s==%s`.", p.Name, p.After)
	for _, c := range in.calls {
		if in.mendedByVersion(c, p) {
			found.Severity = contract.SeverityError
			found.Cause = causeOfCrash(in.failureOf(c))
		}
	}
	return found
}

// mendedByVersion reports whether a call crashed, and worked once the agent had picked a version of a package.
func (in *inquiry) mendedByVersion(c *call, p Package) bool {
	next := in.nextSuccess(c)
	if c.ending != crashed || next == nil {
		return false
	}
	return slices.ContainsFunc(in.installsBetween(c, next), func(i install) bool {
		return slices.ContainsFunc(i.packages(), func(word string) bool {
			return in.Skill.Repins(i.Language, word) == lang.Normalize(p.Name)
		})
	})
}

// pinBetween returns the fix for a crash that another version of a package mended, or "".
func (in *inquiry) pinBetween(c *call) string {
	for _, p := range in.Packages {
		if in.mendedByVersion(c, p) {
			return fmt.Sprintf("Pin `%s==%s`, or make the script work with %s.", p.Name, p.After, p.Before)
		}
	}
	return ""
}

func (in *inquiry) addedPackage(p Package) contract.Finding {
	blocked := in.installWasBlocked(p.Language)
	for _, module := range p.Modules {
		at, needed := in.neededImport(p.Language, module)
		origin := in.Skill.origin(p.Language, at.File, module, p.Name)
		if needed && !blocked && !origin.Local && origin.Supply != lang.Supplied {
			return in.addedForImport(p.Name, origin, at)
		}
	}
	found := newFinding(finding.PackageAdded, p.Name, skill.Place{})
	fix := in.Skill.origin(p.Language, "", p.Name, p.Name).Fix
	for _, program := range p.Programs {
		if at, runs := in.caller(program); runs && !blocked && !in.Skill.Mentions(program) {
			found = newFinding(finding.PackageAdded, p.Name, at)
			found.Severity = contract.SeverityError
			found.Message = fmt.Sprintf("the agent installed %s; the skill runs its program %s, "+
				"and neither declares it nor says to install it", p.Name, program)
			found.Fix = fix
			found.Cause = finding.Program.Cause(program)
			return found
		}
	}
	found.Message = fmt.Sprintf("the agent installed %s, which the skill neither declares nor says to install", p.Name)
	found.Fix = "No change is needed if it was for the agent's own ends. Otherwise: " + fix
	if len(p.Modules) > 0 {
		found.Cause = finding.Package.Cause(p.Modules[0])
	}
	return found
}

func (in *inquiry) addedForImport(name string, origin lang.Origin, at skill.Place) contract.Finding {
	found := newFinding(finding.PackageAdded, name, at)
	found.Severity = contract.SeverityError
	found.Message = fmt.Sprintf("the agent installed %s; the skill imports %s, "+
		"and neither declares it nor says to install it", name, origin.Name)
	if origin.Misplaced != "" {
		found.Message = fmt.Sprintf("%s found %s only because it was already installed: %s",
			at.File, origin.Name, origin.Misplaced)
	}
	found.Fix = origin.Fix
	found.Cause = finding.Package.Cause(origin.Name)
	return found
}

// neededImport returns a place where a script imports a top-level module and cannot do without it.
func (in *inquiry) neededImport(l *lang.Language, module string) (skill.Place, bool) {
	for _, script := range in.Skill.Survey(l).Scripts {
		for _, imp := range script.Source.Imports {
			isModule := imp.Name == module || strings.HasPrefix(imp.Name, module+".")
			if isModule && !imp.Optional {
				return skill.Place{File: script.Name, Line: imp.Line}, true
			}
		}
	}
	return skill.Place{}, false
}

// caller returns where the skill's code was seen to start a program.
func (in *inquiry) caller(program string) (skill.Place, bool) {
	for _, s := range in.started() {
		if s.name == program {
			s.at.Line = cmp.Or(s.at.Line, in.Skill.placeOfWord(s.at.File, program).Line)
			return s.at, true
		}
	}
	return skill.Place{}, false
}
