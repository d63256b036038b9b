package lang

import (
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// Range is a set of versions, as a union of spans. The nil Range has them all.
//
// It knows no patch numbers. Where a bound has one, the whole minor version is allowed.
type Range []Span

// Span has the versions from From up to, but without, Below. A zero Below is no bound.
type Span struct{ From, Below Version }

func (s Span) open() bool { return s.Below == Version{} }

// Allows reports whether a version is in the range.
func (r Range) Allows(v Version) bool {
	return r == nil || slices.ContainsFunc(r, func(s Span) bool {
		return !s.From.After(v) && (s.open() || s.Below.After(v))
	})
}

// Intersect returns the versions that are in both ranges. It reports false if there are none.
func (r Range) Intersect(other Range) (Range, bool) {
	if r == nil {
		return other, true
	}
	if other == nil {
		return r, true
	}
	var both Range
	for _, a := range r {
		for _, b := range other {
			if a.From.After(b.From) {
				b.From = a.From
			}
			if b.open() || !a.open() && b.Below.After(a.Below) {
				b.Below = a.Below
			}
			if (b.open() || b.Below.After(b.From)) && !slices.Contains(both, b) {
				both = append(both, b)
			}
		}
	}
	return both, both != nil
}

// String returns, say, "3.10 or newer" or "3.9 to 3.11".
func (r Range) String() string {
	if r == nil {
		return "of any version"
	}
	spans := make([]string, len(r))
	for i, s := range r {
		spans[i] = s.String()
	}
	return strings.Join(spans, ", or ")
}

func (s Span) String() string {
	last := Version{s.Below.Major, s.Below.Minor - 1}.String()
	if s.Below.Minor == 0 {
		last = strconv.Itoa(s.Below.Major-1) + ".x"
	}
	switch {
	case s.open():
		return s.From.String() + " or newer"
	case s.From == Version{}:
		return last + " or older"
	case s.From.String() == last:
		return last
	}
	return s.From.String() + " to " + last
}

// maxRangeBytes is far more than any real range takes, and bounds the number of its spans.
const maxRangeBytes = 200

var (
	comparison = lazy.Regexp(`^[\s,]*(===?|!=|~=|>=|<=|[=<>^~])?\s*v?(\d{1,4})` +
		`(?:\.(\d{1,4}|[xX*]))?(?:\.(\d{1,4}|[xX*]))?(?:[a-z-][\w.]*)?[\s,]*`)
	hyphenRange = lazy.Regexp(`^\s*(\S+)\s+-\s+(\S+)\s*$`)
)

// ParseRange reads a range as PEP 440, Poetry or npm writes it. What it cannot read rules nothing out.
func ParseRange(text string) Range {
	if len(text) > maxRangeBytes {
		return nil
	}
	var union Range
	for alternative := range strings.SplitSeq(text, "||") {
		r := parseComparisons(hyphenRange().ReplaceAllString(alternative, ">=$1 <=$2"))
		if r == nil {
			return nil
		}
		for _, s := range r {
			union = union.with(s)
		}
	}
	return union
}

// with adds a span, as part of the last one if it starts where that ends.
func (r Range) with(s Span) Range {
	if last := len(r) - 1; last >= 0 && !r[last].open() && r[last].Below == s.From {
		r[last].Below = s.Below
		return r
	}
	return append(r, s)
}

// parseComparisons reads comparisons that must all hold.
func parseComparisons(text string) Range {
	var all Range
	for text != "" {
		match := comparison().FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		narrowed, ok := all.Intersect(compare(match[1], match[2], match[3], match[4]))
		if !ok {
			return nil
		}
		all = narrowed
		text = text[len(match[0]):]
	}
	return all
}

// compare returns the versions for which one comparison holds.
func compare(operator, majorText, minorText, patchText string) Range {
	major, _ := strconv.Atoi(majorText)
	minor, minorErr := strconv.Atoi(minorText)
	patch, patchErr := strconv.Atoi(patchText)
	v := Version{major, minor}
	nextMajor := Version{Major: major + 1}
	next := Version{major, minor + 1}
	if minorErr != nil {
		next = nextMajor
	}
	switch {
	// After ">3.10", PEP 440 allows 3.10.1 and npm does not. The wider reading hides no fault.
	case operator == ">=", operator == ">":
		return Range{{From: v}}
	case operator == "<" && patch == 0:
		return Range{{Below: v}}
	case operator == "<", operator == "<=":
		return Range{{Below: next}}
	case operator == "!=" && patchText == "*":
		return Range{{Below: v}, {From: next}}
	case operator == "!=":
		return nil
	case operator == "^", operator == "~=" && patchErr != nil:
		return Range{{From: v, Below: nextMajor}}
	}
	return Range{{From: v, Below: next}}
}
