package python

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/shell"
)

// noManifest stands for the one that a fix has created.
var noManifest = &manifest{source: requirementsTxt}

// fix tells a maintainer how to get a module's distribution into each of some pools.
func (s *supplier) fix(pools []*pool, module, distribution string, known bool) string {
	distribution, known = s.entryFor(pools, module, distribution, known)
	var steps []string
	// Findings of one package are shown as one, whose fix must serve them all.
	for _, p := range slices.Concat(pools, s.lacking()[module]) {
		if step := s.step(addition{p, distribution}).text + "."; !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	fix := strings.Join(steps, " ")
	if !known {
		return "If the module is your own, ship it with the skill. " +
			"If it is a package, check its name on the index, then: " + fix
	}
	return fix
}

// entryFor returns what to declare for a module, and whether that is known to be right.
func (s *supplier) entryFor(pools []*pool, module, distribution string, known bool) (string, bool) {
	// A name that the skill already uses is better than a guess.
	if r, ok := s.namedElsewhere(module); ok {
		distribution = r.Text
		known = true
	}
	for _, p := range pools {
		if c, r := p.leftOut(module); c != nil {
			distribution = r.Text
			known = true
		}
	}
	return distribution, known
}

// isHardToInstall is for the packages that would make an install fail on many machines, and all its others with it.
func isHardToInstall(entry string) bool {
	r, _ := ParseRequirement(entry)
	return lang.OneOf("pywin32", "pygobject", "pycairo", "wxpython", "gdal", "mysqlclient", "pyaudio")(r.Name)
}

// edits carries out fix for the pools of one import, if the package's name is no guess.
func (s *supplier) edits(e *edit.Editor, pools []*pool, module, distribution string, known bool) edit.Fix {
	distribution, known = s.entryFor(pools, module, distribution, known)
	isPlain := !strings.ContainsAny(distribution, "\r\n#`") && !isHardToInstall(distribution)
	if !known || !isPlain || s.isLocal(module) {
		return edit.Fix{}
	}
	var parts []edit.Fix
	for _, p := range pools {
		edits := s.step(addition{p, distribution}).edits
		if edits == nil {
			return edit.Fix{}
		}
		parts = append(parts, edits(e))
	}
	return edit.All(parts...)
}

// findLacking returns, by module, every pool that one of the skill's imports is not known to find it in.
func (s *supplier) findLacking() map[string][]*pool {
	lacking := map[string][]*pool{}
	for _, script := range s.Scripts {
		for _, imp := range script.Source.Imports {
			if !needsPackage(imp) {
				continue
			}
			top := TopLevel(imp.Name)
			for _, p := range s.judge(script.Name, top, isRequired(script, imp)).lacking {
				if !slices.Contains(lacking[top], p) {
					lacking[top] = append(lacking[top], p)
				}
			}
		}
	}
	return lacking
}

// addition is a package that is to be added to a pool.
type addition struct {
	pool         *pool
	distribution string
}

// step is a part of a fix, in words and as edits. It has no edits if there is more than one right way.
type step struct {
	text  string
	edits func(*edit.Editor) edit.Fix
}

func (s *supplier) addTo(p *pool, distribution string) step {
	script := p.launch.Script
	switch {
	case p.home != nil && p.home.source == script:
		return step{
			fmt.Sprintf("Add `%q` to `dependencies` in the `# /// script` block of %s", distribution, script),
			func(e *edit.Editor) edit.Fix { return s.addToBlock(e, script, distribution) },
		}
	case p.uv == nil && s.blockWouldDo(p):
		return step{text: fmt.Sprintf("In %s, start %s with `uv run --script` in place of `%s`",
			p.launch.File, script, strings.Join(p.launch.Lead, " "))}
	case p.home != nil:
		return s.addToManifest(p.home, distribution)
	case p.uv == nil:
		return s.andDocument(noManifest, step{
			fmt.Sprintf("Create requirements.txt beside SKILL.md with the line `%s`", distribution),
			func(e *edit.Editor) edit.Fix { return createRequirements(e, distribution) },
		})
	case p.uv.readsBlock && len(p.Packages) == 0 && !s.suppliesAny(p):
		return step{
			fmt.Sprintf("Add `%q` to `dependencies` in a block at the top of %s, after any #! line: "+
				"`# /// script`, `# dependencies = [%[1]q]`, `# ///`", distribution, script),
			func(e *edit.Editor) edit.Fix { return createBlock(e, script, distribution) },
		}
	}
	return step{
		fmt.Sprintf("In %s, add `--with %s` to each `uv run` of %s", p.launch.File, shell.Quote(distribution), script),
		func(e *edit.Editor) edit.Fix { return s.addToUVRuns(e, p.launch, distribution) },
	}
}

func (s *supplier) addToManifest(m *manifest, distribution string) step {
	switch {
	case m.source == sourceFrontmatter:
		return step{
			fmt.Sprintf("Add `%s` to `dependencies` in the frontmatter of SKILL.md", distribution),
			func(e *edit.Editor) edit.Fix { return s.addToFrontmatter(e, distribution) },
		}
	case m.table == poetryTable:
		name := leadingName().FindString(distribution)
		return s.andDocument(m, step{
			fmt.Sprintf("Add the line `%q = \"*\"` under %s in %s", name, m.table, m.source),
			func(e *edit.Editor) edit.Fix { return s.addToPoetry(e, m.source, name) },
		})
	case m.table == projectTable && m.included == nil:
		return s.andDocument(m, step{
			fmt.Sprintf("Add `%q` to `dependencies` under %s in %s", distribution, m.table, m.source),
			func(e *edit.Editor) edit.Fix { return s.addToProject(e, m.source, distribution) },
		})
	}
	file := m.source
	if m.table == projectTable {
		file = m.included[0]
	}
	return s.andDocument(m, step{
		fmt.Sprintf("Add the line `%s` to %s", distribution, file),
		func(e *edit.Editor) edit.Fix { return s.addToRequirements(e, file, distribution) },
	})
}

// andDocument ends a step with the install line that the skill lacks for a manifest, if it lacks one.
func (s *supplier) andDocument(m *manifest, first step) step {
	if s.mentions(m) {
		return first
	}
	text := first.text + fmt.Sprintf(", and say in SKILL.md to run `%s`", installCommand(m))
	if m.isFaulty() {
		return step{text: text}
	}
	return step{
		text,
		func(e *edit.Editor) edit.Fix { return edit.All(first.edits(e), e.InstallLine(installCommand(m))) },
	}
}

// blockWouldDo reports whether a script that plain Python runs has a block with all that it needs.
func (s *supplier) blockWouldDo(p *pool) bool {
	block := readBlock(s.Skill, p.launch.Script)
	// A #! line, or a module, would need more than another launcher.
	isSimple := p.launch.File != p.launch.Script && !slices.Contains(p.launch.Lead, "-m")
	if block == nil || len(block.refusals) > 0 || !isSimple {
		return false
	}
	own := &pool{Promised: lang.Promised{Packages: block.requirements}}
	return !slices.ContainsFunc(s.modulesNeededBy(p.launch.Script), func(module string) bool {
		return s.supplies(own, module) != lang.Supplied
	})
}

// suppliesAny reports whether a script gets any module from a pool, and so would lose it to a new block.
func (s *supplier) suppliesAny(p *pool) bool {
	return slices.ContainsFunc(s.modulesNeededBy(p.launch.Script), func(module string) bool {
		return s.supplies(p, module) != lang.Unsupplied
	})
}

// modulesNeededBy returns the top-level modules that a script, with all that it may load, takes from packages.
func (s *supplier) modulesNeededBy(script string) (modules []string) {
	for file := range s.loadedBy(script) {
		source := s.Of(file)
		if source == nil {
			continue
		}
		for _, imp := range source.Imports {
			if needsPackage(imp) {
				modules = append(modules, TopLevel(imp.Name))
			}
		}
	}
	return modules
}

// namedElsewhere returns an entry, anywhere in the skill, that goes by a module's name.
func (s *supplier) namedElsewhere(module string) (lang.Requirement, bool) {
	for _, r := range s.promised.Packages {
		if provides(r.Name, module) && s.venv[r.Name].Name == "" || s.installs(r.Name, module) {
			return r, !strings.HasPrefix(r.Text, "-")
		}
	}
	return lang.Requirement{}, false
}

func (s *supplier) installs(name, module string) bool {
	return s.venv[name].Name != "" && slices.Contains(s.modulesOf(name), module)
}

// misplaced says why a package that the skill names is not in the first of some pools. It is "" if none is named.
func (s *supplier) misplaced(pools []*pool, module string) string {
	p := pools[0]
	if c, _ := p.leftOut(module); c != nil {
		return fmt.Sprintf("the %s `%s` of %s names it, but `uv run` installs that only with `--%[1]s %[2]s`",
			c.kind, c.name, p.home.source)
	}
	r, ok := s.namedElsewhere(module)
	if !ok || len(p.launch.Lead) == 0 || s.supplies(p, module) == lang.Supplied {
		return ""
	}
	where := r.File
	switch {
	case r.Inline && r.Installer == "":
		where = "the `# /// script` block of " + r.File
	case r.Inline:
		where = "another command"
	case skill.IsDocument(r.File):
		where = fmt.Sprintf("line %d of %s", r.Line, r.File)
	}
	command := path.Base(p.launch.Lead[0])
	if p.uv != nil {
		command = "uv run"
	}
	return fmt.Sprintf("%s names it, but %s does not get it from there under `%s`", where, p.launch.Script, command)
}
