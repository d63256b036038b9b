package usage

import (
	"net/url"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	pathInProse = lazy.Regexp(`(?:\$?\{[\w -]+\}|<[\w -]+>|[\w.~$@-]+)?(?:[/\\][\w.@*{}<>$-]+)+`)
	// The group of makingVerb is the few words between the verb and the path.
	makingVerb = lazy.Regexp(`(?i)\b(?:creat|sav|writ|wrote|generat|produc|output|stor|add|put|plac|append|export|` +
		`download|cop(?:y|ie)|log|record|mov|extract|emit|renam|delet|remov|split)(?:e|e?[sd]|ing|ten|ged)?\b` +
		`((?:[^\w.;|\n]+\w+){0,5}[^\w.;|\n]*)$`)
	// outputOption matches the end of a command in a code span, before a path that it writes.
	outputOption = lazy.Regexp(`\s(?:(?:-o|--out[\w-]*)[= ]|>>? )["']?$`)
	usingWord    = lazy.Regexp(`(?i)\b(?:with|us(?:e|ing)|via|run|see|by|from|per|read|python3?|bash|sh|node)\b`)
	showsOutput  = lazy.Regexp(`(?i)(?:\b(?:like|e\.g\.,?|such as|embed\w*(?: \w+)? (?:with|as|using)|` +
		`(?:copy|rename|save|write)\b[^\n[]* (?:to|as))|format:) +!?\[`)
)

func (r *reader) readLinks(b *skill.Block) {
	for _, link := range b.Links {
		target := r.linkTarget(link.Text)
		if target == "" || scheme().MatchString(target) {
			continue
		}
		ref := r.reference(target, workDir{}, InLink, link.Line)
		// "Add a row like [this](docs/1.md)" shows what to write; the link is not there to be followed.
		ref.Foreign = !ref.Escapes() && len(b.Text) < 500 && showsOutput().MatchString(b.Text)
		r.add(ref)
	}
}

// linkTarget returns the path in a link's destination.
func (r *reader) linkTarget(destination string) string {
	target, _, _ := strings.Cut(destination, "#")
	target, _, _ = strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(target); err == nil && !r.skill.Has(target) {
		return decoded
	}
	return target
}

func (r *reader) readProse(b *skill.Block) {
	lines := excerpt.NewLines(b.Text)
	for _, at := range pathInProse().FindAllStringIndex(b.Text, -1) {
		before := b.Text[max(0, at[0]-120):at[0]]
		after := b.Text[at[1]:min(at[1]+200, len(b.Text))]
		if inLinkOrURL(before, after) {
			continue
		}
		text := strings.TrimRight(b.Text[at[0]:at[1]], ".*")
		ref := r.reference(text, workDir{}, InProse, b.Line+lines.At(at[0])-1)
		if !r.skill.Has(ref.Name) {
			ref.Made = saysToMake(before) || inSpan(before) && outputOption().MatchString(before)
			ref.Foreign = ref.Foreign || ref.Anchor == Bare && r.doubts(ref.Name, around(b.Text, at[0]))
		}
		r.add(ref)
	}
}

// inLinkOrURL goes by the text on each side of a path. Of a link, it is the target that counts and not the text.
func inLinkOrURL(before, after string) bool {
	if strings.HasSuffix(before, ":/") || strings.HasSuffix(before, "](") {
		return true
	}
	bracket := strings.IndexAny(after, "[]")
	return bracket >= 0 && strings.HasPrefix(after[bracket:], "](")
}

// inSpan goes by the text before a path on its line.
func inSpan(before string) bool {
	return strings.Count(before[strings.LastIndexByte(before, '\n')+1:], "`")%2 == 1
}

// saysToMake goes by the text before a path. "Save it to a.json" makes the file; "Save it with a.py" does not.
func saysToMake(before string) bool {
	verb := makingVerb().FindStringSubmatch(before)
	return verb != nil && !usingWord().MatchString(verb[1])
}

// doubts reports whether a path in a sentence may well be someone else's.
func (r *reader) doubts(name, sentence string) bool {
	return r.authoring || r.cloned && !strings.HasPrefix(name, "references/") || notOurs().MatchString(sentence)
}

// around returns the line that an offset is in, with the end of the one before it, since a sentence may wrap.
func around(text string, offset int) string {
	before := text[max(0, offset-300):offset]
	after, _, _ := strings.Cut(text[offset:min(offset+300, len(text))], "\n")
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return before[min(lineStart, max(0, len(before)-50)):] + after
}

// IsAboutSkills reports whether a skill is about writing skills, so that its examples all look like its own files.
func IsAboutSkills(s *skill.Skill, folder string) bool {
	field, ok := s.Front.Get("description")
	return ok && aboutSkills().MatchString(folder+" "+field.Value.Value)
}
