package stated

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// statement is a sentence that may state a need, without its emphasis and links.
type statement struct {
	text string
	skill.Place
	// general is set if it is about the skill as a whole, and not about the option that its section describes.
	general bool
	// listed is set if it stands where needs are listed, so that a bare name is one.
	listed bool
	// summary is set in the frontmatter, which speaks of no single option.
	summary bool
}

// maxStatementBytes is longer than a sentence that states a need.
const maxStatementBytes = 500

var (
	// wholeSkill is a subject that means the skill, and not one of its options or something that it teaches.
	wholeSkill = lazy.Regexp(`(?i)^th(?:is|e) skill\b`)

	needsTitle = lazy.Regexp(`(?i)^[\W\d]*(?:(?:system|runtime|environment|required|supported) )?` +
		`(?:requirements?|requires|prerequisites?|dependencies|compatibility|platforms?|os|` +
		`环境要求|系统要求|前置条件|依赖)(?: (?:and|&) \w+)?[\s:：]*$`)
	generalTitle = lazy.Regexp(`(?i)^[\W\d]*(?:install|set ?up|overview|about|usage|quick ?start|getting started|` +
		`before you|notes?\b|limitations|安装)`)
	asideTitle = lazy.Regexp(`(?i)\b(?:optional|example|sample|template|recommended|troubleshoot|develop(?:ment|ing)|` +
		`contribut|maintain|if\b|可选)`)
	// remark introduces a sentence, and changes nothing of its meaning.
	remark = lazy.Regexp(`(?i)^[^\pL\pN\x60]*(?:!?(?:note|important|warning)[\]:]\W*)?`)

	link     = lazy.Regexp(`\[([^\]]*)\]\([^)]*\)`)
	emphasis = strings.NewReplacer("**", "", "__", "", "≥", ">=", "≤", "<=", "–", "-", "：", ":", "\u00a0", " ")
)

// statements returns those of the frontmatter, SKILL.md and the README.
func statements(s *skill.Skill) []statement {
	var name string
	if field, ok := s.Front.Get("name"); ok {
		name = field.Value.Value
	}
	var all []statement
	for _, key := range []string{"compatibility", "description"} {
		field, ok := s.Front.Get(key)
		if !ok {
			continue
		}
		for _, text := range texts(field.Value) {
			at := skill.Place{File: s.Main, Line: field.Line}
			whole := statement{text: text, Place: at, general: true, listed: key == "compatibility", summary: true}
			if whole.listed || mayStateNeed(text) {
				all = append(all, split(whole, name)...)
			}
		}
	}
	all = append(all, inDocument(s.Document(s.Main), name)...)
	if s.Has(skill.Readme) {
		all = append(all, inDocument(s.Document(skill.Readme), name)...)
	}
	return all
}

func inDocument(d *skill.Document, skillName string) []statement {
	var all []statement
	leadIn := "" // such as "Optional:", which the blocks after it stand under
	for _, b := range d.Blocks {
		if b.Code || slices.Contains(b.Headings, b.Text) {
			leadIn = ""
			continue
		}
		if mayStateNeed(strings.Join(b.Headings, "\n") + leadIn + b.Text) {
			all = append(all, inBlock(d, b, leadIn, skillName)...)
		}
		if len(b.Text) <= maxStatementBytes && strings.HasSuffix(strings.TrimRight(b.Text, "*_ \n"), ":") {
			leadIn = plain(b.Text)
		}
	}
	return all
}

// hints are parts of the words without which no text states a need. They are quick to look for.
var hints = strings.Fields(`requir need must depend sure prerequisite compatib platform only + > < ≥ ≤ ==
	newer later higher above greater older earlier lower below macos os: darwin linux windows wsl unix ubuntu debian
	需要 依赖 要求 以上`)

func mayStateNeed(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) })
}

func inBlock(d *skill.Document, b *skill.Block, leadIn, skillName string) []statement {
	belowTitle := b.Headings[min(1, len(b.Headings)):]
	if slices.ContainsFunc(belowTitle, asideTitle().MatchString) || asideTitle().MatchString(leadIn) {
		return nil
	}
	heading := plain(section(d, b))
	return split(statement{
		text:    b.Text,
		Place:   skill.Place{File: d.Path, Line: b.Line},
		general: heading == "" || needsTitle().MatchString(heading) || generalTitle().MatchString(heading),
		listed:  needsTitle().MatchString(heading) || needsTitle().MatchString(leadIn),
	}, skillName)
}

// section returns the innermost heading above a block, or "" if that is the document's title.
func section(d *skill.Document, b *skill.Block) string {
	if len(b.Headings) == 0 {
		return ""
	}
	heading := b.Headings[len(b.Headings)-1]
	if heading == d.Blocks[0].Text && !needsTitle().MatchString(heading) {
		return ""
	}
	return heading
}

func plain(text string) string {
	if strings.Contains(text, "](") {
		text = link().ReplaceAllString(text, "$1")
	}
	return strings.TrimSpace(emphasis.Replace(text))
}

// split cuts a paragraph or a table into statements.
func split(whole statement, skillName string) []statement {
	text := plain(whole.text)
	if strings.HasPrefix(text, "|") {
		text = strings.ReplaceAll(text, "\n", "\n\n")
	}
	text = strings.ReplaceAll(text, "e.g.", "example") // which ends no sentence
	var all []statement
	for _, sentence := range skill.Sentences(text) {
		if len(sentence) > maxStatementBytes {
			continue
		}
		sentence = strings.Join(strings.Fields(sentence), " ")
		st := whole
		st.text = remark().ReplaceAllString(sentence, "")
		if first, rest, _ := strings.Cut(st.text, " "); strings.EqualFold(strings.Trim(first, "`"), skillName) &&
			requiresBefore().MatchString(rest) {
			st.text = "This skill " + rest
		}
		st.general = st.general || wholeSkill().MatchString(st.text)
		if label, rest, ok := strings.Cut(st.text, ":"); ok && needsTitle().MatchString(label) {
			st.text = strings.TrimSpace(rest)
			st.listed = true
		}
		if st.text != "" {
			all = append(all, st)
		}
	}
	return all
}
