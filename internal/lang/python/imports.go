package python

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
)

// TopLevel returns the first part of a dotted module; "" for a relative one.
func TopLevel(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}

// LocalModules returns the top-level names that some part of the skill itself
// can be imported under, given the right working directory or sys.path.
func LocalModules(tree *skill.Tree) map[string]bool {
	local := map[string]bool{}
	for _, name := range tree.Files {
		if !hasExtension(name) && !strings.EqualFold(path.Ext(name), ".so") {
			continue
		}
		for part := range strings.SplitSeq(name, "/") {
			local[TopLevel(part)] = true
		}
	}
	return local
}

// target is a module as one file imports it.
type target struct {
	// module has no leading dots, and dir is the folder that it is looked for in first.
	module   string
	dir      string
	relative bool
}

func targetOf(from, written string) target {
	module := strings.TrimLeft(written, ".")
	dots := len(written) - len(module)
	up := strings.Repeat("../", max(0, dots-1))
	return target{module: module, dir: path.Join(path.Dir(from), up), relative: dots > 0}
}

// roots returns the folders that may be on sys.path. Which one is depends on how the file is run.
func (t target) roots() []string {
	roots := []string{t.dir}
	if t.relative {
		return roots
	}
	for dir := t.dir; dir != "."; {
		dir = path.Dir(dir)
		roots = append(roots, dir)
	}
	return append(roots, "scripts", "src", "lib")
}

// localFiles returns the published files that an import loads; none if it is not of the skill's own code.
func localFiles(s *skill.Skill, from, module string, members []string) []string {
	var files []string
	load := func(name string) {
		for _, file := range []string{name + ".py", name + "/__init__.py"} {
			if s.Has(file) && file != from {
				files = append(files, file)
			}
		}
	}
	t := targetOf(from, module)
	for _, dir := range t.roots() {
		for part := range strings.SplitSeq(t.module, ".") {
			dir = path.Join(dir, part)
			load(dir)
		}
		for _, member := range members {
			load(path.Join(dir, member))
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}

// missingModule returns the file that an import of the skill's own code needs and lacks, or "".
func missingModule(s *skill.Skill, from, module string) string {
	t := targetOf(from, module)
	if !t.relative && isWellKnown(module) {
		return ""
	}
	name := path.Join(t.dir, strings.ReplaceAll(t.module, ".", "/"))
	if t.module == "" || s.Has(name) || s.Has(name+".py") {
		return ""
	}
	for _, out := range s.LeftOut {
		stem := strings.TrimSuffix(out.Path, ".py")
		if out.Reason == skill.OutIgnored && (stem == name || strings.HasPrefix(name, stem+"/")) {
			return out.Path
		}
	}
	if !t.relative && !s.Has(path.Join(t.dir, TopLevel(module), "__init__.py")) {
		return ""
	}
	isCompiled := slices.ContainsFunc(s.Files, func(file string) bool { return strings.HasPrefix(file, name+".") })
	if isCompiled {
		return ""
	}
	return name + ".py"
}

func isWellKnown(module string) bool {
	if IsStandard(TopLevel(module)) {
		return true
	}
	_, known := Distribution(module)
	return known
}
