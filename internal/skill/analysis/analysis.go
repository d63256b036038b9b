// Package analysis gathers what reading a skill shows: its commands, its scripts and its needs.
// Lint and the verdict on a run both start from it.
package analysis

import (
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/skill/usage"
)

// Analysis is a skill that has been read.
type Analysis struct {
	*skill.Skill
	*usage.Usage
	// Folder is the name of the author's folder; a job's copy has another.
	Folder string
	// Origin is the absolute path of that folder, or "" if it is not given.
	Origin string
	// Installed is set if the skill is a job's copy, whose dependencies have been installed.
	Installed bool
	Sources   *lang.Sources
	// Scripts are all that using the skill may run, in the order of their names.
	Scripts []*lang.Script

	// Needs and Documents take time, and many skills need neither, so each is worked out when it is first called.
	Needs func() *needs.Needs
	// Documents returns the text of every document and example of settings, as one.
	Documents func() string

	// Instructions returns that text with the shell scripts that the documents have a user run.
	Instructions func() string

	reached func() map[string]bool
	surveys map[*lang.Language]*lang.Survey
}

// Options say where a skill is.
type Options struct {
	// Folder, Origin and Installed are as in Analysis.
	Folder    string
	Origin    string
	Installed bool
}

// Read reads the skill whose code is in sources.
func Read(sources *lang.Sources, o Options) *Analysis {
	s := sources.Skill
	used := usage.Read(s, o.Folder)
	used.References = slices.Concat(used.References, usage.RunByHost(s, o.Folder), used.InRecipes())
	a := &Analysis{
		Skill:     s,
		Usage:     used,
		Folder:    o.Folder,
		Origin:    o.Origin,
		Installed: o.Installed,
		Sources:   sources,
		Scripts:   used.Scripts(sources),
		Documents: sync.OnceValue(func() string { return readDocuments(s) }),
	}
	a.Needs = sync.OnceValue(func() *needs.Needs { return needs.Read(s, a.siblings()...) })
	a.Instructions = sync.OnceValue(a.instructions)
	a.reached = sync.OnceValue(a.findReached)
	a.survey()
	return a
}

// Script returns the script with a name, or nil.
func (a *Analysis) Script(name string) *lang.Script {
	at, found := slices.BinarySearchFunc(a.Scripts, name, func(script *lang.Script, name string) int {
		return strings.Compare(script.Name, name)
	})
	if !found {
		return nil
	}
	return a.Scripts[at]
}

// Survey returns what one language needs to know of the skill.
func (a *Analysis) Survey(l *lang.Language) *lang.Survey { return a.surveys[l] }

func (a *Analysis) survey() {
	documented := map[string]bool{}
	launches := sync.OnceValue(a.launches)
	a.surveys = map[*lang.Language]*lang.Survey{}
	for _, l := range languages.All {
		a.surveys[l] = &lang.Survey{
			Sources:      a.Sources,
			Documented:   documented,
			Promised:     func() lang.Promised { return a.Needs().For(l) },
			Launches:     launches,
			Instructions: a.Instructions,
			Toolchain:    a.Sources.Toolchains[l],
			Installed:    a.Installed,
		}
	}
	for _, script := range a.Scripts {
		documented[script.Name] = script.Documented
		if script.Source != nil {
			survey := a.surveys[script.Language]
			survey.Scripts = append(survey.Scripts, script)
		}
	}
}

// siblings returns the SKILL.md of each other skill in the plugin that has a script which this one runs.
func (a *Analysis) siblings() (names []string) {
	for _, script := range a.Scripts {
		if a.InPlugin(script.Name) {
			names = append(names, lang.PublishedAbove(a.Skill, script.Name, skill.FileName)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (a *Analysis) instructions() string {
	var all strings.Builder
	all.WriteString(a.Documents())
	if a.PluginRoot != "" { // whose README or hooks may install for all its skills
		for _, name := range []string{skill.Readme, "hooks/hooks.json"} {
			text, _ := a.Read(path.Join(a.PluginRoot, name))
			all.WriteString(text + "\n")
		}
	}
	for _, script := range a.Scripts {
		if script.Documented && script.IsShell() {
			text, _ := a.Read(script.Name)
			all.WriteString(text + "\n")
		}
	}
	return all.String()
}

func readDocuments(s *skill.Skill) string {
	var all strings.Builder
	for _, name := range s.Files {
		if skill.IsDocument(name) || strings.Contains(path.Base(name), "env.") {
			text, _ := s.Read(name)
			all.WriteString(text + "\n")
		}
	}
	return all.String()
}
