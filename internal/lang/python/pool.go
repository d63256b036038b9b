package python

import (
	"cmp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// pool is the packages that a script gets when it is started in one way.
type pool struct {
	lang.Promised
	launch lang.Launch
	// home is the manifest that a further package belongs in. It is nil if there is none yet.
	home *manifest
	// uv is set if the launch is by "uv run".
	uv *uvRun
	// left are the extras and groups of its project that it does not get.
	left []choice
	// modules and uninstalled split the pool into what the venv shows, and what only names can tell of.
	modules     map[string]bool
	uninstalled lang.Promised
}

// poolOf returns what a launch gives its script.
func (s *supplier) poolOf(launch lang.Launch) *pool {
	switch {
	case launch.Through("uv"):
		return s.uvPool(launch)
	case len(launch.Lead) > 0 && IsInterpreter(launch.Lead[0]):
		shared := s.promised.Without(func(r lang.Requirement) bool { return r.Inline })
		return &pool{Promised: shared, launch: launch, home: s.sharedHome(launch.Script)}
	}
	return s.openPool(launch.Script)
}

// openPool returns all that a file could get, for when nothing shows how it is started.
func (s *supplier) openPool(file string) *pool {
	p := &pool{launch: lang.Launch{Script: file}, home: cmp.Or(readBlock(s.Skill, file), s.sharedHome(file))}
	p.Promised = s.promised.Without(func(r lang.Requirement) bool {
		isInBlock := r.Inline && r.Installer == ""
		return isInBlock && !s.loadedBy(r.File)[file]
	})
	return p
}

func (s *supplier) uvPool(launch lang.Launch) *pool {
	run := readUVRun(launch)
	p := &pool{launch: launch, uv: &run}
	if run.readsBlock {
		p.home = readBlock(s.Skill, launch.Script)
	}
	switch project := run.projectOf(s.Skill, launch.Script, s.manifests); {
	case p.home != nil: // a block shuts out all else
		p.Packages = p.home.requirements
		p.Listed = namesInRefused(s.Skill, p.home)
	case project != nil:
		p.home = project
		// "uv add" and "uv pip install" reach the project's environment.
		byUV := s.promised.Without(func(r lang.Requirement) bool { return r.Inline || r.Installer != "uv" })
		p.Packages = slices.Concat(project.requirements, byUV.Packages)
		s.addChoices(p)
	default:
		// uv then takes the environment that it finds, which has only what the user was told to install.
		p.Promised = s.promised.Without(func(r lang.Requirement) bool {
			return r.Inline || isManifest(r.File) && !s.isInstalledByDocuments(r.File)
		})
	}
	p.Packages = slices.Concat(p.Packages, run.added(s.Skill))
	return p
}

// fillsProject matches the commands whose packages stay in a project's environment for a later "uv run".
var fillsProject = lazy.Regexp(`\buv +(?:sync|pip +install)\b(?:\\\n|[^\n\x60])*`)

// addChoices gives the pool of a project the extras and groups that its launch, or an install line, asks for.
func (s *supplier) addChoices(p *pool) {
	if len(p.home.refusals) > 0 { // which is one fault, and not one for each import
		p.Listed = slices.Sorted(slices.Values(quotedNames(s.Skill, p.home.source)))
	}
	commands := append(fillsProject().FindAllString(s.Instructions(), -1), strings.Join(p.launch.Lead, " "))
	taken, left := p.home.split(strings.Join(commands, "\n"))
	p.left = left
	for _, c := range taken {
		// The project itself is no package that could bring anything else.
		p.Packages = append(p.Packages, slices.DeleteFunc(slices.Clone(c.requirements), func(r lang.Requirement) bool {
			return r.Name == p.home.project
		})...)
	}
	for _, file := range filesNamed(s.Skill, pyprojectToml) { // a member of its workspace brings its own
		member := readPyproject(s.Skill, file)
		if member.project != "" && p.Has(member.project) {
			p.Packages = append(p.Packages, member.requirements...)
		}
	}
}

// leftOut returns an extra or a group that has a module and that the pool does not get, or nil; and its entry.
func (p *pool) leftOut(module string) (*choice, lang.Requirement) {
	for _, c := range p.left {
		for _, r := range c.requirements {
			if provides(r.Name, module) {
				return &c, r
			}
		}
	}
	return nil, lang.Requirement{}
}

var word = lazy.Regexp(`[A-Za-z][\w.-]*`)

// namesInRefused returns the words of a block that uv refuses. That is one fault, and not one for each import.
func namesInRefused(s *skill.Skill, block *manifest) (names []string) {
	if len(block.refusals) == 0 {
		return nil
	}
	for _, name := range word().FindAllString(scriptMetadata(s, block.source), -1) {
		names = append(names, lang.Normalize(name))
	}
	slices.Sort(names)
	return names
}

// sharedHome returns the manifest for a script that runs in the user's own environment, or nil.
func (s *supplier) sharedHome(script string) *manifest {
	usable := slices.DeleteFunc(slices.Clone(s.manifests), func(m *manifest) bool {
		return strings.HasSuffix(m.source, pyprojectToml) && m.table == ""
	})
	if len(usable) == 0 {
		return nil
	}
	return cmp.Or(nearest(s.Skill, usable, script), usable[0])
}

// supplies says how surely a pool has a top-level module.
func (s *supplier) supplies(p *pool, module string) lang.Supply {
	if p.modules == nil {
		p.modules = map[string]bool{}
		for name := range s.accounted(p, s.venv) {
			for _, module := range s.modulesOf(name) {
				p.modules[module] = true
			}
		}
		p.uninstalled = p.Without(Among(s.venv))
	}
	if p.modules[module] {
		return lang.Supplied
	}
	return Supplies(p.uninstalled, module)
}

// comesWithVenv is for the packages that no skill has to ask for.
var comesWithVenv = lang.OneOf("pip", "setuptools", "wheel")

// accounted returns the names of the installed packages that a pool has, with all that those need.
func (s *supplier) accounted(p *pool, installed map[string]Package) map[string]bool {
	queue := slices.Clone(p.Packages)
	for name, found := range installed {
		if p.Lists(name) || comesWithVenv(name) {
			queue = append(queue, lang.Requirement{Name: name})
		}
		for _, r := range p.Packages {
			if r.Name == "" && comesFrom(r, found.Source(), s.Skill.Dir) {
				queue = append(queue, lang.Requirement{Name: name, Extras: r.Extras})
			}
		}
	}
	type part struct{ name, extra string }
	followed := map[part]bool{}
	names := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		found, ok := installed[r.Name]
		if !ok {
			continue
		}
		names[r.Name] = true
		for _, extra := range append([]string{""}, r.Extras...) {
			if !followed[part{r.Name, extra}] {
				followed[part{r.Name, extra}] = true
				queue = append(queue, found.Requires[extra]...)
			}
		}
	}
	return names
}
