package skill

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type pyprojectFile struct {
	Project struct {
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

func (s *Skill) pyproject(name string) Manifest {
	m := Manifest{Source: name}
	var file pyprojectFile
	text, err := s.Read(name)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &file)
	}
	if err != nil {
		fault := Fault{File: name, Subject: name, Problem: err.Error()}
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			fault.Line, fault.Problem = line, fmt.Sprintf("line %d, column %d: %v", line, column, err)
		}
		m.Faults = append(m.Faults, fault)
		return m
	}
	for _, entry := range file.Project.Dependencies {
		m.add(entry, name, lineOf(text, entry))
	}
	lists, isList := file.Tool.Setuptools.Dynamic.Dependencies.File.([]any)
	if !isList {
		lists = []any{file.Tool.Setuptools.Dynamic.Dependencies.File}
	}
	for _, list := range lists {
		if list, ok := list.(string); ok && s.include(&m, path.Join(path.Dir(name), list), map[string]bool{}) != nil {
			m.Faults = append(m.Faults, Fault{File: name, Line: lineOf(text, list), Subject: list, Problem: "it is not among the skill's published files"})
		}
	}
	poetry := file.Tool.Poetry.Dependencies
	for _, dist := range slices.Sorted(maps.Keys(poetry)) {
		version, _ := poetry[dist].(string)
		table, _ := poetry[dist].(map[string]any)
		if v, ok := table["version"].(string); ok {
			version = v
		}
		if dist != "python" && table["optional"] != true && len(file.Project.Dependencies) == 0 {
			m.add(dist+versionSpec(version), name, lineOf(text, "\n"+dist)+1)
		}
	}
	return m
}

// poetryRange spells out Poetry's ^1.2 and ~1.2.
func poetryRange(version string) string {
	low := strings.TrimSpace(version[1:])
	parts := strings.Split(low, ".")
	bump := min(1, len(parts)-1)
	if version[0] == '^' {
		for bump = 0; bump < len(parts)-1 && parts[bump] == "0"; {
			bump++
		}
	}
	n, err := strconv.Atoi(parts[bump])
	if err != nil {
		return ">=" + low
	}
	return fmt.Sprintf(">=%s,<%s", low, strings.Join(append(parts[:bump], strconv.Itoa(n+1)), "."))
}

// lineOf returns the line where part first occurs in text, or 0.
func lineOf(text, part string) int {
	before, _, found := strings.Cut(text, part)
	if !found {
		return 0
	}
	return strings.Count(before, "\n") + 1
}
