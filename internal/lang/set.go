package lang

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
)

// Set puts a question to several languages. Where two could answer, the first does.
type Set []*Language

// Named returns the language with a name, or nil.
func (set Set) Named(name string) *Language {
	return set.first(func(l *Language) bool { return l.Name == name })
}

// Of returns the language of a published file, or nil.
func (set Set) Of(s *skill.Skill, name string) *Language {
	if l := set.byExtension(name); l != nil {
		return l
	}
	return set.first(func(l *Language) bool { return l.Owns != nil && l.Owns(s, name) })
}

// IsCode reports whether a path names source code, going by its extension.
func (set Set) IsCode(name string) bool { return set.byExtension(name) != nil }

// IsShell reports whether a path names a shell script, going by its extension.
func (set Set) IsShell(name string) bool {
	l := set.byExtension(name)
	return l != nil && l.Shell
}

// IsManifest reports whether a path names a list of dependencies.
func (set Set) IsManifest(name string) bool {
	return set.first(func(l *Language) bool { return l.IsManifest != nil && l.IsManifest(name) }) != nil
}

// IsBuilt reports whether a path is one that building the skill makes.
func (set Set) IsBuilt(s *skill.Skill, name string) bool {
	return set.first(func(l *Language) bool { return l.IsBuilt != nil && l.IsBuilt(s, name) }) != nil
}

func (set Set) byExtension(name string) *Language {
	return set.first(func(l *Language) bool { return l.HasExtension(name) })
}

func (set Set) first(test func(*Language) bool) *Language {
	if at := slices.IndexFunc(set, test); at >= 0 {
		return set[at]
	}
	return nil
}

// OneOf returns a test of whether a word is one of these.
func OneOf(words ...string) func(word string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}

// OfFence returns the language of a block of Markdown with a mark such as "js", or nil.
func (set Set) OfFence(mark string) *Language {
	mark = strings.ToLower(mark)
	return set.first(func(l *Language) bool {
		return strings.EqualFold(l.Name, mark) || l.HasExtension("."+mark) || slices.Contains(l.Fences, mark)
	})
}
