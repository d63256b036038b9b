package node

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

func (npm) Undocumented(survey *lang.Survey) []lang.Manifest {
	all := ownManifests(survey.Skill)
	if len(all) == 0 || isMentioned(survey) {
		return nil
	}
	s := newSupplier(survey)
	// imported says of each package whether a file that needs it installed imports it.
	imported := map[string]bool{}
	for script, imp := range packageImports(survey) {
		name := PackageOf(imp.Name)
		imported[name] = imported[name] || !s.isFetched(script.Name)
	}
	// Install lines that name each package do as well, and so does a launcher that fetches them.
	isMissed := func(d dependency) bool {
		needsInstall, isImported := imported[d.Name]
		return (needsInstall || !isImported && !d.forDevelopment) && !survey.Promised().Installs(d.Name)
	}
	var undocumented []lang.Manifest
	for _, m := range all {
		if slices.ContainsFunc(m.dependencies, isMissed) {
			undocumented = append(undocumented, lang.Manifest{File: m.name, Command: m.installCommand()})
		}
	}
	return undocumented
}

// installsManifest matches the commands that install a package.json without naming it.
var installsManifest = lazy.Regexp(`(?m)\b(?:npm|pnpm|yarn|bun|deno)(?: +(?:--prefix|--dir|--cwd|-C)[ =]\S+| +-\S+)*` +
	` +(?:install|i|ci)\b(?: +(?:--prefix|--dir|--cwd|-C|--omit)[ =]\S+| +-[^g\s]\S*)*` +
	`(?: *(?:$|[^\w\s@./-]|\d>|\.(?:\s|$))| +(?:in|first|once|to|from|before|inside|there|and|if)\b)|` +
	`(?:^|\x60|&& )yarn *(?:$|\x60|&&)`)

// isMentioned reports whether the documents lead a user to a package.json, by its name or by an installer's command.
func isMentioned(survey *lang.Survey) bool {
	text := survey.Instructions()
	return strings.Contains(text, PackageJSON) || installsManifest().MatchString(text)
}

// installCommand returns what a user runs, in the skill's folder, to install the manifest.
func (m *manifest) installCommand() string {
	command := m.installer + " install"
	dir := shell.Quote(path.Dir(m.name))
	switch {
	case m.name == PackageJSON:
		return command
	case m.installer == "npm":
		return command + " --prefix " + dir
	}
	return "cd " + dir + " && " + command
}

// addCommand returns what adds a package to the manifest, in its folder.
func (m *manifest) addCommand() string {
	if m.installer == "npm" {
		return "npm install"
	}
	return m.installer + " add"
}
