package stated

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// VersionsOf returns the versions of one language that a skill allows. It is quicker than Read.
func VersionsOf(s *skill.Skill, l *lang.Language) Versions {
	text, _ := s.Read(skill.Readme)
	if l.Versions == nil || !mayNameVersion(s.Text+"\n"+text, l) {
		return versionsOf(s, l, nil)
	}
	return versionsOf(s, l, statements(s))
}

// mayNameVersion spares most skills the reading of their prose.
func mayNameVersion(text string, l *lang.Language) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(l.Versions.Names, func(name string) bool {
		for _, after := range strings.Split(text, name)[1:] {
			if at := strings.IndexAny(after, "0123456789\n"); at > 0 && after[at] != '\n' && after[at+1:] != "" {
				return true
			}
		}
		return false
	})
}

func versionsOf(s *skill.Skill, l *lang.Language, all []statement) Versions {
	var v Versions
	if l.Versions == nil {
		return v
	}
	for _, name := range s.Files {
		if speaksForSkill(s, l, name) {
			v.narrow(l.Versions.Required(s, name), name)
		}
	}
	for _, st := range all {
		v.narrow(versionsIn(st, l), st.File)
	}
	return v
}

// narrow adds what one file says, unless it contradicts what is known.
func (v *Versions) narrow(r lang.Range, file string) {
	both, ok := v.Intersect(r)
	if r == nil || !ok {
		return
	}
	v.Range = both
	if !slices.Contains(v.Files, file) {
		v.Files = append(v.Files, file)
	}
}

// speaksForSkill reports whether a file is a manifest beside SKILL.md or the scripts, or a script that SKILL.md names.
func speaksForSkill(s *skill.Skill, l *lang.Language, name string) bool {
	if dir := path.Dir(name); !slices.Contains(codeDirs, dir) {
		return false
	}
	isManifest := l.IsManifest != nil && l.IsManifest(name)
	return isManifest || l.HasExtension(name) && strings.Contains(s.Text, path.Base(name))
}

const number = `v?\d{1,2}(?:\.(?:\d{1,2}|x)){0,2}\b`

var (
	// namedVersion has a word and the versions that follow it, with what is said of them.
	namedVersion = lazy.Regexp(`(?i)\b([a-z][a-z.-]*3?)\x60?(?: version| runtime)?(?:[\s:|(\x60]+|\b)(?:` +
		`((?:[<>]=?|==|~=|\^) ?` + number + `(?:,? ?(?:[<>]=?|!=) ?` + number + `)*)|` +
		`(` + number + `(?:(?: ?- ?| to | through |,? or |,? and |, | ?/ ?)` + number + `)*)\x60?(?: LTS)?` +
		`(?:( ?\+|,? \(?(?:or|and) (?:newer|later|higher|above|greater|up)\)?| ?(?:或|及)?以上)|` +
		`( \(?(?:or|and) (?:older|earlier|lower|below)\)?)|( only| exactly))?` +
		`(?:,? \(?(?:(?:but|and) )?(?:< ?|below |older than )(` + number + `))?)`)
	numbers = lazy.Regexp(number)
	span    = lazy.Regexp(`(?i)-| to | through `)
	// A bound needs no word such as "requires" where the sentence says nothing else of it.
	beforeBound  = lazy.Regexp(`(?i)^(?:` + subject + `)?(?:install |use |(?:runs|works) (?:on|with) )?\x60?$`)
	afterVersion = lazy.Regexp(`^[\x60)]*(?:$|,| [(|-]| ?—| (?:and|with|only|installed|(?:is )?required)\b)`)
)

// versionsIn returns the versions of a language that a statement allows.
func versionsIn(st statement, l *lang.Language) lang.Range {
	if !mayNameVersion(st.text+" ", l) {
		return nil
	}
	var allowed lang.Range
	for _, at := range namedVersion().FindAllStringSubmatchIndex(st.text, -1) {
		group := func(i int) string { return st.text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		if !slices.Contains(l.Versions.Names, strings.ToLower(group(1))) {
			continue
		}
		m := mention{comparisons: group(2), list: group(3), below: group(7)}
		m.orNewer = group(4) != ""
		m.orOlder = group(5) != ""
		m.only = group(6) != ""
		endsHere := afterVersion().MatchString(st.text[at[1]:])
		if !m.isBound() && !endsHere && !strings.Contains(m.list, ".") { // as in "1 node (16 cores)"
			continue
		}
		standsAlone := st.general && m.isBound() && endsHere && beforeBound().MatchString(st.text[:at[0]])
		if st.requires(at[0], at[1]) || standsAlone && !st.doubts(at[0], at[1]) {
			allowed = append(allowed, lang.ParseRange(m.asComparisons(l.Versions))...)
		}
	}
	return allowed
}

// mention is how prose gives versions: as comparisons, or as a list of one or more with words after it.
type mention struct {
	comparisons            string
	list                   string
	orNewer, orOlder, only bool
	below                  string
}

func (m mention) isBound() bool { return m.comparisons != "" || m.orNewer || m.orOlder || m.only }

func (m mention) asComparisons(of *lang.Versions) string {
	if m.comparisons != "" {
		return m.comparisons
	}
	listed := numbers().FindAllString(m.list, -1)
	lowest := ">=" + listed[0]
	highest := "<=" + listed[len(listed)-1]
	switch {
	case m.below != "":
		return lowest + ", <" + m.below
	case m.orOlder:
		return highest
	case m.orNewer:
		return lowest
	case len(listed) == 1 && !m.only: // whoever asks for "Python 3.11" seldom rules out 3.12
		if of.Break.After(lang.ParseRange(lowest)[0].From) {
			return lowest + ", <" + of.Break.String()
		}
		return lowest
	case span().MatchString(m.list):
		return lowest + ", " + highest
	}
	return strings.Join(listed, " || ")
}
