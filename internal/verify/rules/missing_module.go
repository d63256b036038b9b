package rules

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// missingModule explains a failure on an import. It returns no finding if the import was not the cause.
func (in *inquiry) missingModule(f failure) contract.Finding {
	language := f.language()
	origin := in.Skill.origin(language, f.at.File, f.subject, in.Job.InstalledAs(f.subject))
	if origin.Name == "" { // a path
		return in.missingOwnFile(f)
	}
	found := newFinding(finding.MissingModule, origin.Name, f.at)
	switch {
	case origin.Local && origin.Supply != lang.Supplied:
		return in.ownModuleNotFound(f, origin)
	case origin.Standard:
		found.Message = fmt.Sprintf("%s on this machine lacks the standard module %s", language.Name, origin.Name)
		found.Fix = fmt.Sprintf("State the versions of %s that the skill supports, and verify it with one of them.",
			language.Name)
		found.Machine = in.obstructed(f)
	case origin.Supply == lang.Supplied:
		return in.promisedModuleNotFound(f, origin)
	case !in.isSkillsImport(f) && in.isUsersModule(origin.Name):
		return contract.Finding{} // no package would supply it
	case !in.isSkillsImport(f):
		found.Message = fmt.Sprintf("a command of the agent's own failed to import %s, "+
			"which the skill does not declare", f.subject)
		found.Fix = "No change is needed unless SKILL.md suggests using it. If it does: " + origin.Fix
	case in.installWasBlocked(language), origin.Supply == lang.MaybeSupplied:
		found.Message = fmt.Sprintf("%s failed to import %s, which may come with a package "+
			"that the skill names and that was not installed", f.at.File, f.subject)
		found.Fix = origin.Fix
	default:
		found.Severity = contract.SeverityError
		found.Message = fmt.Sprintf("%s died on importing %s, which the skill neither declares nor says to install",
			f.at.File, f.subject)
		if origin.Misplaced != "" {
			found.Message = fmt.Sprintf("%s died on importing %s: %s", f.at.File, f.subject, origin.Misplaced)
		}
		found.Fix = origin.Fix
	}
	return found
}

// isUsersModule reports whether the user brought a file or a folder that is imported by that name.
func (in *inquiry) isUsersModule(name string) bool {
	return slices.ContainsFunc(in.Job.Inputs, func(file string) bool {
		return strings.TrimSuffix(file, path.Ext(file)) == name
	})
}

// isSkillsImport reports whether a failed import is one that a user of the skill would meet.
func (in *inquiry) isSkillsImport(f failure) bool {
	if f.at.File == "" {
		return false
	}
	if !skill.IsSample(f.at.File) && !f.step.hasProbe() {
		return true
	}
	return in.Skill.Mentions(path.Base(f.at.File)) || f.call != nil && in.Skill.Mentions(path.Base(f.call.script))
}

// promisedModuleNotFound explains a failure on a package that the skill does ask for.
func (in *inquiry) promisedModuleNotFound(f failure, origin lang.Origin) contract.Finding {
	if f.subject != origin.Name && in.Job.HasModule(origin.Name) {
		return contract.Finding{} // the package is there, and lacks that part: a crash like any other
	}
	found := newFinding(finding.MissingModule, origin.Name, f.at)
	switch {
	case in.diverged() && len(in.Install.Failures) == 0:
		found.Message = fmt.Sprintf("the skill documents the package for %s, and the recording does not install it",
			origin.Name)
		found.Fix = "Verify the skill again with --record, and have the agent install through exec."
		found.Machine = true
	case in.installedGlobally(origin.Name, f.step):
		found.Message = origin.Name + " was installed with -g, where scripts do not look for modules"
		found.Fix = "Have users install it without -g, or set `NODE_PATH=$(npm root -g)`."
	default:
		found = in.stepFailed(f)
		found.Fix = "The skill names that package, but it was not installed when this ran; " +
			"nothing in the script needs to change."
	}
	return found
}

func (in *inquiry) installedGlobally(name string, before *step) bool {
	return slices.ContainsFunc(in.agentInstalls, func(i install) bool {
		isGlobal := slices.ContainsFunc(i.command.Args, lang.OneOf("-g", "--global"))
		return isGlobal && i.step.index <= before.index && slices.ContainsFunc(i.packages(), func(word string) bool {
			return slices.Contains(lang.PackageNames(word), name)
		})
	})
}

// ownModuleNotFound explains a failure to import code that the skill ships.
func (in *inquiry) ownModuleNotFound(f failure, origin lang.Origin) contract.Finding {
	if absent := in.missingOwnFile(f); absent.Kind != "" {
		return absent
	}
	if f.call != nil && f.at.File != "" {
		excuse, repair := in.blame(f)
		if excuse == "" && (repair != "" || !in.mayDependOnDirectory(f)) {
			found := newFinding(finding.MissingModule, origin.Name, f.at)
			found.Severity = contract.SeverityError
			found.Message = fmt.Sprintf("%s died on importing %s, which the skill ships where that import does not look",
				f.at.File, f.subject)
			found.Fix = ownModuleFix
			return found
		}
	}
	found := newFinding(finding.CwdAssumed, origin.Name, f.at)
	found.Message = fmt.Sprintf("the skill's own module %s was not found: it imports only from a certain directory",
		origin.Name)
	found.Fix = "Say in SKILL.md which directory to run from or to put on PYTHONPATH, " +
		"or have the script add it to sys.path."
	return found
}

const ownModuleFix = "Have the script add that folder to its search path, from its own location; " +
	"or set the variable in the documented command."

// mayDependOnDirectory reports whether a call might have found its module, had it run in the skill's folder.
func (in *inquiry) mayDependOnDirectory(f failure) bool {
	if f.dir() == in.Skill.Dir {
		return false
	}
	return f.call.block.File != "" || slices.ContainsFunc(in.Skill.loadedBy(f.call.script), func(s *lang.Source) bool {
		return s.ChangesSearchPath
	})
}

// missingOwnFile returns the finding for an import of a file that the skill should have shipped, if it is one.
func (in *inquiry) missingOwnFile(f failure) contract.Finding {
	imp, _ := in.Skill.importAt(f.at)
	if len(imp.Missing) == 0 {
		return contract.Finding{}
	}
	f.subject = filepath.Join(in.Skill.Dir, imp.Missing[0])
	return in.missingFile(f)
}
