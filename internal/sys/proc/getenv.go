package proc

import (
	"slices"
	"strings"
)

// Getenv returns a value from a list of NAME=VALUE settings, or "". As for a child process, the last one counts.
func Getenv(vars []string, name string) string {
	for _, v := range slices.Backward(vars) {
		if value, ok := strings.CutPrefix(v, name+"="); ok {
			return value
		}
	}
	return ""
}
