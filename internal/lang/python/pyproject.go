package python

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// Tables of a pyproject.toml.
const (
	projectTable = "[project]"
	poetryTable  = "[tool.poetry.dependencies]"
)

// pyproject is a pyproject.toml. The tables of details have values that detailsOf reads.
type pyproject struct {
	Project struct {
		Name         string
		Dependencies []string
	}
	Tool struct {
		Setuptools struct {
			Dynamic struct {
				// File is one name or a list of them.
				Dependencies struct{ File any }
			}
		}
		Poetry struct {
			Dependencies    map[string]any
			DevDependencies map[string]any `toml:"dev-dependencies"`
			Group           map[string]poetryGroup
			Source          []index
		}
		UV struct {
			Sources   map[string]any
			Index     []index
			FindLinks []string `toml:"find-links"`
			IndexURL  string   `toml:"index-url"`
			ExtraURLs []string `toml:"extra-index-url"`
		}
	}
}

type poetryGroup struct {
	Optional     bool
	Dependencies map[string]any
}

// index is one that a project names, for Poetry or for uv.
type index struct {
	Name, URL        string
	Priority, Format string
	Explicit         bool
}

// projectReader turns a pyproject.toml into what pip can install.
type projectReader struct {
	*manifest
	pyproject
	skill *skill.Skill
	text  string
	// dir is the file's folder, as an absolute path.
	dir string
	// pinned has the names of the indexes that an entry asks for.
	pinned map[string]bool
}

func readPyproject(s *skill.Skill, name string) *manifest {
	m := &manifest{source: name}
	r := projectReader{manifest: m, skill: s, dir: filepath.Join(s.Dir, path.Dir(name)), pinned: map[string]bool{}}
	var err error
	r.text, err = s.Read(name)
	if err == nil {
		err = toml.Unmarshal([]byte(r.text), &r.pyproject)
	}
	if err != nil {
		m.refuseTOML(err)
		return m
	}
	r.check()
	r.readChoices()
	r.readProject()
	r.readPoetry()
	r.readIndexes()
	return m
}

// refuseTOML notes that the manifest as a whole cannot be read.
func (m *manifest) refuseTOML(err error) {
	at := skill.Place{File: m.source}
	problem := err.Error()
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		at.Line = line
		problem = fmt.Sprintf("line %d, column %d: %v", line, column, err)
	}
	m.refuse(m.source, at, problem)
}

func (r *projectReader) placeOf(part string) skill.Place {
	return skill.Place{File: r.source, Line: excerpt.LineOf(r.text, part)}
}

func (r *projectReader) readProject() {
	r.project = lang.Normalize(r.Project.Name)
	if r.Project.Name != "" || r.Project.Dependencies != nil {
		r.table = projectTable
	}
	for _, entry := range r.Project.Dependencies {
		at := r.placeOf(entry)
		if r.accepts(entry, at, false) {
			r.checkVersion(entry, at)
			for _, text := range r.withSources(entry) {
				r.add(text, at)
			}
		}
	}
	given := r.Tool.Setuptools.Dynamic.Dependencies.File
	files, isList := given.([]any)
	if !isList {
		files = []any{given}
	}
	for _, item := range files {
		if file, ok := item.(string); ok {
			r.table = projectTable
			r.includeOrRefuse(r.skill, path.Join(path.Dir(r.source), file), file, r.placeOf(file))
		}
	}
}

// withSources returns an entry once for each place that uv's or Poetry's table says to get it from.
func (r *projectReader) withSources(entry string) []string {
	requirement, _ := ParseRequirement(entry)
	_, condition, _ := strings.Cut(entry, ";")
	var texts []string
	fromIndex := true
	for _, d := range r.detailsFor(requirement.Name) {
		if d.Extra != "" || d.Group != "" {
			continue
		}
		r.pinned[cmp.Or(d.Index, d.Source)] = true
		location := d.location(r.dir)
		if d.Workspace {
			location = r.member(requirement.Name)
		}
		if location != "" {
			when := allOf(condition, d.marker())
			texts = append(texts, entryText(requirement.Name, requirement.Extras, "", location, when))
			fromIndex = fromIndex && d.marker() != ""
		}
	}
	// Where a source's marker holds, that source meets this entry too. Elsewhere the index does.
	if fromIndex {
		texts = append(texts, entry)
	}
	return texts
}

func (r *projectReader) detailsFor(name string) []detail {
	for _, table := range []map[string]any{r.Tool.UV.Sources, r.Tool.Poetry.Dependencies} {
		for key, value := range table {
			if lang.Normalize(key) == name {
				return detailsOf(value)
			}
		}
	}
	return nil
}

// member returns the URL of the skill's project with a name, or "".
func (r *projectReader) member(name string) string {
	for _, file := range filesNamed(r.skill, pyprojectToml) {
		var other pyproject
		text, _ := r.skill.Read(file)
		if toml.Unmarshal([]byte(text), &other) == nil && lang.Normalize(other.Project.Name) == name {
			return fileURL(r.skill.Dir, path.Dir(file))
		}
	}
	return ""
}

// forDevelopment matches the names of groups that hold a maintainer's tools.
var forDevelopment = lazy.Regexp(`(?i)dev|test|lint|docs?$|documentation|typ(?:e|ing)|format|style|^ci$|build|release`)

func (r *projectReader) readPoetry() {
	poetry := r.Tool.Poetry
	r.optional = slices.Collect(maps.Keys(poetry.DevDependencies))
	r.checkPoetryTable(poetry.DevDependencies)
	if len(r.Project.Dependencies) == 0 && poetry.Dependencies != nil { // or else it only adds details
		r.table = poetryTable
		r.addPoetryTable(poetry.Dependencies)
	}
	r.checkPoetryTable(poetry.Dependencies)
	for _, name := range slices.Sorted(maps.Keys(poetry.Group)) {
		group := poetry.Group[name]
		r.checkPoetryTable(group.Dependencies)
		if group.Optional || forDevelopment().MatchString(name) {
			r.optional = slices.AppendSeq(r.optional, maps.Keys(group.Dependencies))
			continue
		}
		r.table = cmp.Or(r.table, poetryTable)
		r.addPoetryTable(group.Dependencies)
	}
}

func (r *projectReader) addPoetryTable(table map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		for _, d := range detailsOf(table[name]) {
			switch {
			case strings.EqualFold(name, "python"):
			case d.Optional:
				r.optional = append(r.optional, name)
			default:
				r.pinned[d.Source] = true
				text := entryText(name, d.Extras, poetrySpec(d.Version), d.location(r.dir), d.marker())
				r.add(text, r.placeOfKey(name))
			}
		}
	}
}

// placeOfKey returns the first line that sets a key.
func (r *projectReader) placeOfKey(key string) skill.Place {
	at := skill.Place{File: r.source}
	for i, line := range strings.Split(r.text, "\n") {
		if before, _, ok := strings.Cut(line, "="); ok && strings.Trim(before, "\"' \t") == key {
			at.Line = i + 1
			break
		}
	}
	return at
}

// readIndexes has the project's indexes searched beside the user's own.
func (r *projectReader) readIndexes() {
	uv := r.Tool.UV
	all := slices.Concat(uv.Index, r.Tool.Poetry.Source)
	for _, location := range append(uv.ExtraURLs, uv.IndexURL) {
		all = append(all, index{URL: location})
	}
	for _, location := range uv.FindLinks {
		all = append(all, index{URL: location, Format: "flat"})
	}
	for _, i := range all {
		isUnused := (i.Explicit || i.Priority == "explicit") && !r.pinned[i.Name]
		if !strings.Contains(i.URL, "://") && i.URL != "" {
			i.URL = fileURL(r.dir, i.URL)
		}
		switch {
		case isUnused, len(strings.Fields(i.URL)) != 1:
		case i.Format == "flat":
			r.options = append(r.options, "--find-links "+strings.TrimSpace(i.URL))
		default:
			r.options = append(r.options, "--extra-index-url "+strings.TrimSpace(i.URL))
		}
	}
}
