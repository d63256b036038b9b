package programs

import (
	"maps"
	"path"
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/lazy"
)

// fileGraph knows which of a skill's scripts load or start which.
type fileGraph struct {
	skill *analysis.Analysis
	// named has the scripts by their base names.
	named    map[string][]string
	edges    map[string][]edge
	callers  map[string][]string
	groups   map[string][]string
	installs map[string][]runs.Call
	counts   map[string]map[string]int
}

// edge leads to a script that another loads or starts.
type edge struct {
	to string
	// sure is not set if the other carries on without it, or only falls back on it.
	sure bool
}

func newFileGraph(s *analysis.Analysis) *fileGraph {
	g := &fileGraph{
		skill:    s,
		named:    map[string][]string{},
		edges:    map[string][]edge{},
		callers:  map[string][]string{},
		groups:   map[string][]string{},
		installs: map[string][]runs.Call{},
		counts:   map[string]map[string]int{},
	}
	for _, script := range s.Scripts {
		base := path.Base(script.Name)
		g.named[base] = append(g.named[base], script.Name)
	}
	for _, script := range s.Scripts {
		for _, e := range g.from(script.Name) {
			g.callers[e.to] = append(g.callers[e.to], script.Name)
		}
	}
	return g
}

// programs returns what a file shows, which is nothing if it cannot be read.
func (g *fileGraph) programs(file string) runs.Programs {
	if source := g.skill.Sources.Of(file); source != nil {
		return source.Programs
	}
	return runs.Programs{}
}

var isInstallVerb = lang.OneOf("install", "add", "i")

// mayInstall returns the calls of a file that have an installer's verb.
func (g *fileGraph) mayInstall(file string) []runs.Call {
	if _, known := g.installs[file]; !known {
		g.installs[file] = slices.DeleteFunc(slices.Clone(g.programs(file).Calls), func(call runs.Call) bool {
			return !slices.ContainsFunc(call.Args[1:], isInstallVerb)
		})
	}
	return g.installs[file]
}

// anyInstall reports whether a test holds of such a call in the group of a file.
func (g *fileGraph) anyInstall(file string, test func(runs.Call) bool) bool {
	return slices.ContainsFunc(g.group(file), func(name string) bool {
		return slices.ContainsFunc(g.mayInstall(name), test)
	})
}

func (g *fileGraph) isParsed(file string) bool {
	source := g.skill.Sources.Of(file)
	return source != nil && source.SyntaxError == nil
}

var identifier = lazy.Regexp(`\w+(?:(?:-|::)\w+)*`)

// words counts the identifiers in a file.
func (g *fileGraph) words(file string) map[string]int {
	if g.counts[file] == nil {
		g.counts[file] = map[string]int{}
		text, _ := g.skill.Read(file)
		for _, word := range identifier().FindAllString(text, -1) {
			g.counts[file][word]++
		}
	}
	return g.counts[file]
}

func (g *fileGraph) from(file string) []edge {
	edges, known := g.edges[file]
	source := g.skill.Sources.Of(file)
	if known || source == nil {
		return edges
	}
	link := func(files []string, sure bool) {
		for _, to := range files {
			edges = append(edges, edge{to: to, sure: sure})
		}
	}
	for _, imp := range source.Imports {
		link(imp.Files, !imp.Optional)
	}
	for _, written := range source.Programs.Sourced {
		link(g.scriptsAt(written), true)
	}
	for _, call := range source.Programs.Calls {
		if written := scriptOf(call); written != "" {
			files := g.scriptsAt(written)
			link(files, len(files) == 1 && !call.Optional && !call.Alternative)
		}
	}
	g.edges[file] = edges
	return edges
}

// scriptsAt returns the scripts that a path may mean, whatever folder it starts from.
func (g *fileGraph) scriptsAt(written string) []string { return g.named[path.Base(written)] }

// reach returns the files given, and those that they lead to.
func (g *fileGraph) reach(files []string, surely bool) map[string]bool {
	return closure(files, func(file string) (next []string) {
		for _, e := range g.from(file) {
			if e.sure || !surely {
				next = append(next, e.to)
			}
		}
		return next
	})
}

// group returns the files that may run along with one: those that lead to it, and all that any of them leads to.
// A test for a program, or a shell function, in any of them may serve it.
func (g *fileGraph) group(file string) []string {
	if _, known := g.groups[file]; !known {
		above := closure([]string{file}, func(name string) []string { return g.callers[name] })
		g.groups[file] = slices.Sorted(maps.Keys(g.reach(slices.Collect(maps.Keys(above)), false)))
	}
	return g.groups[file]
}

// anyInGroup reports whether a test holds of some file in the group of one.
func (g *fileGraph) anyInGroup(file string, test func(runs.Programs) bool) bool {
	return slices.ContainsFunc(g.group(file), func(name string) bool { return test(g.programs(name)) })
}

func closure(start []string, next func(string) []string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return reached
}
