package policy

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

// ignoreMarker is the verb of <!-- skill-verify: ignore KIND -->.
const ignoreMarker = "ignore"

// markers are the ignores in a skill's documents.
type markers struct {
	skill *skill.Skill
	// marked says of each document that has been looked at whether it has a marker.
	marked map[string]bool
	used   map[marker]bool
}

// marker is one pattern of an ignore, KIND or KIND:SUBJECT.
type marker struct {
	skill.Place
	pattern string
}

func newMarkers(s *skill.Skill) markers {
	return markers{skill: s, marked: map[string]bool{}, used: map[marker]bool{}}
}

// blocksOf spares most documents a parse.
func (m markers) blocksOf(file string) []*skill.Block {
	if m.skill == nil || !skill.IsDocument(file) {
		return nil
	}
	if _, seen := m.marked[file]; !seen {
		text := m.skill.Text
		if file != m.skill.Main {
			text, _ = m.skill.Read(file)
		}
		m.marked[file] = strings.Contains(text, "skill-verify:")
	}
	if !m.marked[file] {
		return nil
	}
	return m.skill.Document(file).Blocks
}

// over returns the ignores that hold for a block. A reason may follow the patterns, after "--".
func over(b *skill.Block, file string) (all []marker) {
	for _, written := range b.Markers {
		patterns, _, _ := strings.Cut(strings.Join(written.Args, " ")+" ", "-- ")
		for pattern := range strings.FieldsSeq(strings.ReplaceAll(patterns, ",", " ")) {
			if written.Verb == ignoreMarker {
				all = append(all, marker{skill.Place{File: file, Line: written.Line}, pattern})
			}
		}
	}
	return all
}

func (m markers) cover(f contract.Finding) (covered bool) {
	blocks := m.blocksOf(f.File)
	after := sort.Search(len(blocks), func(i int) bool { return blocks[i].Line > f.Line })
	if after == 0 {
		return false
	}
	for _, marker := range over(blocks[after-1], f.File) {
		if f.Matches(marker.pattern) {
			m.used[marker] = true
			covered = true
		}
	}
	return covered
}

// idle describes the markers that matched nothing, in SKILL.md and in the documents that have findings.
func (m markers) idle(canFind func(kind string) bool) (notes []string) {
	if m.skill != nil {
		m.blocksOf(m.skill.Main)
	}
	for _, file := range slices.Sorted(maps.Keys(m.marked)) {
		for _, b := range m.blocksOf(file) {
			for _, written := range b.Markers {
				at := marker{Place: skill.Place{File: file, Line: written.Line}}
				isWhole := written.Verb == skill.SkipMarker || written.Verb == ignoreMarker && len(written.Args) > 0
				if !isWhole && !m.used[at] {
					m.used[at] = true
					notes = append(notes, fmt.Sprintf("%s:%d: this marker does nothing; write `skip` or `ignore KIND`", file, at.Line))
				}
			}
			for _, marker := range over(b, file) {
				kind, _, _ := strings.Cut(marker.pattern, ":")
				if !m.used[marker] && canFind(kind) {
					m.used[marker] = true // it may stand over many blocks
					notes = append(notes, fmt.Sprintf("%s:%d: the ignore of %s matches nothing; remove or correct it",
						file, marker.Line, marker.pattern))
				}
			}
		}
	}
	return notes
}
