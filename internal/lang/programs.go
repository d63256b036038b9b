package lang

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// programs maps what authors write in a list of dependencies to the command that it provides.
// Package indexes have strangers' packages under many of these names, so they are never asked for them.
var programs = sync.OnceValue(func() map[string]string {
	commands := map[string]string{
		"chrome": "google-chrome", "ghostscript": "gs", "github-cli": "gh", "golang": "go", "graphviz": "dot",
		"homebrew": "brew", "imagemagick": "convert", "jdk": "java", "latex": "pdflatex", "libreoffice": "soffice",
		"node-js": "node", "nodejs": "node", "openjdk": "java", "poppler": "pdftoppm", "poppler-utils": "pdftoppm",
		"postgresql": "psql", "python": "python3", "ripgrep": "rg", "rust": "cargo", "sqlite": "sqlite3",
		"tesseract-ocr": "tesseract", "texlive": "pdflatex",
	}
	for name := range strings.FieldsSeq(`
		python3 python2 pip3 node npm npx yarn pnpm bun deno go cargo rustc java ruby perl php bash sh zsh
		git gh curl wget jq yq ffmpeg ffprobe sox pandoc soffice tesseract pdftotext pdftoppm qpdf pdftk magick exiftool
		docker docker-compose podman kubectl helm terraform gcloud aws az make gcc clang chromium firefox brew tmux
		rsync ssh openssl zip unzip tar sed awk grep rg sqlite3 psql pdflatex xelatex inkscape wkhtmltopdf conda`) {
		commands[name] = name
	}
	return commands
})

// ProgramFor returns the command that a normalised name in a list of dependencies stands for, or "".
func ProgramFor(name string) string { return programs()[name] }

//go:embed programs.txt
var programTable string

// knownPrograms maps each command of programs.txt to the other names that stand for it.
var knownPrograms = sync.OnceValue(func() map[string][]string {
	known := map[string][]string{}
	for line := range strings.Lines(programTable) {
		line, _, _ = strings.Cut(line, "#")
		commands, packages, _ := strings.Cut(line, ":")
		for command := range strings.FieldsSeq(commands) {
			known[command] = append(known[command], strings.Fields(packages)...)
		}
	}
	return known
})

// IsKnownProgram reports whether a command is a well-known tool, which is no skill's own.
func IsKnownProgram(command string) bool {
	_, known := knownPrograms()[command]
	return known || ProgramFor(command) == command
}

// ProgramNames returns the names under which documents may speak of a command: its own, then its packages'.
// A hyphen in a package's name may be written as a space.
func ProgramNames(command string) []string {
	others := slices.DeleteFunc(slices.Clone(knownPrograms()[command]), OneOf(command))
	return append([]string{command}, others...)
}
