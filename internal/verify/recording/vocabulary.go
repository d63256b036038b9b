package recording

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/rules"
)

// vocabulary has the words that the skill and the agent wrote, in lower case. It tells the parts of a name that
// someone chose from those that a program generated: a random ID need not have a digit, but nobody wrote it.
type vocabulary map[string]bool

func vocabularyOf(s *rules.Skill) vocabulary {
	v := vocabulary{}
	v.add(s.Documents())
	for _, script := range s.Scripts {
		text, _ := s.Read(script.Name)
		v.add(text)
	}
	return v
}

func (v vocabulary) add(text string) {
	for _, word := range wordsOf(text) {
		v[word] = true
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

var calendarWord = lazy.Regexp(`^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|` +
	`oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)

func (v vocabulary) isGeneratedWord(word string) bool {
	return !v[word] || strings.ContainsFunc(word, unicode.IsDigit) || calendarWord().MatchString(word)
}

// isGenerated reports whether any part of a name may be a date, a time or an ID.
func (v vocabulary) isGenerated(name string) bool {
	return slices.ContainsFunc(wordsOf(name), v.isGeneratedWord)
}

// minChosenWord is the length below which a piece of an ID is too often a word by chance.
const minChosenWord = 3

// shape reduces a name to what stays the same from run to run.
func (v vocabulary) shape(name string) string {
	if !v.isGenerated(name) {
		return name
	}
	chosen := slices.DeleteFunc(wordsOf(name), func(word string) bool {
		return len(word) < minChosenWord || v.isGeneratedWord(word)
	})
	return strings.Join(chosen, " ") + "*"
}

// hasGeneratedName reports whether the last part of a path is generated. A plain extension does not make it so.
func (v vocabulary) hasGeneratedName(name string) bool {
	return v.isGenerated(strings.TrimSuffix(path.Base(name), v.extensionShape(path.Ext(name))))
}

// pathShape is shape for each part of a path, and for its extension.
func (v vocabulary) pathShape(name string) string {
	return path.Join(rewriteAll(strings.Split(name, "/"), v.shape)...) + v.extensionShape(path.Ext(name))
}

// maxExtension is the length of ".xhtml". What is longer may be an ID, as mktemp appends one.
const maxExtension = 6

var numericExtension = lazy.Regexp(`^\.(\d$|\d[\d_-])`)

// extensionShape is shape for an extension, which may be a date too, as in app.log.20260131.
func (v vocabulary) extensionShape(extension string) string {
	if numericExtension().MatchString(extension) || len(extension) > maxExtension && v.isGenerated(extension) {
		return ".*"
	}
	return extension
}
