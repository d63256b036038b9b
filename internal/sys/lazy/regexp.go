// Package lazy defers work that would otherwise be done at every start. The
// exec command wraps each of an agent's commands, so start-up time is its cost.
package lazy

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// Regexp returns a function that compiles pattern when it is first called.
// In a test binary it is compiled at once, so that a bad pattern cannot hide.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if len(os.Args) > 0 && strings.HasSuffix(os.Args[0], ".test") {
		compiled()
	}
	return compiled
}
