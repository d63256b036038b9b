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
	"skill-publish-verify/internal/sys/wordsearch"
)

// Call is a script's call of a program.
type Call struct {
	skill.Place
	Program string
	// Certain is set if following the documents leads to it, and the script cannot do without it.
	Certain bool
}

// Undeclared returns the calls of programs that a user has no reason to have, and that are not looked for.
// It has one for each program in each script that the documents reach.
func (p *Programs) Undeclared() []Call {
	var all []Call
	sure := p.reached(true)
	for _, file := range slices.Sorted(maps.Keys(p.reached(false))) {
		found := map[string]int{}
		for _, call := range p.files().programs(file).Calls {
			name := call.Program()
			at, seen := found[name]
			if name == "" || seen && all[at].Certain || !seen && p.isAccountedFor(file, name) {
				continue
			}
			c := Call{Place: skill.Place{File: file, Line: call.Line}, Program: name}
			c.Certain = sure[file] && !call.Optional && !call.Alternative &&
				p.isCalled(file, call.Function) && !p.mayComeOtherwise(file, name)
			if !seen {
				found[name] = len(all)
				all = append(all, c)
			} else if c.Certain {
				all[at] = c
			}
		}
	}
	return all
}

// reached returns the scripts that the documents lead to.
func (p *Programs) reached(surely bool) map[string]bool {
	var named []string
	for _, ref := range p.skill.References {
		if ref.Command != nil && ref.Command.Script != "" {
			named = append(named, ref.Command.Script)
		}
	}
	for _, script := range p.skill.Scripts {
		// The others are documented through a script that loads them, perhaps only as a fallback.
		isNamed := len(p.files().callers[script.Name]) == 0 || strings.Contains(p.skill.Text, path.Base(script.Name))
		if script.Documented && (isNamed || !surely) {
			named = append(named, script.Name)
		}
	}
	for _, c := range p.ownCommands() {
		if p.skill.HasFile(c.Target) {
			named = append(named, c.Target)
		}
	}
	return p.files().reach(named, surely)
}

func (p *Programs) isAccountedFor(file, name string) bool {
	if p.isStock(name) {
		return true
	}
	g := p.files()
	return g.anyInGroup(file, func(read runs.Programs) bool { return hasSorted(read.Functions, name) }) ||
		g.anyInstall(file, func(call runs.Call) bool { return installs(call, name) }) ||
		p.looksFor(file, name) || p.Standing(name) != Undeclared
}

// installs reports whether a call installs a program, or a package that has it.
func installs(call runs.Call, program string) bool {
	verb := slices.IndexFunc(call.Args, isInstallVerb)
	if verb < 1 || call.Program() == program {
		return false
	}
	return slices.ContainsFunc(lang.ProgramNames(program), func(name string) bool {
		return wordsearch.Exact.Has(strings.Join(call.Args[verb+1:], " "), name)
	})
}

// isCalled reports whether anything names a function of a file, and no other file is ready for it to fail.
func (p *Programs) isCalled(file, function string) bool {
	if function == "" {
		return true
	}
	mentions := 0
	for _, other := range p.files().group(file) {
		if other != file && slices.Contains(p.files().programs(other).Tried, function) {
			return false
		}
		mentions += p.files().words(other)[function]
	}
	return mentions > 1 || strings.Contains(p.skill.Text, function+"(")
}

// mayComeOtherwise reports whether something that reading cannot see into may provide a command.
func (p *Programs) mayComeOtherwise(file, name string) bool {
	g := p.files()
	if g.anyInstall(file, installsUnknown) {
		return true
	}
	if lang.IsKnownProgram(name) {
		return false
	}
	isOpaque := func(read runs.Programs) bool {
		readsUnknown := slices.ContainsFunc(read.Sourced, func(written string) bool {
			return !strings.HasSuffix(written, ".env") && !slices.ContainsFunc(g.scriptsAt(written), g.isParsed)
		})
		return read.ChangesPath || readsUnknown
	}
	return g.anyInGroup(file, isOpaque) || p.promisesTools()
}

// MayComeWithPackage reports whether the skill has its users install a package of the system
// whose programs are not known, and which may bring this one.
func (p *Programs) MayComeWithPackage(name string) bool {
	return !lang.IsKnownProgram(name) && p.installsUnknownSystemPackage()
}

// installsUnknown reports whether a call installs packages whose names are not in the command.
func installsUnknown(call runs.Call) bool {
	install, ok := languages.All.Install(shell.Command{Args: call.Args})
	return ok && slices.ContainsFunc(install.Packages, func(i int) bool { return strings.Contains(call.Args[i], "$") })
}

// findTools reports whether the skill has its users install something that its code does not import,
// and which may be there for a command of another name.
func (p *Programs) findTools() bool {
	var modules []string
	for _, script := range p.skill.Scripts {
		if script.Source != nil {
			for _, imp := range script.Source.Imports {
				modules = append(modules, lang.Normalize(imp.Name)+"-")
			}
		}
	}
	isTool := func(r lang.Requirement) bool {
		return !r.InSentence && !lang.IsKnownProgram(r.Name) && !slices.ContainsFunc(modules, func(module string) bool {
			top, _, _ := strings.Cut(module, "-")
			return len(top) > 2 && strings.Contains(r.Name, top)
		})
	}
	return slices.ContainsFunc(p.promisedPackages(), isTool) || p.installsUnknownSystemPackage()
}

func (p *Programs) installsUnknownSystemPackage() bool {
	for _, b := range p.skill.Document(p.skill.Main).Blocks {
		for _, command := range b.Commands() {
			install, ok := languages.All.Install(command)
			isUnknown := func(i int) bool { return lang.ProgramFor(command.Args[i]) == "" }
			if ok && install.Language == nil && slices.ContainsFunc(install.Packages, isUnknown) {
				return true
			}
		}
	}
	return false
}
