package python

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
)

// Tables of a pyproject.toml.
const (
	projectTable = "[project]"
	poetryTable  = "[tool.poetry.dependencies]"
)

type pyproject struct {
	Project struct {
		Name         string   `toml:"name"`
		Dependencies []string `toml:"dependencies"`
	} `toml:"project"`
	Tool struct {
		Setuptools struct {
			Dynamic struct {
				Dependencies struct {
					// File is one name or a list of them.
					File any `toml:"file"`
				} `toml:"dependencies"`
			} `toml:"dynamic"`
		} `toml:"setuptools"`
		Poetry struct {
			// A value is a version, a table or a list of tables.
			Dependencies map[string]any `toml:"dependencies"`
		} `toml:"poetry"`
	} `toml:"tool"`
}

func readPyproject(s *skill.Skill, name string) *manifest {
	m := &manifest{source: name}
	var project pyproject
	text, err := s.Read(name)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &project)
	}
	if err != nil {
		m.faults = append(m.faults, unreadable(name, err))
		return m
	}
	placeOf := func(part string) skill.Place { return skill.Place{File: name, Line: excerpt.LineOf(text, part)} }
	if project.Project.Name != "" || project.Project.Dependencies != nil {
		m.table = projectTable
	}
	for _, entry := range project.Project.Dependencies {
		m.add(entry, placeOf(entry))
	}
	for _, file := range project.dependencyFiles() {
		if m.include(s, path.Join(path.Dir(name), file)) != nil {
			const problem = "it is not among the skill's published files"
			m.faults = append(m.faults, fault{Place: placeOf(file), subject: file, problem: problem})
		}
	}
	if len(project.Project.Dependencies) > 0 { // then Poetry's table only adds details to those
		return m
	}
	poetry := project.Tool.Poetry.Dependencies
	if poetry != nil {
		m.table = poetryTable
	}
	for _, distribution := range slices.Sorted(maps.Keys(poetry)) {
		version, optional := poetryEntry(poetry[distribution])
		if distribution != "python" && !optional {
			at := placeOf("\n" + distribution)
			at.Line++
			m.add(distribution+versionSpec(version), at)
		}
	}
	return m
}

func unreadable(name string, err error) fault {
	f := fault{Place: skill.Place{File: name}, subject: name, problem: err.Error()}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		f.Line = line
		f.problem = fmt.Sprintf("line %d, column %d: %v", line, column, err)
	}
	return f
}

// dependencyFiles returns the requirements files that setuptools is told to read.
func (p *pyproject) dependencyFiles() []string {
	given := p.Tool.Setuptools.Dynamic.Dependencies.File
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	var files []string
	for _, item := range items {
		if file, ok := item.(string); ok {
			files = append(files, file)
		}
	}
	return files
}

func poetryEntry(value any) (version string, optional bool) {
	switch value := value.(type) {
	case string:
		return value, false
	case map[string]any:
		version, _ = value["version"].(string)
		optional, _ = value["optional"].(bool)
	}
	return version, optional
}
