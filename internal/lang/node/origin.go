package node

import (
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
)

func (npm) Import(survey *lang.Survey, file, module, _ string) lang.Origin {
	if name, ok := strings.CutPrefix(module, "node:"); ok {
		return lang.Origin{Name: PackageOf(name), Standard: true}
	}
	name := PackageOf(module)
	if name == "" || slices.Contains(builtIn, name) {
		return lang.Origin{Name: name, Standard: name != ""}
	}
	return lang.Memo(survey, newSupplier).origin(file, name)
}

func (npm) Provider(survey *lang.Survey, importer, loaded string) (lang.Provider, bool) {
	const marker = "/" + modulesDir + "/"
	at := strings.LastIndex(loaded, marker)
	if at < 0 || survey.Skill.FileAt(loaded) != "" {
		return lang.Provider{}, false
	}
	// The folder's name is the one that manifests and imports use, also for a package with an alias.
	name := PackageOf(loaded[at+len(marker):])
	if name == "" {
		return lang.Provider{}, false
	}
	s := lang.Memo(survey, newSupplier)
	// What brought the package along is beside it, or at the top of its tree.
	accounted := s.isFetched(importer) || s.promisedTo(importer).Has(name) ||
		s.brought(importer, filepath.Join(s.Skill.Dir, importer))[name] ||
		s.brought(importer, loaded[:at]+marker+name)[name]
	return lang.Provider{Name: name, Accounted: accounted}, true
}
