package python

import (
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// hostModules come with an application's own Python, or with every venv.
var hostModules = strings.Fields(`
	pip setuptools bpy bmesh mathutils uno unohelper com FreeCAD maya unreal qgis pymol gdb lldb sublime
	idaapi idc ghidra machine`)

func (pip) Undeclared(survey *lang.Survey) []lang.Undeclared {
	// Most skills import only the standard library, and need no supplier.
	supplier := sync.OnceValue(func() *supplier { return newSupplier(survey) })
	var all []lang.Undeclared
	for _, script := range survey.Scripts {
		for _, imp := range script.Source.Imports {
			if !needsPackage(imp) {
				continue
			}
			if undeclared, ok := supplier().check(script, imp); ok {
				all = append(all, undeclared)
			}
		}
	}
	return all
}

func needsPackage(imp lang.Import) bool {
	top := TopLevel(imp.Name)
	isOwn := top == "" || len(imp.Files) > 0 || len(imp.Missing) > 0
	return !imp.Optional && !isOwn && !IsStandard(top) && !slices.Contains(hostModules, top)
}

// supplier knows where a skill's imports could come from.
type supplier struct {
	local     map[string]bool
	installed map[string]bool
	// promised leaves out what is installed, which has shown what it supplies.
	promised lang.Promised
	// covers has, for each script with a PEP 723 block, the files that the block speaks for.
	covers map[string]map[string]bool
	// manifest is where a package would be declared.
	manifest string
}

func newSupplier(survey *lang.Survey) *supplier {
	s := &supplier{
		local:     LocalModules(survey.Skill.Tree),
		installed: map[string]bool{},
		promised:  survey.Promised(),
		covers:    map[string]map[string]bool{},
		manifest:  declared(survey.Skill).source,
	}
	if survey.Installed {
		packages := Installed(survey.Toolchain)
		s.promised = s.promised.Without(Among(packages))
		for _, p := range packages {
			for _, module := range p.Modules() {
				s.installed[module] = true
			}
		}
	}
	for _, r := range s.promised.Packages {
		if hasExtension(r.File) && s.covers[r.File] == nil {
			s.covers[r.File] = survey.MaybeLoaded(r.File)
		}
	}
	return s
}

// check reports whether nothing is known to supply an import.
func (s *supplier) check(script *lang.Script, imp lang.Import) (lang.Undeclared, bool) {
	top := TopLevel(imp.Name)
	module := imp.Name
	if len(imp.Members) > 0 { // "from google import genai"
		module += "." + imp.Members[0]
	}
	distribution, known := Distribution(module)
	if s.installed[top] || s.local[top] && !known {
		return lang.Undeclared{}, false
	}
	supply := Supplies(s.promisedTo(script.Name), top)
	// With sys.path changed, a name that is no known package may be found anywhere.
	mayBeAnywhere := !known && script.Source.ChangesSearchPath
	return lang.Undeclared{
		Kind:    finding.UndeclaredImport,
		Place:   skill.Place{File: script.Name, Line: imp.Line},
		Package: top,
		MayCome: supply == lang.MaybeSupplied,
		Certain: supply == lang.Unsupplied && script.Documented && imp.Unconditional() && !mayBeAnywhere,
		Fix:     DeclareFix(s.manifest, distribution, known),
	}, supply != lang.Supplied
}

func (s *supplier) promisedTo(file string) lang.Promised {
	return s.promised.Without(func(r lang.Requirement) bool {
		covered := s.covers[r.File]
		return covered != nil && !covered[file]
	})
}
