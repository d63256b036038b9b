package analysis

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/wordsearch"
)

// Reaches reports whether following the documents may lead to a published file. That holds of any file but
// a script which nothing names: no document, no manifest, and no script that is itself reached.
func (a *Analysis) Reaches(name string) bool {
	script := a.Script(name)
	return script == nil || script.Documented || a.reached()[name]
}

func (a *Analysis) findReached() map[string]bool {
	reached := map[string]bool{}
	var queue []string
	add := func(name string) {
		if !reached[name] {
			reached[name] = true
			queue = append(queue, name)
		}
	}
	addNamedIn := func(text string) {
		for _, script := range a.Scripts {
			if !reached[script.Name] && a.isNamedIn(text, script.Name) {
				add(script.Name)
			}
		}
	}
	for _, script := range a.Scripts {
		if script.Documented {
			add(script.Name)
		}
	}
	for _, name := range a.commandFiles() {
		add(name)
	}
	for _, name := range a.entryPoints() {
		text, _ := a.Read(name)
		addNamedIn(text)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		text, _ := a.Read(queue[0])
		addNamedIn(text) // as a script does that builds another's path, and starts it
		if source := a.Sources.Of(queue[0]); source != nil {
			for _, imp := range source.Imports {
				for _, name := range imp.Files {
					add(name)
				}
			}
		}
	}
	return reached
}

// entryPoints returns the files that a user is led to, and that may name a script.
func (a *Analysis) entryPoints() []string {
	return append(a.Guides(), slices.DeleteFunc(a.OwnFiles(), func(name string) bool {
		return name != skill.Readme && !languages.All.IsManifest(name)
	})...)
}

// commandFiles returns the files behind the commands that the skill's manifests declare.
func (a *Analysis) commandFiles() (names []string) {
	for _, l := range languages.All {
		if l.Commands == nil {
			continue
		}
		for _, command := range l.Commands(a.Skill) {
			if a.HasFile(command.Target) {
				names = append(names, command.Target)
			}
		}
	}
	return names
}

// isNamedIn reports whether text has a script's base name, or the name of a command or a module that stands for it.
func (a *Analysis) isNamedIn(text, script string) bool {
	base := path.Base(script)
	stem := strings.TrimSuffix(base, path.Ext(base))
	for at := range wordsearch.Exact.Offsets(text, stem) {
		before := text[:at]
		after := text[at+len(stem):]
		isCommand := strings.HasSuffix(before, "`") && (strings.HasPrefix(after, " ") || stem != a.Folder) ||
			strings.HasSuffix(before, "\n") && strings.HasPrefix(after, " ")
		isModule := strings.HasSuffix(before, "from ") && strings.HasPrefix(after, " import") ||
			strings.HasSuffix(before, path.Base(path.Dir(script))+".")
		if isCommand || isModule || strings.HasPrefix(after, path.Ext(base)) {
			return true
		}
	}
	return false
}
