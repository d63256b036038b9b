package programs

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// These match the steps of a setup in lower case, in a block, a sentence or a script alike.
var (
	installsFolder = lazy.Regexp(`(?m)\b(?:npm|pnpm|yarn|bun) link\b|\b(?:uv sync|(?:poetry|pdm|flit) install)\b|` +
		`\bsetup\.py (?:install|develop)\b|\b(?:npm|pnpm|bun) (?:install|i) (?:-g|--global) *(?:$|[\x60&;#])|` +
		`\b(?:(?:pip[\d.]*|pipx|tool|cargo|go) install|global add|(?:npm|pnpm|bun) (?:install|i|add) (?:-g|--global))` +
		`(?: +-\S+)* +["']?(?:[.~/{$<]|[\w-]+/|git\+|https:|file:)|` +
		`\b(?:npm|pnpm|bun) (?:install|i|add) +["']?[.~/{$<]\S* +(?:-g|--global)\b`)
	// runsInstaller matches the steps that may install anything.
	runsInstaller = lazy.Regexp(`\b(?:make|just) (?:install|link|setup)\b|` +
		`\b(?:curl|wget) .*\| *(?:sudo )?(?:ba|z)?sh\b`)
	builds = lazy.Regexp(`\b(?:npm|pnpm|yarn|bun)(?: +\S+){0,3}? (?:build|compile|bundle|setup)\b|` +
		`(?m:(?:^|[\x60&;]|npx) *(?:tsc|tsup|esbuild|make)\b)`)
	// changesPath is for text in its own case.
	changesPath = lazy.Regexp(`\bPATH=|(?i:\b(?:add|put|place|append|prepend)\w*\b).*\bPATH\b`)
	copiesToBin = lazy.Regexp(`\b(?:ln|cp|mv|install) .*/bin\b`)
)

// Unavailable returns why no documented step yields one of the skill's Own commands, with a fix; or "" if one does.
func (p *Programs) Unavailable(name string) (reason, fix string) {
	at := slices.IndexFunc(p.ownCommands(), func(c OwnCommand) bool { return c.Name == name })
	if at < 0 {
		return "", ""
	}
	c := p.ownCommands()[at].Command
	written := p.setupText()
	steps := strings.ToLower(written)
	if p.isInPluginBin(name) || p.isObtained(c, steps) {
		return "", ""
	}
	isInstalled := installsFolder().MatchString(steps)
	switch {
	case c.Manifest != "":
		onPath := changesPath().MatchString(written) && path.Base(c.Target) == name
		return p.undelivered(c, isInstalled || onPath, builds().MatchString(steps))
	case isInstalled && p.hasUnreadManifest():
		return "", ""
	case c.Target == "":
		return "the skill ships no program of that name, and no documented step installs one",
			fmt.Sprintf("Document how to install `%s`, or write a published script's path in its place.", name)
	case path.Base(c.Target) != name:
		return fmt.Sprintf("the file is %s, and no documented step makes a command of it", c.Target), p.byPathFix(c)
	case changesPath().MatchString(written), copiesToBin().MatchString(steps):
		return "", ""
	}
	return fmt.Sprintf("no documented step puts %s on PATH", c.Target), p.byPathFix(c)
}

// undelivered is Unavailable for a command that a manifest declares.
func (p *Programs) undelivered(c lang.Command, isInstalled, isBuilt bool) (reason, fix string) {
	folder := "the skill's folder"
	if dir := path.Dir(c.Manifest); dir != "." {
		folder = dir + "/"
	}
	document := func(line string) string {
		return fmt.Sprintf("Say in SKILL.md to run `%s` in %s first.", line, folder)
	}
	isThere := c.Target == "" || p.skill.Has(c.Target) || c.BuildsOnInstall || isBuilt
	switch {
	case isThere && isInstalled:
		return "", ""
	case isThere:
		return c.Manifest + " declares it, and no documented step installs that package", document(c.Install)
	case c.Build != "":
		reason = fmt.Sprintf("%s points it at %s, which is not published, and no documented step builds that",
			c.Manifest, c.Target)
		return reason, document(c.Build + " && " + lastStep(c.Install))
	}
	reason = fmt.Sprintf("%s points it at %s, which is not published", c.Manifest, c.Target)
	fix = fmt.Sprintf("Publish %s.", c.Target)
	if !isInstalled {
		fix += " " + document(c.Install)
	}
	return reason, fix
}

func lastStep(line string) string {
	steps := strings.Split(line, " && ")
	return steps[len(steps)-1]
}

func (p *Programs) byPathFix(c lang.Command) string {
	line := shell.Quote(c.Target)
	if l := languages.All.Of(p.skill.Skill, c.Target); l != nil && l.Shebang != "" {
		line = l.Shebang + " " + line
	}
	return fmt.Sprintf("Write `%s` in place of `%s` in the documents.", line, c.Name)
}

// setupText returns all the documents, with the scripts that they run to set the skill up.
func (p *Programs) setupText() string {
	var all strings.Builder
	all.WriteString(p.skill.Documents())
	for _, script := range p.skill.Scripts {
		if p.isSetupScript(script.Name) {
			text, _ := p.skill.Read(script.Name)
			all.WriteString(text + "\n")
		}
	}
	return all.String()
}

var (
	setupName    = lazy.Regexp(`(?i)(?:^|[-_])(?:install\w*|setup|bootstrap|deps|dependencies|provision)(?:$|[-_])`)
	setupHeading = lazy.Regexp(`(?i)\b(?:install\w*|set[- ]?up|prerequisites?|dependenc\w+|first[- ](?:run|time))\b`)
)

// isSetupScript reports whether the documents give a script the job of setting the skill up.
func (p *Programs) isSetupScript(file string) bool {
	if setupName().MatchString(stem(file)) {
		return strings.Contains(p.skill.Documents(), path.Base(file))
	}
	// A script that is also run elsewhere has another job, and is only tried out there.
	underSetup := false
	for _, c := range p.skill.Commands {
		if c.Script != file {
			continue
		}
		if len(c.Section) == 0 || !setupHeading().MatchString(c.Section[len(c.Section)-1]) {
			return false
		}
		underSetup = true
	}
	return underSetup
}

// isObtained reports whether some step gets or makes a command by its name.
func (p *Programs) isObtained(c lang.Command, steps string) bool {
	name := regexp.QuoteMeta(strings.ToLower(c.Name))
	either := name
	if c.Package != "" {
		either = `(?:` + name + `|` + regexp.QuoteMeta(strings.ToLower(c.Package)) + `)`
	}
	const end = `(?:$|[\s"'\x60;&)])`
	pattern, err := regexp.Compile(`(?m)` + strings.Join([]string{
		`\balias +` + name + `=`,
		`(?:^|[\s;\x60])` + name + ` *\(\) *[{(]|\bfunction +` + name + end,
		`\b(?:ln|cp|mv|install) .* \S*\b` + name + `["']?(?: *(?:$|[\x60;&#]))`,
		`(?:/bin|_dir\}?)/` + name + `["']? *<<|(?:>|-o) *\S*\b` + name + end,
		// An installer with a name, unless that is only the folder that it runs in.
		`\b(?:pip[\d.]*|pipx|tool|npm|pnpm|yarn|global|bun|deno|` +
			`brew|apt|apt-get|cargo|go|gem|conda|snap|winget|scoop) +` +
			`(?:-\S+ +)*(?:install|add|i) +(?:[^\s\x60&;#]+ +)*?["']?(?:[\w@][\w@.:+-]*/+)*(?:[\w.]+-)?` + either +
			`(?:$|[^\w/])`,
		`\b(?:install|download) +(?:the +)?[\x60*\[]*` + either +
			`[\x60*\]]*(?:$|[.,:(]| +(?:first|from|with|via|cli)\b)`,
		`\x60` + name + `\x60[^.\n]*\b(?:stands for|short for|shorthand|alias|means|refers to)\b`,
	}, "|"))
	if err != nil {
		return true
	}
	for line := range strings.Lines(steps) {
		// The pattern is slow, and most lines have neither name.
		isAbout := strings.Contains(line, strings.ToLower(c.Name)) ||
			c.Package != "" && strings.Contains(line, strings.ToLower(c.Package))
		if isAbout && pattern.MatchString(line) {
			return true
		}
	}
	if runsInstaller().MatchString(steps) {
		return true
	}
	field, ok := p.skill.Front.Get("metadata")
	return ok && installsByMetadata("", field.Value, strings.ToLower(c.Name))
}

// installsByMetadata reports whether a host is told how to install a program, as by metadata.openclaw.install.
func installsByMetadata(key string, node *yaml.Node, name string) bool {
	if key == "install" {
		return hasValue(node, name)
	}
	return hasValueUnder(node, func(key string, value *yaml.Node) bool { return installsByMetadata(key, value, name) })
}

// hasUnreadManifest reports whether installing the skill's folder may make commands that no manifest was seen to list.
func (p *Programs) hasUnreadManifest() bool {
	isUnread := lang.OneOf("setup.py", "setup.cfg", "Cargo.toml", "go.mod")
	return slices.ContainsFunc(p.skill.Files, func(file string) bool {
		return isUnread(path.Base(file)) && !skill.IsMaterial(file)
	})
}

// isInPluginBin reports whether a command is in the folder that Claude Code puts on PATH for a plugin.
func (p *Programs) isInPluginBin(name string) bool {
	return p.skill.PluginRoot != "" && p.skill.HasFile(p.skill.Name(path.Join(p.skill.PluginRoot, "bin", name)))
}
