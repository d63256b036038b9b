package python

import (
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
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

// check reports whether some way of running a script has nothing that is known to supply an import.
func (s *supplier) check(script *lang.Script, imp lang.Import) (lang.Undeclared, bool) {
	top := TopLevel(imp.Name)
	module := imp.Name
	if len(imp.Members) > 0 { // "from google import genai"
		module += "." + imp.Members[0]
	}
	distribution, known := Distribution(module)
	required := isRequired(script, imp)
	j := s.judge(script.Name, top, required)
	if len(j.lacking) == 0 || !known && s.isLocal(top) {
		return lang.Undeclared{}, false
	}
	if j.supply == lang.MaybeSupplied && !s.Installed && isFoundation(top) && s.usesLargePackage(script) {
		return lang.Undeclared{}, false
	}
	// With sys.path changed, a name that is no known package may be found anywhere.
	mayBeAnywhere := !known && script.Source.ChangesSearchPath
	certain := j.supply == lang.Unsupplied && script.Documented && required && !mayBeAnywhere
	return lang.Undeclared{
		Kind:      finding.UndeclaredImport,
		Place:     skill.Place{File: script.Name, Line: imp.Line},
		Package:   top,
		MayCome:   j.supply == lang.MaybeSupplied,
		Misplaced: s.misplaced(j.lacking, top),
		Certain:   certain,
		Fix:       s.fix(j.lacking, top, distribution, known),
		Edits:     func(e *edit.Editor) edit.Fix { return s.edits(e, j.lacking, top, distribution, known) },
	}, true
}

func isRequired(script *lang.Script, imp lang.Import) bool {
	return imp.Required(len(script.Launchers) > 0)
}

// usesLargePackage reports whether a script imports a promised package whose dependencies are not known.
// One that is used together with numpy or the like nearly always brings it.
func (s *supplier) usesLargePackage(script *lang.Script) bool {
	return slices.ContainsFunc(s.promised.Packages, func(r lang.Requirement) bool {
		_, small := pullsIn[r.Name]
		_, known := alsoBrings[r.Name]
		return !small && !known && slices.ContainsFunc(script.Source.Imports, func(imp lang.Import) bool {
			return needsPackage(imp) && provides(r.Name, TopLevel(imp.Name))
		})
	})
}
