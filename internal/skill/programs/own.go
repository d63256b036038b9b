package programs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/wordsearch"
)

// OwnCommand is a command of the skill's own that the documents run by its bare name.
type OwnCommand struct {
	// Command has only a Name, and perhaps a Target, if no manifest declares it.
	lang.Command
	// Place is where the documents first run it.
	skill.Place
	// Certain is not set if it may be someone else's after all, or a sentence's short way to speak of a script.
	Certain bool
}

// OwnCommands returns the skill's own commands, in the order of their names.
func (p *Programs) OwnCommands() []OwnCommand { return p.ownCommands() }

func (p *Programs) findOwnCommands() []OwnCommand {
	candidates := map[string]OwnCommand{}
	// The better evidence comes later, and replaces the weaker.
	for _, c := range slices.Concat(p.bySkillName(), p.byDrawnTree(), p.byFile(), p.byManifest()) {
		candidates[c.Name] = c
	}
	var own []OwnCommand
	for name, use := range p.bareUses(candidates) {
		c := candidates[name]
		if p.isStock(name) || c.Manifest == "" && p.isOutsideTool(name) {
			continue
		}
		if !use.inScript && p.mayBeSubcommand(c) {
			continue
		}
		c.Place = use.Place
		isShorthand := !use.inScript && p.isRunByPath(c.Target)
		c.Certain = !isShorthand && (c.Certain || p.callsItself(name))
		own = append(own, c)
	}
	slices.SortFunc(own, func(a, b OwnCommand) int { return cmp.Compare(a.Name, b.Name) })
	return own
}

func (p *Programs) byManifest() (found []OwnCommand) {
	for _, l := range languages.All {
		if l.Commands == nil {
			continue
		}
		for _, command := range l.Commands(p.skill.Skill) {
			found = append(found, OwnCommand{Command: command, Certain: true})
		}
	}
	return found
}

func (p *Programs) byFile() (found []OwnCommand) {
	add := func(file string) {
		found = append(found, OwnCommand{Command: lang.Command{Name: stem(file), Target: file}, Certain: true})
	}
	for _, script := range p.skill.Scripts {
		// A module that other files load is often named after the tool that it is about.
		if script.Documented && len(script.Launchers) > 0 || len(p.files().callers[script.Name]) == 0 {
			add(script.Name)
		}
	}
	for _, file := range p.skill.Files {
		if path.Base(path.Dir(file)) == "bin" && path.Ext(file) == "" && !skill.IsMaterial(file) {
			add(file)
		}
	}
	return found
}

var treeEntry = lazy.Regexp("(?m)(?:[├└]─+|[|`+]--+) *([\\w./-]+)")

// byDrawnTree reads the drawings of the skill's own folder. Those of a user's project have no SKILL.md.
func (p *Programs) byDrawnTree() (found []OwnCommand) {
	for _, b := range p.skill.Document(p.skill.Main).Blocks {
		if !b.Code || !strings.Contains(b.Text, "─ ") && !strings.Contains(b.Text, "-- ") {
			continue
		}
		root, _, _ := strings.Cut(strings.TrimSpace(b.Text), "\n")
		if !strings.Contains(b.Text, skill.FileName) && path.Base(strings.TrimSpace(root)) != p.skillName() {
			continue
		}
		for _, match := range treeEntry().FindAllStringSubmatch(b.Text, -1) {
			file := match[1]
			isFolder := strings.HasSuffix(file, "/") || p.skill.Has(file) && !p.skill.HasFile(file)
			if !isFolder && (path.Ext(file) == "" || languages.All.IsCode(file)) {
				found = append(found, OwnCommand{Command: lang.Command{Name: stem(file)}, Certain: true})
			}
		}
	}
	return found
}

// bySkillName takes the skill's name for its command only if it ships code that could be that command.
// Without any, or with helpers that the documents run by their paths, it explains an outside tool.
func (p *Programs) bySkillName() []OwnCommand {
	name := p.skillName()
	if len(p.skill.Scripts) == 0 {
		return nil
	}
	if p.runsScripts() && (!mayRun(p.skill.Text, name) || !p.callsItself(name)) {
		return nil
	}
	return []OwnCommand{{Command: lang.Command{Name: name}}}
}

// runsScripts reports whether the documents run any published script by its path.
func (p *Programs) runsScripts() bool {
	return slices.ContainsFunc(p.skill.Commands, func(c *usage.Command) bool { return c.Script != "" })
}

// mayBeSubcommand reports whether a file may be a part of another script, named after the word that selects it.
func (p *Programs) mayBeSubcommand(c OwnCommand) bool {
	standsAlone := c.Manifest != "" || c.Name == p.skillName() || path.Base(path.Dir(c.Target)) == "bin"
	return !standsAlone && p.runsScripts() && !p.isRunByPath(c.Target)
}

func (p *Programs) skillName() string {
	if field, ok := p.skill.Front.Get("name"); ok && field.Value.Value != "" {
		return field.Value.Value
	}
	return p.skill.Folder
}

// callsItself reports whether a script gives a name as its own in its help.
func (p *Programs) callsItself(name string) bool {
	pattern, err := regexp.Compile(`(?i)(?:usage:|prog\s*=|\.name\()\s*["']?` + regexp.QuoteMeta(name) + `["'\s]`)
	return err == nil && slices.ContainsFunc(p.skill.Scripts, func(script *lang.Script) bool {
		text, _ := p.skill.Read(script.Name)
		return strings.Contains(text, name) && lazy.Of(pattern).MatchString(text)
	})
}

// isOutsideTool reports whether a name is that of something which the skill builds on.
func (p *Programs) isOutsideTool(name string) bool {
	if lang.IsKnownProgram(name) || p.isPromised(name) || p.isSaidToBeNeeded(strings.ToLower(name)) {
		return true
	}
	for _, key := range []string{"compatibility", "metadata", "requires"} {
		if field, ok := p.skill.Front.Get(key); ok && statesNeed(key, field.Value, strings.ToLower(name)) {
			return true
		}
	}
	return slices.ContainsFunc(p.skill.Scripts, func(script *lang.Script) bool {
		if script.Source == nil {
			return false
		}
		importsIt := slices.ContainsFunc(script.Source.Imports, func(imp lang.Import) bool {
			return len(imp.Files) == 0 && isModuleOf(imp.Name, name)
		})
		looksForIt := slices.Contains(script.Source.Programs.LookedFor, name)
		return importsIt || looksForIt || len(p.callsOf(script.Name, name)) > 0
	})
}

var (
	needsIt    = lazy.Regexp("\\b(?:requires?|needs?|depends on|prerequisites?\\W+)(?: the)? *[`*\\[]*$")
	isRequired = lazy.Regexp("^[`*]*(?: cli)? (?:must be|is|needs to be) (?:installed|required|available)")
)

func (p *Programs) isSaidToBeNeeded(name string) bool {
	text := p.statements()
	for at := range wordsearch.Exact.Offsets(text, name) {
		if needsIt().MatchString(text[max(0, at-30):at]) || isRequired().MatchString(text[at+len(name):]) {
			return true
		}
	}
	return false
}

func isModuleOf(module, name string) bool {
	return strings.HasPrefix(lang.Normalize(module)+"-", lang.Normalize(name)+"-")
}

func (p *Programs) isRunByPath(file string) bool {
	script := p.skill.Script(file)
	return script != nil && len(script.Launchers) > 0
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
