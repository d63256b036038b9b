package node

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/lang"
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
