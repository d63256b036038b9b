package node

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// fetchers are the launchers that fetch whatever a script imports.
var fetchers = []string{"bun", "bunx", "deno"}

// supplier knows where the imports of each of a skill's files could come from.
type supplier struct {
	*lang.Survey
	entries []lang.Entry

	// These remember their answers.
	promisedTo  func(file string) lang.Promised
	manifest    func(name string) *manifest
	installed   func(dir string) installedPackage
	locked      func(lockFile string) map[string]bool
	isMentioned func() bool
	lacking     func() map[string][]string
}

func newSupplier(survey *lang.Survey) *supplier {
	s := &supplier{Survey: survey, entries: survey.Entries(fetchers...), installed: lazy.Map(readInstalled)}
	s.manifest = lazy.Map(func(name string) *manifest { return readManifest(survey.Skill, name) })
	s.locked = lazy.Map(func(name string) map[string]bool { return lockedIn(survey.Skill, name) })
	s.isMentioned = sync.OnceValue(func() bool { return isMentioned(survey) })
	s.lacking = sync.OnceValue(s.findLacking)
	s.promisedTo = lazy.Map(func(file string) lang.Promised {
		above := s.manifestsAbove(file)
		// Workspaces share the node_modules at their top.
		shared := slices.ContainsFunc(above, func(name string) bool { return s.manifest(name).hasWorkspaces })
		promised := survey.Promised().Without(func(r lang.Requirement) bool {
			return path.Base(r.File) == PackageJSON && !shared && !slices.Contains(above, r.File)
		})
		for _, name := range above {
			if survey.Skill.InPlugin(name) {
				promised.Packages = append(promised.Packages, s.manifest(name).requirements()...)
			}
		}
		return promised
	})
	return s
}

// manifestsAbove returns the package.json files whose packages Node finds from a file, the nearest first.
func (s *supplier) manifestsAbove(file string) []string {
	return lang.PublishedAbove(s.Skill, file, PackageJSON)
}

// origin says where a file should get a package from.
func (s *supplier) origin(file, name string) lang.Origin {
	origin := lang.Origin{Name: name, Supply: s.supplies(file, name)}
	// A TypeScript project may give one of its folders a name.
	origin.Local = path.Ext(file) == ".ts" && s.Skill.Has("tsconfig.json") && s.Skill.Has(name)
	origin.Fix = s.fix(file, name)
	for _, r := range s.Promised().Packages {
		if r.Name == name && origin.Supply != lang.Supplied {
			origin.Misplaced = fmt.Sprintf("%s names it, but Node looks only in the folders above %s", r.File, file)
		}
	}
	return origin
}

// fix says how to declare a package for a file, and for all others that lack it, since their findings are shown as one.
func (s *supplier) fix(file, name string) string {
	var steps []string
	for _, home := range append([]string{s.homeOf(file)}, s.lacking()[name]...) {
		if step := s.addTo(home, name); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, " ")
}

// homeOf returns the package.json that a file's packages belong in, which may not exist yet.
func (s *supplier) homeOf(file string) string { return append(s.manifestsAbove(file), PackageJSON)[0] }

func (s *supplier) addTo(home, name string) string {
	where := "the skill's folder"
	if home != PackageJSON {
		where = path.Dir(home) + "/"
	}
	// Without --prefix, npm would take a package.json of some folder above the skill.
	step := fmt.Sprintf("Run `npm install --prefix . %s` in %s, and publish the package.json", name, where)
	if s.Skill.Has(home) {
		step = fmt.Sprintf("Run `%s %s` in %s, which adds it to %s", s.manifest(home).addCommand(), name, where, home)
	}
	if !s.isMentioned() {
		step += fmt.Sprintf("; then say in SKILL.md to run `%s`", s.manifest(home).installCommand())
	}
	return step + "."
}

// findLacking returns, by package, the homes of the files that import it and are not known to get it.
func (s *supplier) findLacking() map[string][]string {
	lacking := map[string][]string{}
	for script, imp := range packageImports(s.Survey) {
		name := PackageOf(imp.Name)
		home := s.homeOf(script.Name)
		if !slices.Contains(lacking[name], home) && s.supplies(script.Name, name) != lang.Supplied {
			lacking[name] = append(lacking[name], home)
		}
	}
	return lacking
}

func (s *supplier) supplies(file, name string) lang.Supply {
	promised := s.promisedTo(file)
	isOwn := func(manifest string) bool { return s.manifest(manifest).selfName == name }
	if promised.Has(name) || s.isFetched(file) || slices.ContainsFunc(s.manifestsAbove(file), isOwn) {
		return lang.Supplied
	}
	from := filepath.Join(s.Skill.Dir, file)
	if s.Installed && s.brought(file, from)[name] && locate(name, from) != "" {
		return lang.Supplied
	}
	if !s.Installed && s.comesAlong(file, name) {
		return lang.Supplied
	}
	// It may come with a promised package of its family.
	mayBring := func(r lang.Requirement) bool {
		family, _, _ := strings.Cut(r.Name, "/")
		return strings.HasPrefix(name, family) && (!s.Installed || locate(r.Name, from) == "")
	}
	if slices.ContainsFunc(promised.Packages, mayBring) {
		return lang.MaybeSupplied
	}
	return lang.Unsupplied
}

// isFetched reports whether each script that may load a file can be started by one of the fetchers.
// A file that no known script loads is taken to be started as the others are.
func (s *supplier) isFetched(file string) bool {
	loaders := slices.DeleteFunc(slices.Clone(s.entries), func(e lang.Entry) bool { return !e.Maybe[file] })
	if len(loaders) == 0 && !lang.DirectLaunch(s.Skill, file).Through("node") {
		loaders = s.entries
	}
	return len(loaders) > 0 && !slices.ContainsFunc(loaders, needsInstall)
}

func needsInstall(e lang.Entry) bool {
	return !slices.ContainsFunc(e.Launches, func(l lang.Launch) bool { return l.Through(fetchers...) })
}

var toolSettings = lazy.Regexp(`(?:\.conf(?:ig)?|^\.\w+rc)\.\w+$`)

// isToolSettings reports whether a file is for a tool such as ESLint to load, and no documented script does.
func (s *supplier) isToolSettings(file string) bool {
	loads := func(e lang.Entry) bool { return e.Maybe[file] }
	return toolSettings().MatchString(path.Base(file)) && !slices.ContainsFunc(s.entries, loads)
}

// alwaysLoads reports whether following the documents is sure to have Node load a script.
func (s *supplier) alwaysLoads(script *lang.Script) bool {
	return slices.ContainsFunc(s.entries, func(e lang.Entry) bool {
		return len(e.Launchers) > 0 && e.Always[script.Name] && needsInstall(e)
	})
}

// brought returns the names of all that a file's promised packages need, as they are installed above a path.
func (s *supplier) brought(file, from string) map[string]bool {
	var queue []string
	promised := s.promisedTo(file)
	for _, r := range promised.Packages {
		queue = append(queue, locate(r.Name, from))
	}
	for _, name := range promised.Listed {
		queue = append(queue, locate(name, from))
	}
	names := map[string]bool{}
	for visited := map[string]bool{"": true}; len(queue) > 0; queue = queue[1:] {
		if visited[queue[0]] {
			continue
		}
		visited[queue[0]] = true
		p := s.installed(queue[0])
		for _, name := range p.needs {
			names[name] = true
		}
		queue = append(queue, p.neighbours...)
	}
	return names
}

// installedPackage has the names of what a package depends on, and the folders of those that are installed.
type installedPackage struct{ needs, neighbours []string }

func readInstalled(dir string) installedPackage {
	var file struct{ Dependencies, OptionalDependencies, PeerDependencies map[string]string }
	name := filepath.Join(dir, PackageJSON)
	_ = disk.ReadJSON(name, &file) // a package that cannot be read brings nothing
	var p installedPackage
	for _, group := range []map[string]string{file.Dependencies, file.OptionalDependencies, file.PeerDependencies} {
		p.needs = slices.AppendSeq(p.needs, maps.Keys(group))
	}
	for _, need := range p.needs {
		p.neighbours = append(p.neighbours, locate(need, name))
	}
	return p
}

// locate returns the real folder in which Node finds a package for a file, or "".
func locate(name, from string) string {
	for dir := range lang.FoldersAbove(from) {
		if found, err := filepath.EvalSymlinks(filepath.Join(dir, modulesDir, name)); err == nil {
			return found
		}
	}
	return ""
}
