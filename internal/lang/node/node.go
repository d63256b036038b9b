// Package node is the language of JavaScript and TypeScript, with npm's packages.
package node

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

var extensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx"}

// Language is JavaScript and TypeScript.
var Language = &lang.Language{
	Name:       "Node",
	Extensions: extensions,
	Owns:       hasNodeShebang,
	Fences:     []string{"javascript", "typescript"},
	Launchers: []lang.Launcher{
		{Program: lang.OneOf("bun", "deno"), Subcommand: "run"},
		{Program: lang.OneOf("node"), NoScript: []string{"-e", "-p"}},
		{Program: lang.OneOf("bun", "tsx", "ts-node", "npx")},
	},
	CodeOptions: []string{"-e", "-p", "--eval", "--print"},
	Shebang:     "node",
	Versions:    versions,
	IsBuilt:     isBuilt,
	Parser:      lang.EachFile(parse),
	IsManifest:  func(name string) bool { return strings.EqualFold(path.Base(name), PackageJSON) },
	Commands:    commands,
	CalledTask:  calledTask,
	Tasks:       tasksIn,
	Installers: []lang.InstallSyntax{{
		Program: lang.OneOf("npm", "pnpm", "yarn", "bun"),
		Verbs:   []string{"install", "i", "add", "ci"},
		Scope:   installScope,
	}},
	InstallLines: &lang.InstallLines{
		Start: `(?:npm|pnpm|yarn|bun) +(?:-\S+ +)*(?:install|add|i|run)`,
		Hints: []string{" install", "npm add", "yarn add", "bun add", "npm i "},
	},
	Ecosystem: npm{},
	Loader:    loader,
	Hook:      hook,
	Explain:   explain,
}

func installScope(args []string) lang.InstallScope {
	if slices.ContainsFunc(args, lang.OneOf("-g", "--global")) {
		return lang.Shared
	}
	return lang.InProject
}

func hasNodeShebang(s *skill.Skill, name string) bool {
	return lang.DirectLaunch(s, name).Through("node", "bun", "deno", "tsx", "ts-node")
}

func hasExtension(name string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isBuilt(s *skill.Skill, name string) bool {
	if lang.InBuildFolder(name) {
		manifest, _ := s.Read(PackageJSON)
		return lang.MentionsBuild(manifest)
	}
	stem, isJavaScript := strings.CutSuffix(name, ".js")
	return isJavaScript && s.Has(stem+".ts")
}
