package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// Sources of dependencies that are not files.
const (
	sourceFrontmatter = "frontmatter"
	sourceNone        = "none"
)

const (
	requirementsTxt = "requirements.txt"
	pyprojectToml   = "pyproject.toml"
)

// manifest is one list of dependencies.
type manifest struct {
	// source is a path in the skill, sourceFrontmatter or sourceNone.
	source       string
	requirements []lang.Requirement
	// table is the table of a pyproject.toml that holds them, if it has one.
	table string
	// project is the normalised name in that table.
	project string
	// included are the further files that it has an installer read.
	included []string
	// options are the lines of a requirements file that say where and how to look for packages.
	options []string
	// others are the entries that are not packages.
	others []other
	// optional are the names of packages that it has only for an extra or a group.
	optional []string
	// choices are the lists that a pyproject.toml has besides, for its extras and groups.
	choices []choice
	// refusals are those of every tool, and objections those of some.
	refusals   []lang.Refusal
	objections []objection
}

// other is an entry that is prose, or a program.
type other struct {
	text string
	// program is the command that it names, if it names one.
	program string
}

func isManifest(name string) bool {
	named := lang.OneOf("pyproject.toml", "setup.cfg", "pipfile", "environment.yml")
	return named(strings.ToLower(path.Base(name))) || isRequirementsFile(name)
}

func isRequirementsFile(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "requirements") && path.Ext(name) == ".txt"
}

// declared returns the manifest that the runner installs from.
func declared(s *skill.Skill) *manifest {
	for _, m := range manifests(s) {
		// A plugin's pyproject.toml is mostly for its maintainers, and its requirements may be for other skills.
		if !s.InPlugin(m.source) || isRequirementsFile(m.source) && len(Files(s)) > 0 {
			return m
		}
	}
	return &manifest{source: sourceNone}
}

// manifests returns the skill's lists of dependencies, by precedence: the root requirements.txt, the
// frontmatter, other requirements.txt files outside tests and examples, and pyproject.toml; then those of its plugin.
func manifests(s *skill.Skill) []*manifest {
	var all []*manifest
	if s.Has(requirementsTxt) {
		all = append(all, readRequirements(s, requirementsTxt))
	}
	if m := readFrontmatter(s.Front); len(m.requirements)+len(m.others) > 0 {
		all = append(all, m)
	}
	for _, name := range filesNamed(s, requirementsTxt) {
		if name != requirementsTxt {
			all = append(all, readRequirements(s, name))
		}
	}
	for _, name := range filesNamed(s, pyprojectToml) {
		all = append(all, readPyproject(s, name))
	}
	hasOwn := len(all) > 0
	for _, m := range pluginManifests(s, s.Main) {
		if !hasOwn || strings.Contains(s.Text, path.Base(m.source)) {
			all = append(all, m)
		}
	}
	return all
}

// pluginManifests returns the manifests above a file that are in the skill's plugin, and not in the skill.
func pluginManifests(s *skill.Skill, file string) (all []*manifest) {
	if s.PluginRoot == "" {
		return nil
	}
	for _, name := range lang.PublishedAbove(s, file, requirementsTxt) {
		if s.InPlugin(name) {
			all = append(all, readRequirements(s, name))
		}
	}
	for _, name := range lang.PublishedAbove(s, file, pyprojectToml) {
		if s.InPlugin(name) {
			all = append(all, readPyproject(s, name))
		}
	}
	return all
}

// filesNamed returns the files with a base name, but for samples, the shallowest first.
func filesNamed(s *skill.Skill, base string) []string {
	var names []string
	for _, name := range s.Files {
		if path.Base(name) == base && !skill.IsSample(name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/"))
	})
	return names
}

var (
	// meansNone is what authors write to say that there is no dependency.
	meansNone = lang.OneOf("none", "no", "nothing", "n-a", "na", "nil", "null", "stdlib", "builtin", "built-in",
		"standard-library", "false")
	// isAlsoPackage is for the programs whose name is a well-known package as well.
	// In a file of Python's, it is the package that is meant.
	isAlsoPackage = lang.OneOf("docker", "docker-compose", "podman", "graphviz", "jq", "yq", "sox", "pandoc", "sh",
		"ghostscript", "ripgrep", "latex", "wget", "pdftotext", "pdftk", "exiftool", "conda")

	leadingName     = lazy.Regexp(`^[A-Za-z][\w.-]*`)
	versionedPython = lazy.Regexp(`^python3-\d+$`)
)

// add files an entry as a requirement or as something else.
func (m *manifest) add(text string, at skill.Place, hashes ...string) {
	r, ok := ParseRequirement(text)
	program := m.programIn(r.Text)
	switch {
	case r.Text == "":
	case !ok || program != "" || meansNone(r.Name):
		m.others = append(m.others, other{text: r.Text, program: program})
	case !m.has(r.Text):
		r.File = at.File
		r.Line = at.Line
		r.Hashes = hashes
		m.requirements = append(m.requirements, r)
	}
}

// accepts reports whether an entry is one that installers take, and notes the refusal if not.
// strict is as in whyRefused.
func (m *manifest) accepts(entry string, at skill.Place, strict bool) bool {
	problem := whyRefused(entry, strict)
	if problem != "" {
		m.refuse(entry, at, problem)
	}
	return problem == ""
}

func (m *manifest) refuse(entry string, at skill.Place, problem string) {
	refusal := lang.Refusal{Place: at, Entry: entry, Problem: problem, Reason: contract.SkipPipFailed}
	m.refusals = append(m.refusals, refusal)
}

func (m *manifest) has(text string) bool {
	return slices.ContainsFunc(m.requirements, func(r lang.Requirement) bool { return r.Text == text })
}

// programIn returns the command that an entry names, or "".
func (m *manifest) programIn(entry string) string {
	name := lang.Normalize(strings.TrimRight(leadingName().FindString(entry), "."))
	switch {
	case m.source != sourceFrontmatter && isAlsoPackage(name), locatedPackage().MatchString(entry):
		return ""
	case versionedPython().MatchString(name):
		return "python3"
	}
	return lang.ProgramFor(name)
}

// addDocumented adds the documented packages that the manifest lacks. Of an install line, only what SKILL.md
// or a README gives counts, and only by name: further documents show options, and a sentence may run on.
func (m *manifest) addDocumented(documented []lang.Requirement) {
	declared := len(m.requirements)
	for _, r := range documented {
		byName := r.Name != "" && !strings.Contains(r.Text, "/")
		present := len(r.Extras) == 0 &&
			slices.ContainsFunc(m.requirements, func(have lang.Requirement) bool { return have.Name == r.Name })
		if byName && !r.InFurtherDocument() && !r.InSentence && !present {
			m.add(r.Text, skill.Place{File: r.File, Line: r.Line})
		}
	}
	for i := declared; i < len(m.requirements); i++ {
		m.requirements[i].OnlyDocumented = true
	}
}
