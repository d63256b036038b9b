package languages_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/testutil/skilltest"
)

func writeFiles(t *testing.T, dir string, files ...string) {
	t.Helper()
	for pair := range slices.Chunk(files, 2) {
		name := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// installWheel leaves what pip does for a distribution with one module.
func installWheel(t *testing.T, dir, name, module, headers string) {
	t.Helper()
	writeFiles(t, filepath.Join(dir, name+"-1.0.dist-info"),
		"METADATA", "Name: "+name+"\nVersion: 1.0\n"+headers, "RECORD", module+"/__init__.py,,\n")
}

func surveyOf(t *testing.T, l *lang.Language, s *skill.Skill, packageDir string) *lang.Survey {
	t.Helper()
	toolchain, err := python.Language.Locate(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	toolchain.PackageDir = packageDir
	sources, err := languages.All.Parse(t.Context(), lang.Toolchains{python.Language: toolchain}, s)
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Read(sources[0], analysis.Options{Installed: true}).Survey(l)
}

func TestPythonPackagesWhereverTheyWerePut(t *testing.T) {
	job := t.TempDir()
	venv := filepath.Join(job, "venv")
	installWheel(t, venv, "Kit", "kit", "Requires-Dist: base\n"+
		"Requires-Dist: plot; extra == 'plot'\nRequires-Dist: sql; extra == 'sql'\n")
	installWheel(t, venv, "base", "ns/base", "")
	installWheel(t, venv, "stray", "ns/stray", "")
	installWheel(t, venv, "sql", "sql", "")
	installWheel(t, filepath.Join(job, "lib"), "plot", "plotting", "")
	installWheel(t, filepath.Join(job, "archive-v0/x"), "inline", "inline", "Requires-Dist: leaf\n")
	installWheel(t, filepath.Join(job, "archive-v0/y"), "leaf", "leaf", "")
	writeFiles(t, job, "system/egg.egg-info/PKG-INFO", "Name: egg\n", "system/egg.egg-info/top_level.txt", "yolk\n")
	s := skilltest.Load(t, "`python3 a.py`, `uv run b.py`", "requirements.txt", "kit[plot]",
		"a.py", "", "b.py", "# /// script\n# dependencies = ['inline']\n# ///\n")
	survey := surveyOf(t, python.Language, s, venv)

	for _, c := range []struct {
		importer, loaded string
		want             lang.Provider
	}{
		{"a.py", "venv/kit/__init__.py", lang.Provider{Name: "Kit", Accounted: true}},
		{"a.py", "venv/ns/base/__init__.py", lang.Provider{Name: "base", Accounted: true}},
		{"a.py", "venv/ns/stray/__init__.py", lang.Provider{Name: "stray"}},
		{"a.py", "venv/sql/__init__.py", lang.Provider{Name: "sql"}},
		{"a.py", "lib/plotting/__init__.py", lang.Provider{Name: "plot", Accounted: true}},
		{"a.py", "system/yolk.py", lang.Provider{Name: "egg"}},
		{"a.py", "archive-v0/y/leaf/__init__.py", lang.Provider{Name: "leaf"}},
		{"b.py", "archive-v0/y/leaf/__init__.py", lang.Provider{Name: "leaf", Accounted: true}},
		{"b.py", "venv/kit/__init__.py", lang.Provider{Name: "Kit"}},
		{"a.py", "lib/loose.py", lang.Provider{}},
	} {
		got, ok := python.Language.Ecosystem.Provider(survey, c.importer, filepath.Join(job, c.loaded))
		if got != c.want || ok != (c.want.Name != "") {
			t.Errorf("%s loading %s: got %+v, %t", c.importer, c.loaded, got, ok)
		}
	}
	supplies := map[string]lang.Supply{"kit.x": lang.Supplied, "ns": lang.Supplied, "sql": lang.Unsupplied}
	for module, want := range supplies {
		if got := python.Language.Ecosystem.Import(survey, "a.py", module, ""); got.Supply != want {
			t.Errorf("%s: got %+v", module, got)
		}
	}
}

func TestNodePackagesWhereverTheyWerePut(t *testing.T) {
	s := skilltest.Load(t, "`node a.js`", "a.js", "", "package.json", `{"dependencies": {"kit": "1"}}`)
	writeFiles(t, s.Dir,
		"node_modules/kit/package.json", `{"dependencies": {"@acme/base": "1"}}`,
		"node_modules/@acme/base/package.json", `{"peerDependencies": {"leaf": "1", "kit": "1"}}`,
		"node_modules/leaf/package.json", "{}",
		"node_modules/stray/package.json", "{}")
	survey := surveyOf(t, node.Language, s, "")
	for loaded, want := range map[string]lang.Provider{
		s.Dir + "/node_modules/@acme/base/lib/a.js":                 {Name: "@acme/base", Accounted: true},
		s.Dir + "/node_modules/.pnpm/leaf@1/node_modules/leaf/a.js": {Name: "leaf", Accounted: true},
		s.Dir + "/node_modules/stray/a.js":                          {Name: "stray"},
		"/elsewhere/lib/node_modules/kit/a.js":                      {Name: "kit", Accounted: true},
		s.Dir + "/a.js":                                             {},
	} {
		if got, ok := node.Language.Ecosystem.Provider(survey, "a.js", loaded); got != want || ok != (want.Name != "") {
			t.Errorf("%s: got %+v, %t", loaded, got, ok)
		}
	}
	for module, want := range map[string]lang.Supply{"leaf/x": lang.Supplied, "stray": lang.Unsupplied} {
		if got := node.Language.Ecosystem.Import(survey, "a.js", module, ""); got.Supply != want {
			t.Errorf("%s: got %+v", module, got)
		}
	}
}
