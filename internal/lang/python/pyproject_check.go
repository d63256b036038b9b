package python

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// projectHead is what tools check before they look at dependencies. A value may be of any type that an author wrote.
type projectHead struct {
	Project *struct {
		Name           *string
		Version        any
		RequiresPython any `toml:"requires-python"`
		Dynamic        []string
	}
	BuildSystem struct {
		Backend string `toml:"build-backend"`
	} `toml:"build-system"`
}

var projectName = lazy.Regexp(`^[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?$`)

// check notes what tools object to in the file as a whole.
func (r *projectReader) check() {
	switch encoding := r.skill.Encoding(r.source); encoding {
	case skill.UTF8:
	case skill.UTF8WithBOM:
		r.object(byPip|byPoetry, r.source, skill.Place{File: r.source}, encoding.Complaint())
	default:
		r.object(byAll, r.source, skill.Place{File: r.source}, encoding.Complaint())
	}
	var head projectHead
	if toml.Unmarshal([]byte(r.text), &head) != nil || head.Project == nil {
		return
	}
	r.table = projectTable
	by := byUV
	// pip leaves the table to the build backend, and others than the usual one fill in what it lacks.
	if backend := head.BuildSystem.Backend; backend == "" || strings.HasPrefix(backend, "setuptools") {
		by |= byPip
	}
	if part, problem := head.problem(); problem != "" {
		r.object(by, r.source, r.placeOf(part), problem)
	}
}

// problem says what is wrong with the [project] table, and in which part.
func (h projectHead) problem() (part, problem string) {
	project := h.Project
	version, _ := project.Version.(string)
	python, isText := project.RequiresPython.(string)
	switch {
	case project.Name == nil:
		return projectTable, "[project] has no `name`"
	case !projectName().MatchString(*project.Name):
		return *project.Name, "the project's `name` may have only letters and digits, with `-`, `_` or `.` between them"
	case project.Version == nil && !slices.Contains(project.Dynamic, "version"):
		return projectTable, "[project] has no `version`, such as `version = \"1.0\"`"
	case project.Version != nil && !validVersion().MatchString(version):
		return "version", "the project's `version` is not of a form such as `\"1.0\"`"
	case project.RequiresPython != nil && (!isText || !isVersionSpec(python, false)):
		return "requires-python", "`requires-python` is not of a form such as `\">=3.10\"`"
	}
	return "", ""
}

var (
	// poetryConstraint has all that Poetry 2 takes, and a little more.
	poetryConstraint = lazy.Regexp(`(?i)^(?:[\s,|]*(?:v?[x*](?:\.[x*])*|dev|` +
		`(?:\^|~=?|<>|[<>]=?|!=|==?)?\s*` + exactVersion + `(?:\.\*)*))+[\s,|]*$`)
	isPoetryKey = lang.OneOf("version", "python", "platform", "markers", "allow-prereleases", "allows-prereleases",
		"optional", "extras", "source", "git", "branch", "tag", "rev", "subdirectory", "develop", "path", "file", "url")
)

func (r *projectReader) checkPoetryTable(table map[string]any) {
	by := byPoetry
	if r.table == poetryTable { // which pip can only read through Poetry's build backend
		by |= byPip
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if problem := whyPoetryRefuses(table[name]); problem != "" {
			r.object(by, name, r.placeOfKey(name), problem)
		}
	}
}

// whyPoetryRefuses says what is wrong with the value of a dependency, or returns "".
func whyPoetryRefuses(value any) string {
	switch value := value.(type) {
	case string:
		if !poetryConstraint().MatchString(value) {
			return fmt.Sprintf("Poetry takes a version such as \"^1.0\", \"1.*\" or \"*\", and not %q", value)
		}
	case []any:
		for _, item := range value {
			if problem := whyPoetryRefuses(item); problem != "" {
				return problem
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !isPoetryKey(key) {
				return fmt.Sprintf("Poetry has no key `%s` for a dependency", key)
			}
		}
		if version, ok := value["version"]; ok {
			return whyPoetryRefuses(version)
		}
	default:
		return "its version is not in quotes"
	}
	return ""
}
