package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/lang"
)

// choice is an extra or a dependency group of a project.
type choice struct {
	// kind is "extra" or "group", as in uv's options.
	kind, name   string
	requirements []lang.Requirement
	// includes are the names of the others of its kind that come with it.
	includes  []string
	byDefault bool
}

func (r *projectReader) readChoices() {
	var file struct {
		Project struct {
			Extras map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
		Tool   struct {
			UV struct {
				Dev []any `toml:"dev-dependencies"`
				// Default is "all" or a list of names.
				Default any `toml:"default-groups"`
			}
		}
	}
	_ = toml.Unmarshal([]byte(r.text), &file) // what is of another form is no choice
	for name, entries := range file.Project.Extras {
		r.addChoice(choice{kind: "extra", name: name}, entries)
	}
	defaults := file.Tool.UV.Default
	listed, _ := defaults.([]any)
	isDefault := func(name string) bool {
		return defaults == nil && name == "dev" || defaults == "all" || slices.Contains(listed, any(name))
	}
	for name, entries := range file.Groups {
		r.addChoice(choice{kind: "group", name: name, byDefault: isDefault(name)}, entries)
	}
	r.addChoice(choice{kind: "group", name: "dev", byDefault: isDefault("dev")}, file.Tool.UV.Dev)
	slices.SortStableFunc(r.choices, func(a, b choice) int { return strings.Compare(a.kind+a.name, b.kind+b.name) })
}

func (r *projectReader) addChoice(c choice, entries []any) {
	c.name = lang.Normalize(c.name)
	for _, entry := range entries {
		switch entry := entry.(type) {
		case string:
			if requirement, ok := ParseRequirement(entry); ok {
				c.requirements = append(c.requirements, requirement)
			}
		case map[string]any:
			included, _ := entry["include-group"].(string)
			c.includes = append(c.includes, lang.Normalize(included))
		}
	}
	r.choices = append(r.choices, c)
}

// isAskedFor reports whether some commands ask for the choice, with an option or as in ".[name]".
func (c choice) isAskedFor(commands string) bool {
	name := strings.ReplaceAll(regexp.QuoteMeta(c.name), "-", "[-_.]+")
	before := `(?:--(?:only-)?` + c.kind + `[ =]+["']?|\[(?:[\w.-]+, ?)*)`
	asks := `(?i)--all-` + c.kind + `s\b|` + before + name + `(?:[^\w-]|$)`
	return regexp.MustCompile(asks).MatchString(commands)
}

// split divides the choices of a project into those that some commands install, and the rest.
func (m *manifest) split(commands string) (taken, left []choice) {
	left = slices.Clone(m.choices)
	isTaken := func(c choice) bool {
		return c.byDefault || c.isAskedFor(commands) || slices.ContainsFunc(taken, func(other choice) bool {
			return other.kind == c.kind && slices.Contains(other.includes, c.name) || m.bringsExtra(other, c)
		})
	}
	for at := slices.IndexFunc(left, isTaken); at >= 0; at = slices.IndexFunc(left, isTaken) {
		taken = append(taken, left[at])
		left = slices.Delete(left, at, at+1)
	}
	return taken, left
}

// bringsExtra reports whether a choice asks for an extra of its own project, as in all = ["demo[pdf]"].
func (m *manifest) bringsExtra(c, extra choice) bool {
	return extra.kind == "extra" && slices.ContainsFunc(c.requirements, func(r lang.Requirement) bool {
		return r.Name == m.project && slices.Contains(r.Extras, extra.name)
	})
}
