package python

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
)

func (pip) Import(survey *lang.Survey, file, module, installedAs string) lang.Origin {
	s := lang.Memo(survey, newSupplier)
	top := TopLevel(module)
	distribution, known := Distribution(module)
	j := s.judge(file, top, s.alwaysImports(file, top))
	if len(j.lacking) == 0 {
		j.lacking = s.poolsOf(file)
	}
	return lang.Origin{
		Name:      top,
		Standard:  IsStandard(top),
		Local:     !IsStandard(top) && s.isLocal(top),
		Supply:    j.supply,
		Misplaced: s.misplaced(j.lacking, top),
		Fix:       s.fix(j.lacking, top, cmp.Or(installedAs, distribution), known || installedAs != ""),
	}
}

func (pip) Provider(survey *lang.Survey, importer, loaded string) (lang.Provider, bool) {
	if survey.Skill.FileAt(loaded) != "" {
		return lang.Provider{}, false
	}
	s := lang.Memo(survey, newSupplier)
	for dir := range lang.FoldersAbove(loaded) {
		name := s.ownerIn(dir, strings.TrimPrefix(loaded, dir+"/"))
		if name == "" {
			continue
		}
		installed := s.installedWith(dir)
		accounts := func(p *pool) bool { return s.accounted(p, installed)[name] }
		accounted := slices.ContainsFunc(s.poolsOf(importer), accounts)
		return lang.Provider{Name: installed[name].Name, Accounted: accounted}, true
	}
	return lang.Provider{}, false
}

// ownerIn returns the normalised name of the package in dir that installed a path below it, or "".
func (s *supplier) ownerIn(dir, file string) string {
	packages := s.packagesIn(dir)
	// Most packages go by the name of their module, which spares reading the others' lists of files.
	top, _, _ := strings.Cut(file, "/")
	likely, _ := Distribution(TopLevel(top))
	for _, name := range append([]string{lang.Normalize(likely)}, slices.Sorted(maps.Keys(packages))...) {
		if p, ok := packages[name]; ok && p.owns(file) {
			return name
		}
	}
	return ""
}

// installedWith returns the packages that may have brought one in dir along.
func (s *supplier) installedWith(dir string) map[string]Package {
	installed := map[string]Package{}
	maps.Copy(installed, s.venv)
	// uv's cache keeps each package in a folder of its own, which an environment may only link to.
	if parent := filepath.Dir(dir); strings.HasPrefix(filepath.Base(parent), "archive-v") {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			maps.Copy(installed, s.packagesIn(filepath.Join(parent, entry.Name())))
		}
	}
	maps.Copy(installed, s.packagesIn(dir))
	return installed
}
