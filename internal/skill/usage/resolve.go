package usage

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var skillDirWord = lazy.Regexp(`(?i)^(?:\$|\$?[{<\[]+\s*)(?:base_?dir|` +
	`(?:claude[-_]|this[-_ ]|path[-_ ]to[-_ ](?:this[-_ ]|the[-_ ])?)?` +
	`skill(?:[-_ ]?(?:dir|directory|path|root|home|folder|base|location))*)\s*[}>\]]*$|` +
	`^(?-i:(?:CLAUDE_)?SKILL_(?:DIR|PATH|ROOT))$`)

var pluginDirWord = lazy.Regexp(`^\$(?:CLAUDE_PLUGIN_ROOT|\{CLAUDE_PLUGIN_ROOT\})$`)

// resolver works out which file of a skill a path in its documents means.
type resolver struct {
	skill  *skill.Skill
	folder string
	// own are the published files, less those of nested skills.
	own []string
}

// workDir is where the commands of a block have changed to.
type workDir struct {
	// name is relative to the skill, unless it is unknown: a place that the skill does not have.
	name    string
	unknown bool
	// anchored is set if it was reached by a name for the skill's folder.
	anchored bool
	// noPlugin is set if name is from the top of a plugin, which the skill is not in.
	noPlugin bool
}

// resolve returns a path as a Reference with no place.
func (r resolver) resolve(text string, dir workDir, form Form) Reference {
	anchor, parts := r.anchor(text, form)
	if anchor == Bare {
		parts = append([]string{dir.name}, parts...)
		if dir.noPlugin {
			anchor, parts = r.fromPlugin(strings.Split(path.Join(parts...), "/"))
		}
	}
	name := r.skill.Name(path.Join(append([]string{"."}, parts...)...))
	return Reference{Text: text, Name: name, Form: form, Anchor: anchor, Foreign: anchor == Bare && dir.unknown}
}

// anchor returns what a path starts from, and its parts from there.
func (r resolver) anchor(text string, form Form) (Anchor, []string) {
	parts := strings.Split(strings.ReplaceAll(text, `\`, "/"), "/")
	first := parts[0]
	skills := slices.Index(parts, "skills")
	own := slices.IndexFunc(parts, r.isOwnName)
	switch {
	case skillDirWord().MatchString(first):
		return SkillDir, parts[1:]
	case pluginDirWord().MatchString(first):
		return r.fromPlugin(parts[1:])
	case r.skill.Has(path.Clean(text)), first == ".." && (own < 0 || form == InLink):
		return Bare, parts
	case skills >= 0 && own > skills:
		return Installed, parts[own+1:]
	case own >= 0 && first != "" && r.skill.Has(path.Join(parts[own+1:]...)): // from the top of the author's repository
		return Installed, parts[own+1:]
	case skills >= 0 && len(parts) > skills+2 && form != InLink:
		if sibling := r.sibling(parts[skills+1:]); sibling != "" {
			return Installed, []string{sibling}
		}
		return OtherSkill, parts
	case first == "", first == "~", strings.HasSuffix(first, ":"):
		return Absolute, parts
	}
	return Bare, parts
}

// fromPlugin is anchor for a path from the top of a plugin.
func (r resolver) fromPlugin(parts []string) (Anchor, []string) {
	if r.skill.PluginRoot != "" {
		return SkillDir, append([]string{r.skill.PluginRoot}, parts...)
	}
	// By itself the skill still has its own files, though not in that place.
	own := slices.IndexFunc(parts, r.isOwnName)
	if own > 0 && parts[own-1] == "skills" || r.skill.HasFile(path.Join(parts[own+1:]...)) {
		return Installed, parts[own+1:]
	}
	return NoPlugin, parts
}

// sibling returns the file of the plugin that a path from a folder of skills names, or "".
func (r resolver) sibling(parts []string) string {
	for _, dir := range []string{"..", path.Join(r.skill.PluginRoot, "skills")} {
		if name := path.Join(dir, path.Join(parts...)); r.skill.InPlugin(name) && r.skill.HasFile(name) {
			return name
		}
	}
	return ""
}

func (r resolver) isOwnName(part string) bool {
	field, named := r.skill.Front.Get("name")
	return part != "" && (part == r.folder || named && part == field.Value.Value)
}

// changeDir returns where a cd to a path leads.
func (r resolver) changeDir(to Reference) workDir {
	anchored := to.Anchor == SkillDir
	isOurs := !to.Foreign && to.Anchor != Absolute && to.Anchor != OtherSkill
	switch {
	case to.Anchor == NoPlugin && !to.Foreign:
		return workDir{name: to.Name, noPlugin: true}
	case isOurs && (to.Name == "." || r.skill.Has(to.Name)):
		return workDir{name: to.Name, anchored: anchored}
	case path.Base(to.Text) == r.folder:
		return workDir{name: ".", anchored: anchored}
	}
	return workDir{unknown: true}
}

// script returns the published file that a command runs, or "".
func (r resolver) script(ref Reference, call lang.Invocation) string {
	if ref.Anchor == NoPlugin {
		return ""
	}
	if r.skill.HasFile(ref.Name) {
		return ref.Name
	}
	if call.Module {
		main := strings.TrimSuffix(ref.Name, path.Ext(ref.Name)) + "/" + call.Main
		if r.skill.HasFile(main) {
			return main
		}
		return ""
	}
	if ref.Foreign || ref.Anchor == OtherSkill || ref.Escapes() {
		return ""
	}
	found := ""
	for _, name := range r.own {
		if !looselyNames(ref, name) {
			continue
		}
		if found != "" { // there is no telling which
			return ""
		}
		found = name
	}
	return found
}

// looselyNames reports whether a path is a script's base name alone, or its path from some other directory.
func looselyNames(ref Reference, script string) bool {
	if ref.Name == path.Base(script) && strings.Contains(script, "scripts/") {
		return true
	}
	fromElsewhere := ref.Anchor == Absolute || strings.ContainsAny(ref.Name, "{$")
	return fromElsewhere && strings.Contains(script, "/") && strings.HasSuffix(ref.Name, "/"+script)
}
