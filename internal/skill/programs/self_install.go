package programs

import (
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// SelfInstall is where a script installs packages into whichever interpreter runs it.
type SelfInstall struct {
	skill.Place
	Language *lang.Language
}

// SelfInstalls returns the first such place in each script that the documents reach.
func (p *Programs) SelfInstalls() []SelfInstall {
	var all []SelfInstall
	for _, file := range slices.Sorted(maps.Keys(p.reached(false))) {
		for _, call := range p.files().programs(file).Calls {
			l := p.installedInto(file, call)
			if l == nil {
				continue
			}
			if !p.MayInstall(file) {
				all = append(all, SelfInstall{Place: skill.Place{File: file, Line: call.Line}, Language: l})
			}
			break
		}
	}
	return all
}

// MayInstall reports whether installing is a script's documented job, or goes into an environment of its own.
func (p *Programs) MayInstall(file string) bool {
	g := p.files()
	callers := g.callers[file]
	isForSetup := !p.isRunByPath(file) && len(callers) > 0 &&
		!slices.ContainsFunc(callers, func(caller string) bool { return !p.isSetupScript(caller) })
	return p.isSetupScript(file) || isForSetup || g.anyInGroup(file, usesOwnEnvironment)
}

var goesElsewhere = lang.OneOf("--target", "-t", "--prefix", "--root", "--name", "-n", "--dry-run", "--help")

// installedInto returns the language whose packages a call in a file changes, or nil if it keeps them apart.
func (p *Programs) installedInto(file string, call runs.Call) *lang.Language {
	install, ok := languages.All.Install(shell.Command{Args: call.Args})
	if !ok || install.Runs || len(install.Packages)+len(install.Files) == 0 {
		return nil
	}
	hasOwnInstaller := strings.Contains(call.Args[0], "/") && call.Program() == ""
	// From a script in another language, that sets up the user's project, and not the script itself.
	isForProject := install.Scope == lang.InProject && install.Language != languages.All.Of(p.skill.Skill, file)
	if hasOwnInstaller || isForProject || install.Scope == lang.Isolated {
		return nil
	}
	for _, arg := range call.Args {
		option, _, _ := strings.Cut(arg, "=")
		if goesElsewhere(option) {
			return nil
		}
	}
	return install.Language
}

func usesOwnEnvironment(read runs.Programs) bool {
	activates := slices.ContainsFunc(read.Sourced, func(file string) bool { return path.Base(file) == "activate" })
	return activates || slices.ContainsFunc(read.Calls, func(call runs.Call) bool {
		return slices.ContainsFunc(call.Args[:min(3, len(call.Args))], lang.OneOf("venv", "virtualenv", "activate"))
	})
}
