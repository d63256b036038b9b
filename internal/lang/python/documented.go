package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// installsProject matches the commands that install a pyproject.toml without naming it.
var installsProject = lazy.Regexp(
	`\b(?:uv|poetry|pdm|hatch|rye|pixi)(?: +-\S+(?: +[^-\s]\S*)?)* +(?:sync|run|install)\b|` +
		`\buvx +--from\b|\b(?:pip[\d.]*|pipx|uv tool) +install\b[^\n\x60]*? ["']?(?:[.$/{<~]|\S*/["']?(?:\s|\x60))|` +
		`\binstall +(?:-e|--editable)\b`)

func (pip) Undocumented(survey *lang.Survey) []lang.Manifest {
	all := manifests(survey.Skill)
	var undocumented []lang.Manifest
	for _, m := range all {
		if !isOwn(survey.Skill, m) || len(m.requirements) == 0 || isMentioned(survey, m, all) {
			continue
		}
		// Install lines that name each of its packages do as well.
		isMissed := func(r lang.Requirement) bool { return !survey.Promised().Installs(r.Name) }
		if slices.ContainsFunc(m.requirements, isMissed) {
			found := lang.Manifest{File: m.source, Command: installCommand(m), Faulty: m.isFaulty()}
			undocumented = append(undocumented, found)
		}
	}
	return undocumented
}

// isOwn reports whether a manifest is a file that serves the skill's scripts, and is not there to be read or copied.
func isOwn(s *skill.Skill, m *manifest) bool {
	if s.InPlugin(m.source) {
		return m.source == declared(s).source
	}
	return m.source != sourceFrontmatter && !skill.IsMaterial(m.source) && !s.InNestedSkill(m.source)
}

// isMentioned reports whether the documents lead a user to a manifest: by its name,
// by its installer's command, or through another of all that includes it.
func isMentioned(survey *lang.Survey, m *manifest, all []*manifest) bool {
	text := survey.Instructions()
	leadsTo := func(other *manifest) bool {
		if other != m && !slices.Contains(other.included, m.source) {
			return false
		}
		return strings.Contains(text, path.Base(other.source)) || other.table != "" && isProjectInstalled(survey)
	}
	return leadsTo(m) || slices.ContainsFunc(all, leadsTo)
}

func isProjectInstalled(survey *lang.Survey) bool {
	return installsProject().MatchString(survey.Instructions()) ||
		slices.ContainsFunc(survey.Launches(), func(l lang.Launch) bool { return l.Through("uv") })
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
