package usage

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// maxValue keeps settings such as A=$A$A from filling the memory.
const maxValue = 4 << 10

// variables has what the documents have set so far.
type variables struct {
	values  map[string]string
	aliases map[string]string
}

// learn notes the variables or the alias that a command sets for those after it.
func (c *commandReader) learn(e *shell.Example) {
	if len(e.Args) == 2 && e.Args[0] == "alias" {
		name, value, _ := strings.Cut(e.Args[1], "=")
		c.aliases[name] = value
	}
	if len(e.Args) > 0 {
		return
	}
	for _, s := range e.Settings {
		delete(c.values, s.Name)
		if !e.Conditional && len(s.Value) <= maxValue && c.isTelling(s) {
			c.values[s.Name] = s.Value
		}
	}
}

// isTelling reports whether a variable's value says more than its name does.
func (c *commandReader) isTelling(s shell.Setting) bool {
	isUnknown := func(p Placeholder) bool { return p.Kind == Substitution || p.Kind == Variable && p.Name == s.Name }
	if slices.ContainsFunc(PlaceholdersIn(s.Spelt), isUnknown) {
		return false
	}
	if c.resolve("$"+s.Name, workDir{}, AsArgument).Anchor == SkillDir {
		return c.resolve(s.Value, workDir{}, AsArgument).Anchor == SkillDir
	}
	return true
}

// expand returns a command with the known variables and aliases put in. Its Text stays as it was.
func (v variables) expand(e *shell.Example) *shell.Example {
	launcher := launcherNamedBy(e.Args)
	if len(v.values)+len(v.aliases) == 0 && launcher == "" {
		return e
	}
	expanded := *e
	expanded.Settings = slices.Clone(e.Settings)
	for i, s := range e.Settings {
		if again := reread(s.Name + "=" + v.putIn(s.Spelt, false)); again != nil && len(again.Settings) == 1 {
			expanded.Settings[i].Value = again.Settings[0].Value
			expanded.Settings[i].Spelt = again.Settings[0].Spelt
		}
	}
	words := make([]string, len(e.Spelt))
	for i, word := range e.Spelt {
		words[i] = v.putIn(word, true)
		if alias, ok := v.aliases[word]; ok && i == 0 {
			words[i] = alias
		}
	}
	if launcher != "" && words[0] == e.Spelt[0] {
		words[0] = launcher
	}
	if slices.Equal(words, e.Spelt) {
		return &expanded
	}
	if again := reread(strings.Join(words, " ")); again != nil {
		expanded.Args = again.Args
		expanded.Spelt = again.Spelt
	}
	return &expanded
}

var launcherVariable = lazy.Regexp(`^\$\{?([A-Z\d]+)(?:_(?:X|BIN|CMD|EXE|PATH))?\}?$`)

// launcherNamedBy returns the launcher that a command's first word is a variable for, as $NODE_BIN is; or "".
func launcherNamedBy(args []string) string {
	if len(args) < 2 || !strings.HasPrefix(args[0], "$") {
		return ""
	}
	match := launcherVariable().FindStringSubmatch(args[0])
	if match == nil {
		return ""
	}
	named := append([]string{strings.ToLower(match[1])}, args[1:]...)
	call, ok := languages.All.Invocation(shell.Command{Args: named})
	if !ok || len(call.Lead) == 0 || call.Lead[0] == "source" {
		return ""
	}
	return call.Lead[0]
}

func reread(text string) *shell.Example {
	if examples := shell.Examples(text); len(examples) > 0 {
		return examples[0]
	}
	return nil
}

// putIn replaces the known variables in a word. splits is set where a shell would cut a value at its spaces.
func (v variables) putIn(word string, splits bool) string {
	if !strings.Contains(word, "$") {
		return word
	}
	for _, p := range slices.Backward(PlaceholdersIn(word)) {
		value, known := v.values[p.Name]
		isPlain := strings.Trim(word[p.Start:p.End], "${}") == p.Name
		if p.Kind != Variable || !known || !isPlain {
			continue
		}
		before := word[:p.Start]
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`").Replace(value)
		switch {
		case before == `"` && strings.HasPrefix(value, "~/"): // which quotes would keep from meaning the home
			before = ""
			value = `~/"` + escaped[len("~/"):]
		case p.Quote != 0:
			value = escaped
		case strings.ContainsAny(value, "\\\"'`;&|<>()#\n") || !splits && strings.Contains(value, " "):
			value = `"` + escaped + `"`
		}
		word = before + value + word[p.End:]
	}
	return word
}
