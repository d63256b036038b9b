package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// installsProject matches the commands that install a pyproject.toml without naming it.
var installsProject = lazy.Regexp(`\b(?:uv|poetry|pdm|hatch|rye|pixi)(?: +-\S+(?: +[^-\s]\S*)?)* +(?:sync|run|install)\b|` +
	`\buvx +--from\b|\b(?:pip[\d.]*|pipx|uv tool) +install\b[^\n\x60]*? ["']?(?:[.$/{<~]|\S*/["']?(?:\s|\x60))|` +
	`\binstall +(?:-e|--editable)\b`)

// isMentioned reports whether the documents lead a user to a manifest, by its name or by its installer's command.
func isMentioned(survey *lang.Survey, m *manifest) bool {
	text := survey.Instructions()
	return strings.Contains(text, path.Base(m.source)) || m.table != "" && installsProject().MatchString(text)
}

// isInstalledByDocuments reports whether a documented command installs a file of requirements, or one that includes it.
func (s *supplier) isInstalledByDocuments(file string) bool {
	names := []string{regexp.QuoteMeta(path.Base(file))}
	for _, m := range s.manifests {
		if slices.Contains(m.included, file) {
			names = append(names, regexp.QuoteMeta(path.Base(m.source)))
		}
	}
	command := regexp.MustCompile(`\b(?:install|add|pip sync) [^\n\x60]*(?:` + strings.Join(names, "|") + `)`)
	return command.MatchString(s.Instructions())
}

// installCommand returns what a user runs, in the skill's folder, to install a manifest.
func installCommand(m *manifest) string {
	switch {
	case m.table == poetryTable && m.source == pyprojectToml:
		return "poetry install --no-root"
	case m.table == poetryTable:
		return "poetry install --no-root --directory " + shell.Quote(path.Dir(m.source))
	case m.table == projectTable: // "pip install ." would also build the skill, which few are laid out for
		return "uv pip install -r " + shell.Quote(m.source)
	}
	return "pip install -r " + shell.Quote(m.source)
}
