package python

import (
	"path"
	"strconv"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var versionInText = lazy.Regexp(`(?i)python[\W_]{0,8}(?:version\W{0,6}|requires\W{0,6}|v)?3\.(\d{1,2})\b`)

var versions = &lang.Versions{
	Stated:   statedVersion,
	Unstated: finding.PythonVersionUnstated,
	Recheck: func(stated lang.Version) string {
		return "The skill asks for Python " + stated.String() + "; check it with that one (--python)."
	},
}

// statedVersion returns the first version of Python that the skill names.
func statedVersion(survey *lang.Survey) lang.Version {
	s := survey.Skill
	texts := []string{s.Text}
	for _, name := range s.OwnFiles() {
		switch base := path.Base(name); {
		case base == ".python-version":
			texts = append(texts, "python "+s.Head(name, 20))
		case base == "README.md", survey.Languages.IsManifest(name),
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
