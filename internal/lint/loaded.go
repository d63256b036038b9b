package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// besideScript matches the usual ways for a shell script to name a file in its own folder.
var besideScript = lazy.Regexp(`^(?:\$\{?(?:SCRIPT_?DIR|script_dir|DIR|HERE)\}?|\$\(dirname [^)]*\))/([\w./-]+)$`)

// loaded is a file of the skill's own that a script always loads, and that is not published.
type loaded struct {
	place
	name string
}

// unshippedLoads returns the loads of the documented scripts.
func (c *checker) unshippedLoads() (loads []loaded) {
	for _, name := range c.scripts {
		at := func(line int, file string) {
			if file != "" && !strings.HasPrefix(file, "../") && !c.isBuilt(file) && !c.Document().AsksEdit(file) {
				loads = append(loads, loaded{place{name, line}, file})
			}
		}
		switch source := c.source(name); {
		case !c.documented[name]:
		case source != nil:
			for _, imp := range source.Imports {
				if !imp.Optional && !imp.Deferred {
					at(imp.Line, c.unshippedModule(name, imp))
				}
			}
		case skill.IsNode(name):
			for _, imp := range c.nodeImports(name) {
				file := path.Join(path.Dir(name), imp.specifier)
				if imp.certain && strings.HasPrefix(imp.specifier, ".") && !c.Has(file) && !c.Has(file+".json") && c.nodeFile(file) == nil {
					at(imp.line, file)
				}
			}
		case c.isShell(name):
			text, _ := c.Read(name)
			commands, _ := shell.Parse(text)
			for _, command := range commands {
				call, _ := command.Invocation()
				// A file that is named twice is probably tested for, or made, first.
				m := besideScript().FindStringSubmatch(call.Script)
				if m != nil && skill.IsCode(m[1]) && strings.Count(text, m[1]) == 1 && !slices.ContainsFunc(c.Files, func(file string) bool { return path.Base(file) == path.Base(m[1]) }) {
					at(command.Line, path.Join(path.Dir(name), m[1]))
				}
			}
		}
	}
	return loads
}

// unshippedModule returns the file that an import of the skill's own code needs and lacks, or "".
func (c *checker) unshippedModule(from string, imp pysrc.Import) string {
	module := strings.TrimLeft(imp.Module, ".")
	dots := len(imp.Module) - len(module)
	dir := path.Join(path.Dir(from), strings.Repeat("../", max(0, dots-1)))
	name := path.Join(dir, strings.ReplaceAll(module, ".", "/"))
	if _, known := skill.Distribution(imp.Module); module == "" || c.Has(name) || c.Has(name+".py") || dots == 0 && (known || pysrc.IsStandard(imp.Top())) {
		return ""
	}
	for _, out := range c.LeftOut {
		if stem := strings.TrimSuffix(out.Path, ".py"); out.Reason == skill.OutIgnored && (stem == name || strings.HasPrefix(name, stem+"/")) {
			return out.Path
		}
	}
	compiled := slices.ContainsFunc(c.Files, func(file string) bool { return strings.HasPrefix(file, name+".") })
	if !compiled && (dots > 0 || c.Has(path.Join(dir, imp.Top(), "__init__.py"))) {
		return name + ".py"
	}
	return ""
}
