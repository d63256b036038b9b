package needs

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	needsHeading = lazy.Regexp(`(?i)\b(?:dependenc|requirements\b|prerequisite|required (?:packages|libraries))|依赖`)
	needsLabel   = lazy.Regexp(`(?i)^\W*(?:requires|requirements?|dependenc(?:y|ies)|prerequisites?|` +
		`(?:required|python) (?:packages|libraries))\W*:`)
	needsSentence = lazy.Regexp(`(?i)\b(?:requires|needs|depends on|install)\b[^\n]{0,80}` +
		`\b(?:packages?|librar(?:y|ies)|modules?|pip|npm|python ?3)\b|依赖|需要?安装`)
	// sentenceHints are much quicker to look for than needsSentence.
	sentenceHints = []string{"equires", "eeds", "epends on", "nstall", "依赖", "安装"}

	notNeeded = lazy.Regexp(`(?i)\b(?:no|not|without|never|instead of)\b[^;\n().]*|` +
		`[\w.-]+\W{0,3}(?:is|are) not (?:needed|required)`)
	scopedName  = lazy.Regexp(`@[\w.-]+/[\w.-]*\w`)
	packageWord = lazy.Regexp(`[A-Za-z][\w.-]*[A-Za-z0-9]`)
)

// maxItemBytes tells an item of a list of requirements from the prose that follows the list.
const maxItemBytes = 80

// list counts each word of text as a documented package, but for those that it denies.
func (n *Needs) list(text string) {
	text = notNeeded().ReplaceAllString(text, "")
	for _, word := range slices.Concat(packageWord().FindAllString(text, -1), scopedName().FindAllString(text, -1)) {
		n.listed = append(n.listed, lang.Normalize(word))
	}
}

func (n *Needs) addDocument(d *skill.Document) {
	inList := false // that a label such as "Requirements:" has opened
	for _, b := range d.Blocks {
		n.addInstallLines(skill.Place{File: d.Path, Line: b.Line}, b.Text)
		isLabel := needsLabel().MatchString(b.Text)
		if isLabel || inList || underNeedsHeading(b) {
			n.list(b.Text)
		} else if !b.Code && path.Base(d.Path) == skill.FileName {
			n.addSentences(b.Text)
		}
		opensList := isLabel && strings.HasSuffix(strings.TrimRight(b.Text, "*_ \n"), ":")
		isItem := len(b.Text) < maxItemBytes && !slices.Contains(b.Headings, b.Text)
		inList = opensList || inList && isItem
	}
}

func underNeedsHeading(b *skill.Block) bool {
	return len(b.Headings) > 0 && needsHeading().MatchString(b.Headings[len(b.Headings)-1])
}

// addSentences lists the sentences which say that a package is needed.
func (n *Needs) addSentences(text string) {
	if !containsAny(text, sentenceHints) {
		return
	}
	for _, sentence := range skill.Sentences(text) {
		if needsSentence().MatchString(sentence) && !skill.Negates(sentence) {
			n.list(sentence)
		}
	}
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
