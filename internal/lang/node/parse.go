package node

import (
	"path"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

func parse(s *skill.Skill, name string) *lang.Source {
	text, _ := s.Read(name)
	source := read(text)
	for i := range source.Imports {
		resolve(s, name, &source.Imports[i])
	}
	return source
}

// resolve finds the published file that a relative import leads to.
func resolve(s *skill.Skill, from string, imp *lang.Import) {
	if !strings.HasPrefix(imp.Name, ".") {
		return
	}
	name := path.Join(path.Dir(from), imp.Name)
	candidates := []string{
		name, name + ".js", name + ".ts", name + ".mjs", name + ".cjs", name + ".tsx", name + ".jsx",
		name + "/index.js", strings.TrimSuffix(name, ".js") + ".ts",
	}
	for _, file := range candidates {
		if s.Has(file) && hasExtension(file) {
			imp.Files = []string{file}
			return
		}
	}
	if !s.Has(name) && !s.Has(name+".json") {
		imp.Missing = []string{name, name + ".js"}
	}
}
