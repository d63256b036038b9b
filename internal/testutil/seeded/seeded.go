// Package seeded runs property tests on the same inputs every time.
package seeded

import (
	"flag"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// fixSeed goes through flags, because rapid has no other way to set a seed or to turn off its failure files.
var fixSeed = sync.OnceFunc(func() {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	_ = flag.Set("rapid.nofailfile", "true")
})

// Check is rapid.Check with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	fixSeed()
	rapid.Check(t, property)
}

// Soup generates text out of the pieces of a syntax, which gets further into a
// parser than random characters do.
func Soup(pieces ...string) *rapid.Generator[string] {
	given := rapid.SampledFrom(pieces)
	noise := rapid.StringN(0, 3, -1)
	piece := rapid.OneOf(given, given, given, noise) // repeated, so that most of the text is syntax
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces"), "")
	})
}
