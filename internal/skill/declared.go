package skill

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"

	"go.yaml.in/yaml/v3"
)

// Sources of Python dependencies that are not files.
const (
	SourceFrontmatter = "frontmatter"
	SourceNone        = "none"
)

// Manifest is one list of Python dependencies.
type Manifest struct {
	// Source is a path in the skill, SourceFrontmatter or SourceNone.
	Source       string
	Requirements []Requirement
	// Options are the lines of a requirements file that say where and how to look for packages.
	Options []string
	// Others are the entries that are not Python packages.
	Others []Other
	// Faults are the parts that could not be read.
	Faults []Fault
}

// Other is an entry that is prose, or a program.
type Other struct {
	Text string
	// Program is the command that it names, if it names one.
	Program string
}

// Fault is a manifest, or a line of one, that an installer would fail on.
type Fault struct {
	File    string
	Line    int
	Subject string
	Problem string
}

// Declared returns the manifest that the runner installs from: the first of Manifests.
func (s *Skill) Declared() Manifest {
	if all := s.Manifests(); len(all) > 0 {
		return all[0]
	}
	return Manifest{Source: SourceNone}
}

// Manifests returns the skill's lists of Python dependencies, by precedence: the
// root requirements.txt, the frontmatter, other requirements.txt files outside
// tests and examples, and pyproject.toml.
func (s *Skill) Manifests() []Manifest {
	var all []Manifest
	if s.Has("requirements.txt") {
		all = append(all, s.Requirements("requirements.txt"))
	}
	if m := s.frontmatterManifest(); len(m.Requirements)+len(m.Others) > 0 {
		all = append(all, m)
	}
	for _, name := range s.filesNamed("requirements.txt") {
		if name != "requirements.txt" {
			all = append(all, s.Requirements(name))
		}
	}
	for _, name := range s.filesNamed("pyproject.toml") {
		all = append(all, s.pyproject(name))
	}
	return all
}

// filesNamed returns the skill's own files with a base name, the shallowest first.
func (s *Skill) filesNamed(base string) []string {
	var names []string
	for _, name := range s.Files {
		if path.Base(name) == base && !IsSample(name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return names
}

// add files an entry as a requirement or as something else.
func (m *Manifest) add(text, file string, line int, hashes ...string) {
	r, ok := ParseRequirement(text)
	program := programIn(r.Text, m.Source != SourceFrontmatter)
	switch {
	case r.Text == "":
	case !ok || program != "" || noDependency[r.Name]:
		m.Others = append(m.Others, Other{r.Text, program})
	case !slices.ContainsFunc(m.Requirements, func(have Requirement) bool { return have.Text == r.Text }):
		r.File, r.Line, r.Hashes = file, line, hashes
		m.Requirements = append(m.Requirements, r)
	}
}

func (s *Skill) frontmatterManifest() Manifest {
	m := Manifest{Source: SourceFrontmatter}
	if field, ok := s.Front.Get("dependencies"); ok {
		m.addYAML(field.Value, field.Line, true)
	}
	return m
}

var pythonGroups = setOf("python pip pypi packages python-packages required uv")

func (m *Manifest) addYAML(node *yaml.Node, line int, python bool) {
	add := func(entries []string) {
		for _, entry := range rejoin(entries) {
			if python {
				m.add(entry, FileName, line)
			} else if entry != "" {
				m.Others = append(m.Others, Other{entry, programIn(entry, false)})
			}
		}
	}
	switch node.Kind {
	case yaml.ScalarNode:
		if node.Tag != "!!null" {
			add(splitEntries(node.Value))
		}
	case yaml.SequenceNode:
		var entries []string
		for _, item := range node.Content {
			if item.Kind == yaml.ScalarNode {
				entries = append(entries, item.Value)
			} else {
				m.addYAML(item, line, python)
			}
		}
		add(entries)
	case yaml.MappingNode:
		var entry struct{ Name, Version string }
		if node.Decode(&entry) == nil && entry.Name != "" {
			add([]string{entry.Name + versionSpec(entry.Version)})
			return
		}
		for pairs := node.Content; len(pairs) >= 2; pairs = pairs[2:] {
			key, value := pairs[0].Value, pairs[1]
			if value.Kind == yaml.ScalarNode && versionOnly().MatchString(value.Value) {
				add([]string{key + versionSpec(value.Value)})
			} else {
				m.addYAML(value, line, python && pythonGroups[Normalize(key)])
			}
		}
	}
}

var versionOnly = lazy.Regexp(`^(?:[<>=!~^]+\s*\d.*|\d[\d.*]*|\*|)$`)

// versionSpec turns the version in a name-to-version table into a specifier.
func versionSpec(version string) string {
	switch {
	case version == "" || version == "*":
		return ""
	case version[0] >= '0' && version[0] <= '9':
		return "==" + version
	case version[0] == '^' || version[0] == '~' && !strings.HasPrefix(version, "~="):
		return poetryRange(version)
	}
	return version
}

// splitEntries splits a list that is written as one string.
func splitEntries(list string) []string {
	list = strings.TrimSpace(list)
	// A flow list that YAML rejects, such as [a[x], b], arrives as a string.
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	entries := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' || r == '，' })
	for i, entry := range entries {
		entry = strings.TrimPrefix(strings.TrimSpace(entry), "- ")
		if n := len(entry); n >= 2 && entry[0] == entry[n-1] && (entry[0] == '"' || entry[0] == '\'') {
			entry = entry[1 : n-1]
		}
		entries[i] = entry
	}
	return entries
}

// rejoin mends entries that were split at a comma of their own, as in
// "a>=1,<2" and "b[x,y]".
func rejoin(parts []string) []string {
	var entries []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if n := len(entries) - 1; n >= 0 && part != "" {
			last := entries[n]
			if strings.ContainsRune("<>=!~", rune(part[0])) || strings.LastIndexAny(last, "[(") > strings.LastIndexAny(last, "])") {
				entries[n] += "," + part
				continue
			}
		}
		entries = append(entries, part)
	}
	return entries
}
