package usage

import (
	"slices"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// Skip says why a part of a document is not for a user to follow. It is "" for one that is.
type Skip string

// Reasons to skip.
const (
	Marked         Skip = "it is marked to be skipped"
	ForMaintainers Skip = "it is in a section for maintainers"
	Counterexample Skip = "it is an example of what not to do"
	ShownToFail    Skip = "the document shows that it fails or prints its usage"
	Past           Skip = "it is in a list of past versions"
)

const endOfLabel = `(?:\PL*$|[*_]*(?:[:：)]| [-–—(]))`

var (
	forMaintainers = lazy.Regexp(`(?i)\bmaintainer|\bfor contributors\b|\bcontributor (?:guide|note)|` +
		`^\W*(?:contributing|(?:local |skill )?development\W*$)|` +
		`\b(?:developing|maintaining|releasing|publishing|testing|updating) (?:this|the) (?:skill|plugin)\b`)
	// badExample wants its words to be what the heading is about: "Bad: no name", and not "Remove bad channels".
	badExample = lazy.Regexp(`(?i)^[^✅]*❌[^✅]*$|\bnot to (?:do|use|run)\b|\bdon['’]?ts\b|` +
		`\b(?:anti[- ]?patterns?|mistakes?)(?: #?\d+| to avoid| and \w+| (?:in|when|with) .*)?` + endOfLabel + `|` +
		`(?:^\PL*|\(|: )(?:(?:bad|wrong|incorrect|deprecated)(?: (?:example|usage|use|way|approach|practice|pattern|` +
		`code|command|call|flag|option|syntax)(?:e?s)?)?|(?:don['’]?t|do not)(?: do this)?)` + endOfLabel + `|` +
		`^\PL*migrat\w+ (?:from|guide|notes?)\b`)
	// task matches a heading for work that is done on mistakes.
	task = lazy.Regexp(`(?i)^\PL*(?:step \d+\W+)?(?:check|correct|detect|find|fix|list|log|record|report|scan|search|` +
		`track)(?:ing|ning|ging)? `)
	history = lazy.Regexp(`(?i)^\PL*(?:change ?log|changes|release notes|(?:version |release )?history|` +
		`breaking changes|what's new)\PL*$`)
	startsWithVersion = lazy.Regexp(`(?im)^\W*(?:v|version )?(?:\d+\.\d+|\d{4}-\d\d)|^\W*(?:v\d|unreleased)`)
	// badLabel matches a few words that stand over a block, such as "**Wrong:**".
	badLabel = lazy.Regexp(`(?i)^[^\pL❌✗]*(?:[❌✗][^\n✅]*|(?:wrong|bad|incorrect)(?:[^\w\n.-][^\n.]*)?|` +
		`(?:don'?t|do not|never|avoid)(?: (?:do|run|use|write))?(?: this| it like this)?)\W*$`)
)

// IsCounterexample reports whether a heading opens a section about what not to do.
func IsCounterexample(heading string) bool {
	return badExample().MatchString(heading) && !task().MatchString(heading)
}

// SkipOf says why a block is not for a user to follow. Lint reports nothing in such a block.
func SkipOf(b *skill.Block) Skip {
	if b.Marked(skill.SkipMarker) {
		return Marked
	}
	if skip := skipOfSections(b.Sections); skip != "" {
		return skip
	}
	if isLabelledBad(b) {
		return Counterexample
	}
	if isPast(b) {
		return Past
	}
	return ""
}

// isPast tells a list of versions from a section on how to make one, which may have the same heading.
func isPast(b *skill.Block) bool {
	const maxBlocksBack = 100
	for range maxBlocksBack {
		if b == nil || !slices.ContainsFunc(b.Sections, history().MatchString) {
			return false
		}
		if !b.Code && startsWithVersion().MatchString(b.Text) {
			return true
		}
		b = b.Previous
	}
	return true
}

func skipOfSections(headings []string) Skip {
	switch {
	case slices.ContainsFunc(headings, forMaintainers().MatchString):
		return ForMaintainers
	case slices.ContainsFunc(headings, IsCounterexample):
		return Counterexample
	}
	return ""
}

func isLabelledBad(b *skill.Block) bool {
	const maxLabel = 80
	label := b.Previous
	if !b.Code || label == nil || label.Code || slices.Contains(b.Headings, label.Text) {
		return false
	}
	return len(label.Text) <= maxLabel && badLabel().MatchString(label.Text)
}
