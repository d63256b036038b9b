package lint

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
)

// hostModules come with an application's own Python, or with every venv.
var hostModules = strings.Fields("pip setuptools bpy bmesh mathutils uno unohelper com FreeCAD maya unreal qgis pymol gdb lldb sublime idaapi idc ghidra machine")

func undeclaredImport(c *checker) {
	manifest := sync.OnceValue(func() string { return c.Declared().Source })
	// Most skills import only the standard library, and need none of these.
	local, installed, promises := sync.OnceValue(c.LocalModules), sync.OnceValue(c.installedModules), sync.OnceValue(c.promisesByFile)
	for _, name := range c.scripts {
		source := c.source(name)
		if source == nil {
			continue
		}
		for _, imp := range source.Imports {
			top := imp.Top()
			distribution, known := skill.Distribution(strings.Join(append([]string{imp.Module}, imp.Names[:min(1, len(imp.Names))]...), "."))
			if imp.Optional || top == "" || pysrc.IsStandard(top) || slices.Contains(hostModules, top) || installed()[top] ||
				local()[top] && !known || len(c.localFiles(name, imp)) > 0 || c.unshippedModule(name, imp) != "" {
				continue
			}
			supply := promises()(name).Supplies(top)
			if supply == skill.Supplied {
				continue
			}
			message := fmt.Sprintf("%s is imported, and the skill neither declares it nor says to install it", top)
			if supply == skill.MaybeSupplied {
				message += ", though it may come with another package"
			}
			// With sys.path changed, a name that is no known package may be found anywhere.
			certain := supply == skill.Unsupplied && c.documented[name] && !imp.Guarded && !imp.Deferred && (known || !source.Has(pysrc.ChangesPath))
			c.report(contract.KindUndeclaredImport, certain, place{name, imp.Line}, top, message, skill.DeclareFix(manifest(), distribution, known))
		}
	}
}

// installedModules returns the top-level modules of the environment, if there is one.
func (c *checker) installedModules() map[string]bool {
	modules := map[string]bool{}
	if c.Env != nil {
		for _, p := range c.Env.Packages() {
			for _, module := range p.Modules() {
				modules[module] = true
			}
		}
	}
	return modules
}

// promisesByFile returns a function that gives what may yet supply a file's
// imports. A PEP 723 block speaks for its own script only, and what is already
// installed has shown what it supplies.
func (c *checker) promisesByFile() func(name string) skill.Promised {
	all := c.Promised()
	if c.Env != nil {
		all = all.Without(jobenv.Among(c.Env.Packages()))
	}
	covers := map[string]map[string]bool{}
	for _, r := range all.Python {
		if skill.IsPython(r.File) && covers[r.File] == nil {
			covers[r.File] = c.reach([]string{r.File}, true)
		}
	}
	return func(name string) skill.Promised {
		return all.Without(func(r skill.Requirement) bool { return covers[r.File] != nil && !covers[r.File][name] })
	}
}
