package lang

import (
	"iter"
	"path"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// Launch is one way in which a skill has a script started. It decides which packages the script gets.
type Launch struct {
	// Place is that of the command, or of the #! line if that names the launcher.
	skill.Place
	Script string
	// Lead is as in Invocation. It is empty if nothing shows what runs the script.
	Lead []string
}

// Through reports whether one of some programs takes part in the launch.
func (l Launch) Through(programs ...string) bool {
	return slices.ContainsFunc(l.Lead, func(word string) bool { return slices.Contains(programs, launcherName(word)) })
}

// Entry is a script that is started, as opposed to imported.
type Entry struct {
	*Script
	Launches []Launch
	// Always has the files that running it is sure to load, and Maybe all that it may. Both have the script.
	Always, Maybe map[string]bool
}

// Entries returns the scripts of the language that the documents start. One that they do not
// is an entry too if its #! line names one of selfSupplying, the launchers that fetch packages.
func (s *Survey) Entries(selfSupplying ...string) []Entry {
	launches := map[string][]Launch{}
	for _, launch := range s.Launches() {
		launches[launch.Script] = append(launches[launch.Script], launch)
	}
	var entries []Entry
	for _, script := range s.Scripts {
		entry := Entry{Script: script, Launches: launches[script.Name]}
		if entry.Launches == nil {
			launch := DirectLaunch(s.Skill, script.Name)
			if !launch.Through(selfSupplying...) {
				continue
			}
			entry.Launches = []Launch{launch}
		}
		family := s.WithChildren(script.Name) // a child has the packages of its parent
		entry.Always = s.AlwaysLoaded(family...)
		entry.Maybe = s.MaybeLoaded(family...)
		entries = append(entries, entry)
	}
	return entries
}

// DirectLaunch returns how a script starts when it is called by its path.
func DirectLaunch(s *skill.Skill, script string) Launch {
	words := shell.Unwrap(shell.Shebang(s.Shebang(script)))
	return Launch{Place: skill.Place{File: script, Line: 1}, Script: script, Lead: words}
}

// PublishedAbove returns the files with a base name in the folders above a published one, the nearest first.
// In a plugin they go on to its top.
func PublishedAbove(s *skill.Skill, file, base string) (names []string) {
	for dir := path.Dir(file); filepath.IsLocal(dir) || s.InPlugin(dir); dir = path.Join(dir, "..") {
		if name := path.Join(dir, base); s.HasFile(name) {
			names = append(names, name)
		}
	}
	return names
}

// FoldersAbove yields the folder of an absolute path, and each one above that.
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(file)
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
