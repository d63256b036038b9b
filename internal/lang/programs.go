package lang

import (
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

// comesWith maps a command to the better-known one that is installed with it.
var comesWith = map[string]string{
	"bibtex": "pdflatex", "ffprobe": "ffmpeg", "libreoffice": "soffice", "magick": "convert", "npm": "node",
	"npx": "node", "pdfimages": "pdftoppm", "pdfinfo": "pdftoppm", "pdftotext": "pdftoppm", "uvx": "uv",
	"xelatex": "pdflatex",
}

// ProgramFor returns the command that a normalised name in a list of dependencies stands for, or "".
func ProgramFor(name string) string { return programs()[name] }

// ProgramNames returns the names under which documents may speak of a command: its own, and its packages'.
func ProgramNames(command string) []string {
	names := []string{command}
	sibling := comesWith[command]
	if sibling != "" {
		names = append(names, sibling)
	}
	for name, provided := range programs() {
		if provided == command || provided == sibling {
			names = append(names, name)
		}
	}
	return names
}
