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
		matters := language.ShippedIn(in.Skill.Tree) || len(in.Skill.Survey(language).Scripts) > 0
		// With an interpreter that the skill rules out, a failed install is no fault.
		failure.Machine = failure.Machine || in.unmetPlatform()
		if failure.Machine {
			matters = !in.Job.HasPackage(failure.Name) && (matters || in.stuck())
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

// installWasBlocked reports whether this machine kept a language's declared packages out.
func (in *inquiry) installWasBlocked(l *lang.Language) bool {
	return slices.ContainsFunc(in.Install.Failures, func(f lang.Failure) bool {
		return (f.Machine || in.unmetPlatform()) && f.Language == l.Name && !in.Job.HasPackage(f.Name)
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
		next := in.nextSuccess(c)
		if c.ending != crashed || next == nil {
			continue
		}
		repins := func(i install) bool {
			return slices.ContainsFunc(i.packages(), func(word string) bool {
				return in.Skill.Repins(i.Language, word) == lang.Normalize(p.Name)
			})
		}
		if slices.ContainsFunc(in.installsBetween(c, next), repins) {
			found.Severity = contract.SeverityError
			found.Cause = in.causeOfCrash(in.failureOf(c))
		}
	}
	return found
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

// suppliedImports reports the imports of the skill's code that worked only
// because of something that the agent installed or set, wherever it put that.
func suppliedImports(in *inquiry) (findings []contract.Finding) {
	bySkill := in.installedBySkill()
	seen := map[skill.Place]bool{}
	// didWithout has the modules whose absence a call has survived.
	didWithout := map[string]bool{}
	for _, c := range in.calls {
		for _, load := range c.Loads {
			at := skill.Place{File: in.Skill.Published(load.By.File), Line: load.By.Line}
			if load.File == "" && in.worked(c) {
				didWithout[load.Module] = true
			}
			if load.File == "" || at.File == "" || seen[at] {
				continue
			}
			seen[at] = true
			imp, _ := in.Skill.importAt(at)
			isChosen := slices.Contains(c.top.ScriptArgs, load.Module)
			if imp.Optional || didWithout[load.Module] || isChosen || skill.IsSample(at.File) {
				continue
			}
			if found, ok := in.suppliedImport(c.language(), at, load, bySkill); ok {
				findings = append(findings, found)
			}
		}
	}
	return findings
}

func (in *inquiry) suppliedImport(
	l *lang.Language, at skill.Place, load lang.Load, bySkill map[string]bool,
) (contract.Finding, bool) {
	if provider, ok := in.Job.Provider(l, at.File, load.File); ok {
		origin := in.Skill.origin(l, at.File, load.Module, provider.Name)
		isPromised := provider.Accounted || origin.Supply == lang.Supplied || bySkill[lang.Normalize(provider.Name)]
		return in.addedForImport(provider.Name, origin, at), !isPromised && !in.installWasBlocked(l)
	}
	if load.Through == "" || in.Skill.Mentions(load.Through) || hasWord(in.Skill.scriptsText(), load.Through) {
		return contract.Finding{}, false
	}
	origin := in.Skill.origin(l, at.File, load.Module, "")
	found := newFinding(finding.MissingModule, cmp.Or(origin.Name, load.Module), at)
	found.Severity = contract.SeverityError
	found.Message = fmt.Sprintf("%s found %s only because the agent set %s, and no document asks for that",
		at.File, load.Module, load.Through)
	found.Fix = origin.Fix
	if origin.Local {
		found.Fix = ownModuleFix
	}
	return found, origin.Supply != lang.Supplied
}

// scriptsText returns the text of the skill's documented shell scripts, which may set variables for the others.
func (s *Skill) scriptsText() string {
	var all strings.Builder
	for _, script := range s.Scripts {
		if script.Documented && script.IsShell() {
			all.WriteString(s.text(script.Name) + "\n")
		}
	}
	return all.String()
}
