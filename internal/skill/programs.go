package skill

import (
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// programs maps what authors write in a list of dependencies to the command
// that it provides. The package index has strangers' packages under many of
// these names, which is why it is never asked for them.
var programs = func() map[string]string {
	m := map[string]string{
		"python": "python3", "nodejs": "node", "node-js": "node", "golang": "go", "rust": "cargo", "openjdk": "java", "jdk": "java",
		"imagemagick": "convert", "libreoffice": "soffice", "poppler": "pdftoppm", "poppler-utils": "pdftoppm",
		"tesseract-ocr": "tesseract", "ghostscript": "gs", "graphviz": "dot", "ripgrep": "rg", "texlive": "pdflatex",
		"latex": "pdflatex", "chrome": "google-chrome", "homebrew": "brew", "github-cli": "gh", "postgresql": "psql", "sqlite": "sqlite3",
	}
	for name := range strings.FieldsSeq(`python3 python2 pip3 node npm npx yarn pnpm bun deno go cargo rustc java ruby perl php
		bash sh zsh git gh curl wget jq yq ffmpeg ffprobe sox pandoc soffice tesseract pdftotext pdftoppm qpdf pdftk magick exiftool
		docker docker-compose podman kubectl helm terraform gcloud aws az make gcc clang chromium firefox brew tmux rsync ssh
		openssl zip unzip tar sed awk grep rg sqlite3 psql pdflatex xelatex inkscape wkhtmltopdf conda`) {
		m[name] = name
	}
	return m
}()

// alsoPackages are the programs whose name is a well-known Python package as
// well. In a Python manifest it is the package that is meant.
var alsoPackages = setOf("docker docker-compose podman graphviz jq yq sox pandoc sh ghostscript ripgrep latex wget pdftotext pdftk exiftool conda")

// noDependency is what authors write to say that there is none.
var noDependency = setOf("none no nothing n-a na nil null stdlib builtin built-in standard-library false")

var (
	leadingName     = lazy.Regexp(`^[A-Za-z][\w.-]*`)
	versionedPython = lazy.Regexp(`^python3-\d+$`)
)

// programIn returns the command that a dependency entry names, or "".
func programIn(entry string, pythonManifest bool) string {
	name := Normalize(strings.TrimRight(leadingName().FindString(entry), "."))
	switch {
	case pythonManifest && alsoPackages[name]:
		return ""
	case versionedPython().MatchString(name):
		return "python3"
	}
	return programs[name]
}

// ProgramNames returns the names under which documents may speak of a command: its own, and its packages'.
func ProgramNames(command string) []string {
	names := []string{command}
	family := map[string]string{"pdftotext": "pdftoppm", "pdfimages": "pdftoppm", "pdfinfo": "pdftoppm", "ffprobe": "ffmpeg", "magick": "convert",
		"libreoffice": "soffice", "npm": "node", "npx": "node", "xelatex": "pdflatex", "bibtex": "pdflatex", "uvx": "uv"}
	if sibling := family[command]; sibling != "" {
		names = append(names, sibling)
	}
	for name, provided := range programs {
		if provided == command || provided == family[command] {
			names = append(names, name)
		}
	}
	return names
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
