package node

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/testutil/seeded"
	"skill-publish-verify/internal/testutil/skilltest"
)

func TestPackageOf(t *testing.T) {
	for specifier, want := range map[string]string{
		"sharp":       "sharp",
		"lodash/fp":   "lodash",
		"@acme/kit/x": "@acme/kit",
		"@/lib":       "",
		"./lib":       "",
		"#internal":   "",
		"node:fs":     "",
		"/opt/lib.js": "",
	} {
		if got := PackageOf(specifier); got != want {
			t.Errorf("%s: got %q, want %q", specifier, got, want)
		}
	}
}

func TestImportsAreResolvedToPublishedFiles(t *testing.T) {
	const script = "import a from './a.js'\n// require('no')\nfunction f() { return require('./gone') }\n"
	s := skilltest.Load(t, "", "src/main.js", script, "src/a.ts", "")
	want := []lang.Import{
		{Name: "./a.js", Line: 1, Files: []string{"src/a.ts"}},
		{Name: "./gone", Line: 3, Deferred: true, Missing: []string{"src/gone", "src/gone.js"}},
	}
	if diff := cmp.Diff(want, parse(s, "src/main.js").Imports); diff != "" {
		t.Error(diff)
	}
}

func TestEveryImportIsOnALineOfItsFile(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		soup := seeded.Soup("import ", "require('a')", "'b'", "from ", "\n", "/*", "*/", "//", "`", "try {")
		text := soup.Draw(t, "text")
		for _, imp := range importsIn(text) {
			if imp.Name == "" || imp.Line < 1 || imp.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%+v", imp)
			}
		}
	})
}
