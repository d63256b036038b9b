package python

import (
	"cmp"
	"context"
	"path"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var versionInText = lazy.Regexp(`(?i)python[\W_]{0,8}(?:version\W{0,6}|requires\W{0,6}|v)?3\.(\d{1,2})\b`)

var versions = &lang.Versions{
	Names:     []string{"python", "python3", "cpython"},
	Program:   "python3",
	Break:     lang.Version{Major: 3},
	Locate:    locateAllowed,
	Required:  requiredVersions,
	Mentioned: statedVersion,
	Oldest:    lang.Version{Major: 3, Minor: 9}, // that of macOS
	Unstated:  finding.PythonVersionUnstated,
	Recheck: func(stated lang.Range) string {
		return "The skill asks for Python " + stated.String() + "; check it with that one (--python)."
	},
}

func locateAllowed(ctx context.Context, allowed lang.Range) (lang.Toolchain, bool) {
	usual, err := venv.Find(ctx, "")
	if err != nil {
		return lang.Toolchain{}, false
	}
	chosen := venv.FindAllowed(ctx, usual, allowed)
	return Toolchain(chosen), allowed.Allows(chosen.LangVersion())
}

// requiredVersions reads requires-python in a pyproject.toml or a PEP 723 block, and Poetry's entry for Python.
func requiredVersions(s *skill.Skill, name string) lang.Range {
	var file struct {
		OfScript string `toml:"requires-python"`
		Project  struct {
			Requires string `toml:"requires-python"`
		}
		Tool struct {
			Poetry struct{ Dependencies struct{ Python string } }
		}
	}
	var text string
	switch {
	case path.Base(name) == "pyproject.toml":
		text, _ = s.Read(name)
	case hasExtension(name):
		text = scriptMetadata(s, name)
	}
	if text == "" || toml.Unmarshal([]byte(text), &file) != nil {
		return nil // the install reports that
	}
	return lang.ParseRange(cmp.Or(file.OfScript, file.Project.Requires, file.Tool.Poetry.Dependencies.Python))
}

// statedVersion returns the first version of Python that the skill names.
func statedVersion(survey *lang.Survey) lang.Version {
	s := survey.Skill
	texts := []string{s.Text}
	for _, name := range s.OwnFiles() {
		switch base := path.Base(name); {
		case base == ".python-version":
			texts = append(texts, "python "+s.Head(name, 20))
		case base == skill.Readme, survey.Languages.IsManifest(name),
			survey.Documented[name] && scriptMetadata(s, name) != "":
			texts = append(texts, s.Head(name, headBytes))
		}
	}
	for _, text := range texts {
		if match := versionInText().FindStringSubmatch(text); match != nil {
			minor, _ := strconv.Atoi(match[1])
			return lang.Version{Major: 3, Minor: minor}
		}
	}
	return lang.Version{}
}
