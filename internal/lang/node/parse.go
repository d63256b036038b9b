package node

import (
	"path"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// commentOrString matches strings too, so that what looks like a comment in one is passed over.
	commentOrString = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|` + "`(?:\\\\.|[^`\\\\])*`|" +
		`'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"`)
	// The groups of anImport are: "type", a statement's specifier, what precedes a call, and the call's specifier.
	anImport = lazy.Regexp(`(?m)^(?:import|export)\s+(type\s)?(?:[\w\s{},*$]*?\bfrom\s*)?["']([^"'\n]+)["']|` +
		`^(.*?)\b(?:require|import)\(\s*["']([^"'\n]+)["']\s*\)`)
	topLevel = lazy.Regexp(`^(?:(?:const|let|var)\s[^=]+=\s*(?:await\s+)?|\}\s*=\s*)?$`)
	variable = lazy.Regexp(`process\.env(?:\.|\[["'])([A-Z][A-Z0-9_]+)`)
)

func parse(s *skill.Skill, name string) *lang.Source {
	text, _ := s.Read(name)
	source := &lang.Source{Imports: importsIn(text), Variables: lang.VariablesIn(text, variable())}
	for i := range source.Imports {
		resolve(s, name, &source.Imports[i])
	}
	return source
}

func importsIn(text string) []lang.Import {
	code := commentOrString().ReplaceAllStringFunc(text, blank)
	lines := excerpt.NewLines(code)
	var imports []lang.Import
	for _, at := range anImport().FindAllStringSubmatchIndex(code, -1) {
		imp := lang.Import{Line: lines.At(at[0])}
		switch {
		case at[2] >= 0: // types vanish before the code runs
			continue
		case at[4] >= 0:
			imp.Name = code[at[4]:at[5]]
		case strings.Contains(code[max(0, at[0]-40):at[8]], "try {"):
			continue
		default:
			imp.Name = code[at[8]:at[9]]
			imp.Deferred = !topLevel().MatchString(code[at[6]:at[7]])
		}
		imports = append(imports, imp)
	}
	return imports
}

// blank leaves only the line ends of a comment, or of a string that cannot be a specifier.
func blank(token string) string {
	if (token[0] == '\'' || token[0] == '"') && !strings.ContainsAny(token, " (") {
		return token
	}
	return strings.Repeat("\n", strings.Count(token, "\n"))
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
