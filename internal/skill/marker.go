package skill

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// Marker is a comment such as <!-- skill-verify: skip -->. It holds for the block after it: all of a list or
// a quotation, and all that stands under a heading.
type Marker struct {
	Verb string
	// Args are the words after the verb.
	Args []string
	Line int
}

// SkipMarker is the verb of the marker that keeps a block's commands from being checked or run.
const SkipMarker = "skip"

var closingMarker = lazy.Regexp(`<!--\s*skill-verify:\s*(\w[^<>]*?)\s*-->\s*$`)

// Marked reports whether a marker with a verb holds for the block.
func (b *Block) Marked(verb string) bool {
	return slices.ContainsFunc(b.Markers, func(m Marker) bool { return m.Verb == verb })
}

// markerAtEnd returns the marker that a block ends in.
func markerAtEnd(b *Block) (Marker, bool) {
	if b.Code || !strings.Contains(b.Text, "skill-verify:") {
		return Marker{}, false
	}
	match := closingMarker().FindStringSubmatch(b.Text)
	if match == nil {
		return Marker{}, false
	}
	words := strings.Fields(match[1])
	return Marker{Verb: words[0], Args: words[1:], Line: b.Line + strings.Count(strings.TrimSpace(b.Text), "\n")}, true
}
