package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// provision is what the commands of a sealed job need besides the venv's packages.
type provision struct {
	// fetched are the lists that "uv run" makes an environment of, each by itself.
	fetched []*manifest
	// own are the packages that are built from the skill's code.
	own []lang.Requirement
	// inProject is set if "uv run" finds a project.
	inProject bool
}

// provide adds to m all that following the documents would put in the venv, and returns the rest.
func (m *manifest) provide(survey *lang.Survey, documented []lang.Requirement) provision {
	var p provision
	s := newSupplier(survey)
	byUV := map[string]bool{}
	for _, e := range s.entries {
		for _, pool := range e.pools {
			if pool.uv != nil {
				byUV[e.Name] = true
				p.addLaunch(m, s, pool)
			}
		}
	}
	// A script may start another with uv, or nothing may show how it is started.
	launched := map[string]bool{} // plain Python does not read the block of a script that it is given
	for _, script := range survey.Scripts {
		launched[script.Name] = len(script.Launchers) > 0
		if block := readBlock(s.Skill, script.Name); block != nil && script.Documented && !byUV[script.Name] {
			p.fetch(block.requirements, hasOwnSources(s.Skill, block))
		}
	}
	if runsPython(survey) {
		m.addDocumented(slices.DeleteFunc(slices.Clone(documented), func(r lang.Requirement) bool {
			return r.Inline && (r.Installer != "" || byUV[r.File] || launched[r.File] || !survey.Documented[r.File])
		}))
	}
	for i, r := range m.requirements { // a failure is judged by the line that names the package
		if at := slices.IndexFunc(documented, func(d lang.Requirement) bool { return d.Text == r.Text }); at >= 0 {
			m.requirements[i].Installer = documented[at].Installer
		}
	}
	m.addImported(s, byUV)
	if installsOwnFolder(survey) {
		m.addOwn(s.Skill, ".")
	}
	for _, r := range m.requirements {
		if sourceFolder(r) != "" {
			p.own = append(p.own, r)
		}
	}
	m.requirements = slices.DeleteFunc(m.requirements, func(r lang.Requirement) bool { return sourceFolder(r) != "" })
	return p
}

// runsPython reports whether Python's install lines can be for the skill's scripts, and not for the user's project.
// A shell script may call a program that comes in a package.
func runsPython(survey *lang.Survey) bool {
	for name, documented := range survey.Documented {
		if documented && strings.HasSuffix(name, ".sh") {
			return true
		}
	}
	return len(Files(survey.Skill)) > 0
}

// addLaunch provides for one "uv run". A project's environment is the job's venv, whose list is m.
func (p *provision) addLaunch(m *manifest, s *supplier, pool *pool) {
	added := pool.uv.added(s.Skill)
	for i := range added {
		if added[i].File == "" {
			added[i].File = pool.launch.File
			added[i].Line = pool.launch.Line
		}
	}
	switch {
	case pool.home == nil:
	case pool.home.table != projectTable:
		p.fetch(slices.Concat(pool.home.requirements, added), hasOwnSources(s.Skill, pool.home))
		return
	default:
		p.inProject = true
		for _, r := range pool.Packages {
			if !r.Inline && !slices.ContainsFunc(added, func(a lang.Requirement) bool { return a.Text == r.Text }) {
				m.addLikely(r)
			}
		}
		if text, _ := s.Skill.Read(pool.home.source); isPackaged(text) {
			m.addOwn(s.Skill, path.Dir(pool.home.source))
		}
	}
	p.fetch(added, false)
}

// fetch notes a list for uv. doubtful is set if its packages may come from somewhere that pip is not told of.
func (p *provision) fetch(list []lang.Requirement, doubtful bool) {
	m := &manifest{}
	for _, r := range list {
		r.OnlyDocumented = doubtful || skill.IsDocument(r.File)
		if sourceFolder(r) == "" {
			m.requirements = append(m.requirements, r)
		}
	}
	isSame := func(other *manifest) bool {
		return slices.EqualFunc(m.requirements, other.requirements, func(a, b lang.Requirement) bool {
			return a.Text == b.Text
		})
	}
	if len(m.requirements) > 0 && !slices.ContainsFunc(p.fetched, isSame) {
		p.fetched = append(p.fetched, m)
	}
}

func hasOwnSources(s *skill.Skill, block *manifest) bool {
	return strings.Contains(scriptMetadata(s, block.source), "tool.uv")
}

// addLikely adds a package that the manifest lacks, and whose failure to install proves nothing.
func (m *manifest) addLikely(r lang.Requirement) {
	has := slices.ContainsFunc(m.requirements, func(have lang.Requirement) bool {
		return have.Text == r.Text || have.Name == r.Name && r.Name != "" && len(r.Extras) == 0
	})
	if !has {
		r.OnlyDocumented = true
		m.requirements = append(m.requirements, r)
	}
}

// addImported adds what the documented scripts import, and the documents name only in passing: in a
// sentence, a list of requirements or a further page. byUV has the scripts that get their packages from uv.
func (m *manifest) addImported(s *supplier, byUV map[string]bool) {
	for _, script := range s.Scripts {
		if !script.Documented || byUV[script.Name] && readBlock(s.Skill, script.Name) != nil {
			continue
		}
		for _, imp := range script.Source.Imports {
			top := TopLevel(imp.Name)
			if top == "" || IsStandard(top) || s.isLocal(top) {
				continue
			}
			if r, ok := promisedFor(s.promised, imp.Name); ok && !m.provides(top) {
				m.addLikely(r)
			}
		}
	}
}

func (m *manifest) provides(module string) bool {
	return slices.ContainsFunc(m.requirements, func(r lang.Requirement) bool { return provides(r.Name, module) })
}

// promisedFor returns the promised package that a module comes from.
func promisedFor(promised lang.Promised, module string) (lang.Requirement, bool) {
	for _, r := range promised.Packages {
		if r.Name != "" && !r.Inline && provides(r.Name, TopLevel(module)) {
			return r, true
		}
	}
	name, _ := Distribution(module)
	r, ok := ParseRequirement(name)
	r.File = skill.FileName
	return r, ok && (promised.Lists(name) || promised.Lists(TopLevel(module)))
}

// installSealed is Install for a job whose commands cannot fetch anything.
func (in *installer) installSealed(ctx context.Context, p provision) error {
	if err := in.install(ctx); err != nil {
		return err
	}
	for _, list := range p.fetched {
		if err := in.fetchWheels(ctx, list.requirements); err != nil {
			return err
		}
	}
	// The wheels are for the job's Python, whichever one a project would rather have.
	in.Sealed.Setenv("UV_PYTHON", in.python())
	if p.inProject {
		// To lock a project, uv asks the index about every platform's packages.
		in.Sealed.Setenv("UV_NO_SYNC", "1")
		in.Sealed.Setenv("UV_PROJECT_ENVIRONMENT", in.Toolchain.Prefix)
	}
	return in.installOwn(ctx, p.own)
}

// fetchWheels puts some packages, with all that they need, where sealed commands find them.
func (in *installer) fetchWheels(ctx context.Context, list []lang.Requirement) error {
	var fetched lang.Installation
	fetcher := installer{InstallRequest: in.InstallRequest, result: &fetched, offline: in.offline}
	fetcher.manifest = &manifest{requirements: list}
	fetcher.wheelDir = in.Sealed.Wheels
	if err := fetcher.install(ctx); err != nil {
		return err
	}
	in.offline = fetcher.offline
	for i, failure := range fetched.Failures {
		if !slices.Contains(in.result.Failures, failure) {
			in.result.Failures = append(in.result.Failures, failure)
			in.result.Skipped = append(in.result.Skipped, fetched.Skipped[i])
		}
	}
	return nil
}
