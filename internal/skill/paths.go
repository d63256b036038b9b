package skill

import (
	"path"
	"slices"
	"strings"
)

var (
	documentExtensions = []string{".md", ".mdx", ".markdown"}
	sampleDirs         = strings.Fields(`
		test tests __tests__ testdata fixtures example examples sample samples template templates`)
	materialDirs = []string{"assets", "references", "reference", "docs", "vendor"}
)

// Place is a line of a published file.
type Place struct {
	File string
	Line int
}

// IsDocument reports whether a path names Markdown, or a README of any kind.
func IsDocument(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains(documentExtensions, path.Ext(base)) || strings.HasPrefix(base, "readme")
}

// IsSample reports whether a path is among a skill's tests, examples or
// templates, which using the skill does not run.
func IsSample(name string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(sampleDirs, strings.ToLower(part)) {
			return true
		}
	}
	base := path.Base(name)
	return strings.HasPrefix(base, "test_") || base == "conftest.py" ||
		strings.Contains(base, "_test.") || strings.Contains(base, ".test.")
}

// IsMaterial reports whether a file is a sample, or stands among what a skill keeps for reading or copying.
func IsMaterial(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return IsSample(name) || slices.Contains(materialDirs, top)
}

// IsTests reports whether an entry of a skill's own folder holds its cases or evals, which have their answers.
func IsTests(base string) bool { return base == casesDir || base == evalsDir }

const (
	casesDir = "verify.cases"
	evalsDir = "evals"
)
