package usage

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	isRecipeFence = lang.OneOf("yaml", "yml", "json", "jsonc", "json5")
	// holdsCommand is for the keys of CI services, pre-commit and hooks. Only with holdsCommands is a list one of lines.
	holdsCommand  = lang.OneOf("run", "entry", "command", "bash")
	holdsCommands = lang.OneOf("script", "before_script", "after_script", "commands")
	// filledByService matches what a CI service replaces before a shell sees the command.
	filledByService = lazy.Regexp(`\$?\{\{.*?\}\}`)
	slashComment    = lazy.Regexp(`(?m)^[ \t]*//.*$`)
)

// recipeLine is shell code that is a value in YAML or JSON.
type recipeLine struct {
	skill.Inline
	// partial is set if whatever runs it may add arguments.
	partial bool
}

// InRecipes returns the skill's scripts that the YAML and JSON blocks of its documents run, as a CI job or a hook does.
// Such a block is for the user's project, so any other script in it is taken to be the user's.
func (u *Usage) InRecipes() (refs []Reference) {
	r := u.paths
	for _, name := range append([]string{r.skill.Main}, furtherDocuments(r.skill, r.own)...) {
		for _, b := range r.skill.Document(name).Blocks {
			if b.Code && isRecipeFence(b.Language) && r.mayNameScript(b.Text) && SkipOf(b) == "" {
				refs = append(refs, r.inRecipe(name, b)...)
			}
		}
	}
	return refs
}

// mayNameScript saves parsing the many blocks that are only data.
func (r resolver) mayNameScript(text string) bool {
	isNamed := func(name string) bool { return strings.Contains(text, path.Base(name)) }
	return pluginPlaceholder().MatchString(text) || slices.ContainsFunc(r.own, isNamed)
}

func (r resolver) inRecipe(file string, b *skill.Block) (refs []Reference) {
	text := filledByService().ReplaceAllLiteralString(b.Text, "$VALUE")
	var root yaml.Node
	if yaml.Unmarshal([]byte(slashComment().ReplaceAllString(text, "")), &root) != nil {
		return nil
	}
	for _, line := range recipeLines(&root) {
		line.Line += b.Line - 1
		for _, ref := range r.scriptsRunBy(file, line) {
			// A path with no launcher and no arguments, as in "script: a.py", may only name the file.
			call := ref.Command.Call
			isMention := call.Launcher == "" && ref.Anchor == Bare && !strings.HasPrefix(call.Script, "./")
			if ref.Command.Script == ref.Name && !ref.Foreign && !isMention {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

func recipeLines(node *yaml.Node) (lines []recipeLine) {
	if node.Kind != yaml.MappingNode {
		for _, child := range node.Content {
			lines = append(lines, recipeLines(child)...)
		}
		return lines
	}
	hasArgs := slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.Value == "args" })
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		values := pair[1:]
		if holdsCommands(key) && pair[1].Kind == yaml.SequenceNode {
			values = pair[1].Content
		}
		for _, value := range values {
			if value.Kind == yaml.ScalarNode && (holdsCommand(key) || holdsCommands(key)) {
				lines = append(lines, recipeLine{Inline: codeIn(value), partial: hasArgs || key == "entry"})
			}
			lines = append(lines, recipeLines(value)...)
		}
	}
	return lines
}

// codeIn returns a value with the line on which its text begins.
func codeIn(value *yaml.Node) skill.Inline {
	if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return skill.Inline{Text: value.Value, Line: value.Line + 1}
	}
	return skill.Inline{Text: value.Value, Line: value.Line}
}
