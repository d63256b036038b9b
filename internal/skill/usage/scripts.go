package usage

import (
	"path"
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// documented returns the scripts that following the documents would run, with what they start and always load.
func (u *Usage) documented(sources *lang.Sources) map[string]bool {
	s := sources.Skill
	isScript := func(name string) bool { return s.Has(name) && languages.All.IsCode(name) && !skill.IsMaterial(name) }
	var named []string
	for _, ref := range u.References {
		if ref.Command != nil && ref.Command.Script != "" {
			named = append(named, ref.Command.Script)
		} else if ref.File == s.Main && !ref.Escapes() && isScript(ref.Name) { // to speak of a sibling's is not to run it
			named = append(named, ref.Name)
		}
	}
	for _, b := range s.Document(s.Main).Blocks {
		for _, l := range languages.All {
			if b.Code && l.ExampleImports != nil {
				named = append(named, l.ExampleImports(s, b)...)
			}
		}
		for _, span := range b.Spans { // a script that is listed by its base name
			if name := "scripts/" + span.Text; isScript(name) {
				named = append(named, name)
			}
		}
	}
	return sources.AlwaysLoaded(sources.WithChildren(named...)...)
}

// Scripts returns all that using the skill may run, in the order of their names:
// the documented ones, and any other that is not there to be read or copied.
func (u *Usage) Scripts(sources *lang.Sources) []*lang.Script {
	s := sources.Skill
	documented := u.documented(sources)
	byName := map[string]*lang.Script{}
	var scripts []*lang.Script
	names := slices.Clone(s.Files)
	for name := range documented {
		if _, own := s.Entries[name]; !own && s.HasFile(name) { // in the plugin, or behind a link
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		if !documented[name] && !mayBeRun(s, name) {
			continue
		}
		byName[name] = &lang.Script{
			Name:       name,
			Language:   languages.All.Of(s, name),
			Source:     sources.Of(name),
			Documented: documented[name],
		}
		scripts = append(scripts, byName[name])
	}
	for _, c := range u.Commands {
		if script := byName[c.Script]; script != nil {
			script.Launchers = append(script.Launchers, c.Call.Launcher)
			script.Direct = script.Direct || c.Direct
		}
	}
	return scripts
}

func mayBeRun(s *skill.Skill, name string) bool {
	if skill.IsMaterial(name) || s.InNestedSkill(name) {
		return false
	}
	return languages.All.IsCode(name) || path.Ext(name) == "" && s.Shebang(name) != ""
}
