package lint

import (
	"fmt"
	"path"
	"strconv"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var pythonVersion = lazy.Regexp(`(?i)python[\W_]{0,8}(?:version\W{0,6}|requires\W{0,6}|v)?3\.(\d{1,2})\b`)

// statedPython returns the n of the first Python 3.n that the skill asks for, or 0.
func (c *checker) statedPython() int {
	texts := []string{c.Text}
	for _, name := range c.own {
		switch base := path.Base(name); {
		case base == ".python-version":
			texts = append(texts, "python "+c.Head(name, 20))
		case base == "pyproject.toml", base == "README.md", skill.IsManifest(name), c.documented[name] && len(c.ScriptMetadata(name)) > 0:
			texts = append(texts, c.Head(name, 16<<10))
		}
	}
	for _, text := range texts {
		if m := pythonVersion().FindStringSubmatch(text); m != nil {
			minor, _ := strconv.Atoi(m[1])
			return minor
		}
	}
	return 0
}

func pythonVersionUnstated(c *checker) {
	var newest pysrc.Feature
	var file string
	for _, name := range c.scripts {
		source := c.source(name)
		if source == nil {
			continue
		}
		features := source.Features
		for _, imp := range source.Imports {
			if imp.Module == "tomllib" && !imp.Guarded && !imp.Deferred {
				features = append(features, pysrc.Feature{What: "tomllib", Minor: 11, Line: imp.Line})
			}
		}
		for _, feature := range features {
			if feature.Minor > newest.Minor {
				newest, file = feature, name
			}
		}
	}
	if file == "" {
		return
	}
	if stated := c.statedPython(); stated < newest.Minor {
		says := "the skill does not say so"
		if stated > 0 {
			says = fmt.Sprintf("the skill asks only for 3.%d", stated)
		}
		c.report(contract.KindPythonVersionUnstated, false, place{file, newest.Line}, fmt.Sprintf("3.%d", newest.Minor),
			fmt.Sprintf("%s needs Python 3.%d, and %s", newest.What, newest.Minor, says),
			fmt.Sprintf("Put `compatibility: Needs Python 3.%d or newer.` in the frontmatter.", newest.Minor))
	}
}
