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
)

var (
	forMaintainers = lazy.Regexp(`(?i)\bmaintainer|\bfor contributors\b|\bcontributor (?:guide|note)|` +
		`^\W*(?:contributing|(?:local |skill )?development\W*$)|` +
		`\b(?:developing|maintaining|releasing|publishing|testing|updating) (?:this|the) (?:skill|plugin)\b`)
	badExample = lazy.Regexp(`(?i)\b(?:anti-?patterns?|mistakes?|bad|wrong|incorrect|don'?t|not to do|deprecated|` +
		`migrat\w+ (?:from|guide|notes?)|changelog)\b|❌`)
	// badLabel matches a few words that stand over a block, such as "**Wrong:**".
	badLabel = lazy.Regexp(`(?i)^[^\pL❌✗]*(?:[❌✗][^\n✅]*|(?:wrong|bad|incorrect)\b[^\n.]*|` +
		`(?:don'?t|do not|never|avoid)(?: (?:do|run|use|write))?(?: this| it like this)?)\W*$`)
)

// IsCounterexample reports whether a heading opens a section about what not to do.
func IsCounterexample(heading string) bool { return badExample().MatchString(heading) }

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
	return ""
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
	return b.Code && label != nil && !label.Code && len(label.Text) <= maxLabel && badLabel().MatchString(label.Text)
}
