package usage

import (
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// Host is what a host does to a skill's text before an agent reads it.
type Host struct {
	// Placeholders maps each one that the documents use, as they spell it, to its path.
	Placeholders map[string]string
	// Arguments is set if SKILL.md has a place for what the user typed after the skill's name.
	Arguments bool
	// LoadTime has the commands of SKILL.md that a host runs, and replaces with their output.
	LoadTime []string
}

var (
	skillPlaceholder  = lazy.Regexp(`\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{baseDir\}`)
	pluginPlaceholder = lazy.Regexp(`\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b`)
	dataPlaceholder   = lazy.Regexp(`\$\{CLAUDE_PLUGIN_DATA\}|\$CLAUDE_PLUGIN_DATA\b`)
	arguments         = lazy.Regexp(`\$ARGUMENTS\b`)
	// loadTime matches !`command` at the start of a word, and a block whose fence ends in "!".
	loadTime = lazy.Regexp("(?m)(?:^|\\s)!`([^`\n]+)`|^[ \t]*```![ \t]*\r?\n((?s:.*?))^[ \t]*```")
)

// HostText reads the documents of a job's copy of a skill for what a host fills in.
// A skill that is in no plugin has no path for the plugin's placeholders.
func HostText(s *skill.Skill) Host {
	host := Host{Placeholders: map[string]string{}, Arguments: arguments().MatchString(s.Text)}
	for _, name := range s.OwnFiles() {
		if !skill.IsDocument(name) {
			continue
		}
		text, _ := s.Read(name)
		for _, spelt := range skillPlaceholder().FindAllString(text, -1) {
			host.Placeholders[spelt] = s.Dir
		}
		if s.PluginRoot == "" {
			continue
		}
		for _, spelt := range pluginPlaceholder().FindAllString(text, -1) {
			host.Placeholders[spelt] = filepath.Join(s.Dir, s.PluginRoot)
		}
		for _, spelt := range dataPlaceholder().FindAllString(text, -1) {
			host.Placeholders[spelt] = filepath.Join(s.Dir, s.PluginRoot, "..", skill.PluginDataDir)
		}
	}
	for _, command := range LoadTimeIn(s.Text) {
		host.LoadTime = append(host.LoadTime, command.Text)
	}
	return host
}

// LoadTimeIn returns the commands that a host runs as it loads a text. It pays no heed to Markdown, and nor do they.
func LoadTimeIn(text string) (commands []skill.Inline) {
	lines := excerpt.NewLines(text)
	for _, at := range loadTime().FindAllStringSubmatchIndex(text, -1) {
		start := max(at[2], at[4]) // of whichever form matched
		command := strings.TrimSpace(text[start:max(at[3], at[5])])
		commands = append(commands, skill.Inline{Text: command, Line: lines.At(start)})
	}
	return commands
}

// IsPlaceholder reports whether a name is one that a host replaces in a skill's text.
// The skill's commands do not get it as a variable.
func IsPlaceholder(name string) bool {
	return name == "CLAUDE_SKILL_DIR" || name == "CLAUDE_PLUGIN_ROOT" || name == "CLAUDE_PLUGIN_DATA"
}

// PlaceholderFix says what a script should do in place of reading a placeholder as a variable.
func PlaceholderFix(name, script string) string {
	if name == "CLAUDE_PLUGIN_DATA" {
		return "Have " + script + " take the folder as an argument, and pass `${" + name + "}` in SKILL.md."
	}
	return "Have " + script + " build the path from its own location, in place of `" + name + "`."
}
