// Package lazy puts off work until it is needed. The exec command wraps each of an agent's
// commands, so start-up time is its cost; and little of the text that lint searches can match.
package lazy

import (
	"os"
	"strings"
	"sync"
)

// Regexp returns a function that compiles pattern when it is first called.
// In a test binary it is compiled at once, so that a bad pattern cannot hide.
func Regexp(pattern string) func() *Pattern {
	compiled := sync.OnceValue(func() *Pattern { return MustCompile(pattern) })
	if len(os.Args) > 0 && strings.HasSuffix(os.Args[0], ".test") {
		compiled()
	}
	return compiled
}
