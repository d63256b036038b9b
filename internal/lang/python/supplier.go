package python

import (
	"slices"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

// supplier knows where the imports of each of a skill's files could come from.
type supplier struct {
	*lang.Survey
	promised  lang.Promised
	manifests []*manifest
	local     map[string]bool
	entries   []entry
	// venv is empty outside a job.
	venv map[string]Package

	// These remember their answers.
	packagesIn func(dir string) map[string]Package
	modulesOf  func(name string) []string
	loadedBy   func(script string) map[string]bool
	open       func(file string) *pool
	mentions   func(m *manifest) bool
	step       func(addition) step
	lacking    func() map[string][]*pool
}

// entry is a script that is started, with a pool for each way in which it is.
type entry struct {
	lang.Entry
	pools []*pool
}

func newSupplier(survey *lang.Survey) *supplier {
	s := &supplier{
		Survey:     survey,
		promised:   survey.Promised(),
		manifests:  manifests(survey.Skill),
		local:      LocalModules(survey.Skill.Tree),
		packagesIn: lazy.Map(packagesIn),
	}
	s.modulesOf = lazy.Map(func(name string) []string { return s.venv[name].Modules() })
	s.loadedBy = lazy.Map(func(script string) map[string]bool { return survey.MaybeLoaded(script) })
	s.open = lazy.Map(s.openPool)
	s.mentions = lazy.Map(func(m *manifest) bool { return isMentioned(survey, m, s.manifests) })
	s.lacking = sync.OnceValue(s.findLacking)
	s.step = lazy.Map(func(a addition) step { return s.addTo(a.pool, a.distribution) })
	s.addSiblings()
	if survey.Installed {
		s.venv = s.packagesIn(survey.Toolchain.PackageDir)
	}
	for _, started := range survey.Entries("uv") {
		e := entry{Entry: started}
		for _, launch := range started.Launches {
			if !slices.ContainsFunc(e.pools, func(p *pool) bool { return slices.Equal(p.launch.Lead, launch.Lead) }) {
				e.pools = append(e.pools, s.poolOf(launch))
			}
		}
		s.entries = append(s.entries, e)
	}
	return s
}

// addSiblings takes in the manifests of the scripts that the skill runs elsewhere in its plugin.
func (s *supplier) addSiblings() {
	for _, script := range s.Scripts {
		if !s.Skill.InPlugin(script.Name) {
			continue
		}
		if block := readBlock(s.Skill, script.Name); block != nil {
			s.promised.Packages = slices.Concat(s.promised.Packages, block.requirements)
		}
		for _, m := range pluginManifests(s.Skill, script.Name) {
			if !slices.ContainsFunc(s.manifests, func(have *manifest) bool { return have.source == m.source }) {
				s.manifests = append(s.manifests, m)
				s.promised.Packages = slices.Concat(s.promised.Packages, m.requirements)
			}
		}
	}
}

// isLocal reports whether the skill or its plugin has a top-level module, in whatever folder.
func (s *supplier) isLocal(module string) bool {
	return s.local[module] || len(s.Skill.FindInPlugin(module+".py")) > 0 ||
		len(s.Skill.FindInPlugin(module+"/__init__.py")) > 0
}

// poolsOf returns the pools of all the scripts that may load a file.
func (s *supplier) poolsOf(file string) []*pool {
	var pools []*pool
	for _, e := range s.entries {
		if e.Maybe[file] {
			pools = append(pools, e.pools...)
		}
	}
	if pools == nil {
		return []*pool{s.open(file)}
	}
	return pools
}

// judgment is how a file stands for one module.
type judgment struct {
	supply lang.Supply
	// lacking are the pools that should have the module, and are not known to.
	lacking []*pool
}

// judge weighs the pools of a file. Each documented script that is sure to reach the import needs the module, by
// one of its launches at least. Failing such a script, any pool will do: the others may never get that far.
func (s *supplier) judge(file, module string, required bool) judgment {
	var groups [][]*pool
	for _, e := range s.entries {
		if required && e.Documented && e.Always[file] {
			groups = append(groups, e.pools)
		}
	}
	isSure := groups != nil
	if !isSure {
		groups = append(groups, s.poolsOf(file))
	}
	j := judgment{supply: lang.Supplied}
	for _, pools := range groups {
		best := lang.Unsupplied
		for _, p := range pools {
			supply := s.supplies(p, module)
			best = max(best, supply)
			if supply != lang.Supplied {
				j.lacking = append(j.lacking, p)
			}
		}
		j.supply = min(j.supply, best)
	}
	if !isSure && j.supply == lang.Supplied {
		j.lacking = nil
	}
	return j
}

// alwaysImports reports whether loading a file is sure to import a top-level module.
func (s *supplier) alwaysImports(file, module string) bool {
	if !s.Skill.HasFile(file) || s.Of(file) == nil {
		return false
	}
	return slices.ContainsFunc(s.Of(file).Imports, func(imp lang.Import) bool {
		return TopLevel(imp.Name) == module && imp.Required(false)
	})
}
