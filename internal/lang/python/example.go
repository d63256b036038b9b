package python

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// A block in a document is often a fragment that Python would not parse, so its imports are found by their form.
var (
	importLine = lazy.Regexp(`(?m)^([ \t]*)(?:import[ \t]+([\w.]+)|from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|.*))`)
	identifier = lazy.Regexp(`^[A-Za-z_]\w*$`)
)

// importsInBlock marks an indented import as Deferred, whatever it stands under.
func importsInBlock(s *skill.Skill, block *skill.Block) (imports []lang.Import) {
	if !strings.HasPrefix(block.Language, "py") || !slices.ContainsFunc(s.Files, hasExtension) {
		return nil
	}
	lines := excerpt.NewLines(block.Text)
	for _, at := range importLine().FindAllStringSubmatchIndex(block.Text, -1) {
		group := func(i int) string { return block.Text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		imp := lang.Import{
			Name:     group(2) + group(3),
			Members:  membersIn(group(4)),
			Line:     block.Line + lines.At(at[0]) - 1,
			Deferred: group(1) != "",
		}
		imp.Files = localFiles(s, s.Main, imp.Name, imp.Members)
		imports = append(imports, imp)
	}
	return imports
}

func membersIn(list string) (members []string) {
	for line := range strings.Lines(strings.Trim(list, "()")) {
		line, _, _ = strings.Cut(line, "#")
		for member := range strings.SplitSeq(line, ",") {
			name, _, _ := strings.Cut(strings.TrimSpace(member), " as ")
			if identifier().MatchString(name) {
				members = append(members, name)
			}
		}
	}
	return members
}

func exampleImports(s *skill.Skill, block *skill.Block) (files []string) {
	for _, imp := range importsInBlock(s, block) {
		files = append(files, imp.Files...)
	}
	return files
}

func checkExample(survey *lang.Survey, block *skill.Block) (broken []lang.BrokenImport) {
	for _, imp := range importsInBlock(survey.Skill, block) {
		if imp.Deferred || strings.HasPrefix(imp.Name, ".") || isWellKnown(imp.Name) {
			continue
		}
		e := blockImport{Survey: survey, imp: imp, file: moduleFile(imp)}
		for _, fault := range e.check() {
			fault.Line = imp.Line
			broken = append(broken, fault)
		}
	}
	return broken
}

// moduleFile returns the one of an import's files that is the module itself, or "".
func moduleFile(imp lang.Import) string {
	name := "/" + strings.ReplaceAll(imp.Name, ".", "/")
	for _, file := range imp.Files {
		if strings.HasSuffix("/"+file, name+".py") || strings.HasSuffix("/"+file, name+"/__init__.py") {
			return file
		}
	}
	return ""
}

// blockImport is an import in a block of SKILL.md.
type blockImport struct {
	*lang.Survey
	imp lang.Import
	// file is the published module, or "".
	file string
}

func (e blockImport) check() []lang.BrokenImport {
	if e.file == "" {
		return e.absentModule()
	}
	source := e.Of(e.file)
	if source == nil || !e.isOwn(source) {
		return nil
	}
	return slices.Concat(e.absentNames(source), e.bareNeighbours(), e.relativeOutsidePackage(source))
}

// isOwn tells the skill's module from a package, or a module of the user's, that only shares its name.
func (e blockImport) isOwn(source *lang.Source) bool {
	if strings.HasPrefix(e.imp.Name, "scripts.") {
		return true
	}
	if Supplies(e.Promised(), TopLevel(e.imp.Name)) == lang.Supplied {
		return false
	}
	hasOne := slices.ContainsFunc(e.imp.Members, lang.OneOf(source.Exports...))
	return hasOne || strings.ContainsAny(e.imp.Name, "._") || strings.Contains(e.Skill.Text, path.Base(e.file))
}

func (e blockImport) absentModule() []lang.BrokenImport {
	name := strings.ReplaceAll(e.imp.Name, ".", "/")
	shipsPython := slices.ContainsFunc(e.Scripts, func(s *lang.Script) bool { return path.Dir(s.Name) == "scripts" })
	if !strings.HasPrefix(name, "scripts/") || !shipsPython || e.hasModule(name) {
		return nil
	}
	return []lang.BrokenImport{{
		Subject: e.imp.Name,
		Problem: "the skill has no " + name + ".py",
		Fix:     "Add `" + name + ".py`, or import from the module that has the code.",
	}}
}

// hasModule also counts a folder, and a compiled module.
func (e blockImport) hasModule(name string) bool {
	return e.Skill.Has(name) ||
		slices.ContainsFunc(e.Skill.Files, func(file string) bool { return strings.HasPrefix(file, name+".") })
}

func (e blockImport) absentNames(source *lang.Source) (broken []lang.BrokenImport) {
	for _, member := range e.imp.Members {
		isSubmodule := path.Base(e.file) == "__init__.py" && e.hasModule(path.Join(path.Dir(e.file), member))
		isImplicit := strings.HasPrefix(member, "__")
		if source.Exports == nil || slices.Contains(source.Exports, member) || isSubmodule || isImplicit {
			continue
		}
		broken = append(broken, lang.BrokenImport{
			Subject: e.imp.Name + "." + member,
			Problem: e.file + " defines no " + member,
			Fix:     fmt.Sprintf("Define `%s` in %s, or correct the example.", member, e.file),
		})
	}
	return broken
}

// bareNeighbours finds "import words" in scripts/go.py. That works when go.py is run, since Python then searches
// its folder, and not when it is imported as scripts.go.
func (e blockImport) bareNeighbours() []lang.BrokenImport {
	loaded := slices.Sorted(maps.Keys(e.AlwaysLoaded(e.imp.Files...)))
	root := path.Clean(e.file[:strings.LastIndex(e.file, strings.ReplaceAll(e.imp.Name, ".", "/"))])
	for _, file := range loaded {
		if e.Of(file) == nil || path.Dir(file) == root {
			continue
		}
		for _, imp := range e.Of(file).Imports {
			top := TopLevel(imp.Name)
			isBeside := top != "" && slices.Contains(imp.Files, path.Join(path.Dir(file), top+".py"))
			if !isBeside || !imp.Required(false) || isWellKnown(top) || e.hasModule(path.Join(root, top)) ||
				e.mayChangePath(loaded) {
				continue
			}
			return []lang.BrokenImport{{
				Subject: e.imp.Name,
				Problem: fmt.Sprintf("%s imports its neighbour as %s, which is found only if %s/ is on sys.path",
					file, top, path.Dir(file)),
				Fix: fmt.Sprintf("Begin the example with `import sys; sys.path.insert(0, %q)`.", path.Dir(file)),
			}}
		}
	}
	return nil
}

func (e blockImport) mayChangePath(loaded []string) bool {
	changes := func(file string) bool { return e.Of(file) != nil && e.Of(file).ChangesSearchPath }
	return strings.Contains(e.Skill.Text, "sys.path") || strings.Contains(e.Instructions(), "PYTHONPATH") ||
		slices.ContainsFunc(loaded, changes)
}

// relativeOutsidePackage finds "from . import words" in a module that is imported by its bare name.
func (e blockImport) relativeOutsidePackage(source *lang.Source) []lang.BrokenImport {
	isRelative := func(imp lang.Import) bool { return strings.HasPrefix(imp.Name, ".") && imp.Required(false) }
	inPackage := strings.Contains(e.imp.Name, ".") || path.Base(e.file) == "__init__.py"
	if inPackage || !slices.ContainsFunc(source.Imports, isRelative) {
		return nil
	}
	return []lang.BrokenImport{{
		Subject: e.imp.Name,
		Problem: e.file + " has a relative import, which works only in a package",
		Fix:     "Import it as a part of its package, or have " + e.file + " use no relative import.",
	}}
}
