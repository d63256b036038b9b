package node

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/argv"
	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/skill"
)

func parse(s *skill.Skill, name string) *lang.Source {
	text, err := s.Read(name)
	if err != nil || strings.HasSuffix(name, ".d.ts") { // declarations are never run
		return nil
	}
	file, fault := parseLeniently(text, syntaxOf(name))
	refused := refusal(s, name, file, fault)
	if file == nil && refused == nil {
		return nil
	}
	source := &lang.Source{}
	if file != nil {
		source = read(file)
	}
	source.SyntaxError = refused
	for i := range source.Imports {
		resolve(s, name, &source.Imports[i])
	}
	if file != nil {
		source.Arguments = &lang.Arguments{
			CLI:    argv.Read(file, func(used string) bool { return othersMention(s, name, used) }),
			Unread: ignoresArguments(file, source.Imports),
		}
	}
	return source
}

// ignoresArguments reports whether a file has no way to see the command line, but through the skill's other files.
func ignoresArguments(file *tree.File, imports []lang.Import) bool {
	isIn := func(sign string) bool { return strings.Contains(file.Text, sign) }
	signs := []string{"argv", "Argv", "parseArgs", "Deno", "eval", "Function(", "process[", "createRequire", "node:vm"}
	if slices.ContainsFunc(signs, isIn) {
		return false
	}
	isUnseen := func(imp lang.Import) bool {
		isBuiltIn := strings.HasPrefix(imp.Name, "node:") || slices.Contains(builtIn, PackageOf(imp.Name))
		return !isBuiltIn && len(imp.Files) == 0
	}
	return !slices.ContainsFunc(imports, isUnseen) && !file.LoadsByVariable()
}

// othersMention reports whether a script of the skill, other than one, has a text in it.
func othersMention(s *skill.Skill, but, part string) bool {
	return slices.ContainsFunc(s.Files, func(name string) bool {
		if name == but || !hasExtension(name) {
			return false
		}
		text, _ := s.Read(name)
		return strings.Contains(text, part)
	})
}

// importsIn returns the imports of a file that is in no skill.
func importsIn(name, text string) []lang.Import {
	file, _ := parseLeniently(text, syntaxOf(name))
	if file == nil {
		return nil
	}
	return read(file).Imports
}

// resolve finds the published file that a relative import leads to.
func resolve(s *skill.Skill, from string, imp *lang.Import) {
	if !strings.HasPrefix(imp.Name, ".") {
		return
	}
	name := path.Join(path.Dir(from), imp.Name)
	candidates := []string{
		name, name + ".js", name + ".ts", name + ".mjs", name + ".cjs", name + ".tsx", name + ".jsx",
		name + "/index.js", name + "/index.ts", strings.TrimSuffix(name, ".js") + ".ts",
		strings.TrimSuffix(name, ".js") + ".tsx", strings.TrimSuffix(name, ".mjs") + ".mts",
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
