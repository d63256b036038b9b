package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// namedSkill is the pattern of a skill's name, which has markup or a hyphen to tell it from a word.
const namedSkill = `(?:[\x60*"\[]+[/$]?([a-z][\w:-]+)[\x60*"\]]+(?:\([^)\s]*\))?|([a-z][\w:]*(?:-\w+)+))`

var (
	// usesSkill has the verb as its first group. One of the others is the name.
	usesSkill = lazy.Regexp(`(?i)\b(us(?:e|es|ing)|with|via|through|invokes?|run|calls?|load|activate|apply|` +
		`requires?|needs?|depends on|relies on|delegates? to)[*:]* (?:the )?(?:` + namedSkill + ` skill\b|skill ` +
		namedSkill + `)|(required) (?:sub-?)?skill\W+(?:use )?\x60?([a-z][\w:]*(?:-\w+)+)`)
	statesNeed = lazy.Regexp(`(?i)\b(?:requires?|required|needs?|must|mandatory|depends on|relies on)\b`)
	// onlySuggests matches the words of a sentence that leaves the choice to the reader.
	onlySuggests = lazy.Regexp(`(?i)\b(?:instead|optional\w*|see|also|can|could|may|might|consider|prefer\w*|` +
		`recommend\w*|suggest\w*|examples?|such as|available|installed|if you have|otherwise|` +
		`alternativ\w+|announce)\b|\be\.g\b`)
	// sendsElsewhere matches the start of a sentence that hands another job to another skill.
	sendsElsewhere = lazy.Regexp(`(?i)\b(?:for|if|when|unless|after|once|pairs?|works?|combined?|integrat\w+|` +
		`together|along|compatible|conjunction)\b|[→(|—?]|->| - |^\W*use with\b|: *$`)
	pointsElsewhere = lazy.Regexp(`(?i)related|see also|integrat|when (?:not )?to|not for|alternative|next step|` +
		`complement|other skills|cross-ref|\brouting|\bscope\b|\bexamples?\b|works with|further|resources|boundar`)
	installsSkill = lazy.Regexp(`(?i)\b(?:install|skills add|add-skill|clone)\b`)
	// isKindOfSkill has the words that say what a skill is like, and do not name one.
	isKindOfSkill = lang.OneOf("built-in", "third-party", "domain-specific", "task-specific", "project-specific",
		"language-specific", "top-level", "high-level", "low-level", "user-invoked", "skill-name")
)

var missingSkill = rule{name: "missing_skill", check: func(f *facts, r *reporter) {
	if f.isAboutSkills() {
		return
	}
	for _, b := range f.Document(f.Main).Blocks {
		if b.Code || !hasWordSkill(b.Text) {
			continue
		}
		for _, at := range usesSkill().FindAllStringSubmatchIndex(b.Text, maxReports) {
			name := lastGroup(b.Text, at)
			name = name[strings.LastIndexByte(name, ':')+1:] // less its plugin
			isName := name == strings.ToLower(name) && !isKindOfSkill(name)
			if !isName || !isNeeded(b, at[0], at[1]) || f.suppliesSkill(name) {
				continue
			}
			r.report(problem{
				kind:    finding.MissingSkill,
				at:      lineIn(f.Main, b.Line+excerpt.LineAt(b.Text, at[0])-1),
				subject: name,
				message: "this needs the skill " + name + ", which does not come with " + shipment(f),
				fix:     "Say in SKILL.md how to install `" + name + "`, or ship both skills in one plugin.",
			})
		}
	}
}}

func hasWordSkill(text string) bool {
	return strings.Contains(text, "kill") || strings.Contains(text, "KILL")
}

func lastGroup(text string, at []int) string {
	for len(at) > 2 && at[len(at)-1] < 0 {
		at = at[:len(at)-2]
	}
	return text[at[len(at)-2]:at[len(at)-1]]
}

// isNeeded reports whether the words at a place in a block make a skill a part of this one's work.
func isNeeded(b *skill.Block, start, end int) bool {
	sentences := skill.Sentences(b.Text[max(0, start-300):start])
	before := sentences[len(sentences)-1]
	after := skill.Sentences(b.Text[end:min(end+300, len(b.Text))])[0]
	words := b.Text[start:end]
	switch {
	case skill.Negates(before), onlySuggests().MatchString(before + " " + after), usage.SkipOf(b) != "":
		return false
	case statesNeed().MatchString(words):
		return true
	case slices.ContainsFunc(b.Sections, pointsElsewhere().MatchString), sendsElsewhere().MatchString(before):
		return false
	}
	// "Use the charts skill for plots" says which skill does what, and "Use it to draw the plot" is a step.
	next, _, _ := strings.Cut(strings.TrimSpace(after), " ")
	isSignpost := next == "for" || next == "when" || next == "if"
	return statesNeed().MatchString(before) || !isSignpost
}

// suppliesSkill reports whether a user gets a skill with this one, or is told how to.
func (f *facts) suppliesSkill(name string) bool {
	own, _ := f.fieldText("name")
	file := path.Join(name, skill.FileName)
	isNested := func(other string) bool { return strings.HasSuffix("/"+other, "/"+file) }
	if name == own || name == f.Folder || f.HasFile("../"+file) || slices.ContainsFunc(f.Files, isNested) {
		return true
	}
	for line := range strings.Lines(f.Text) {
		if before, _, found := strings.Cut(line, name); found && installsSkill().MatchString(before) {
			return true
		}
	}
	return len(f.FindInPlugin(file)) > 0
}
