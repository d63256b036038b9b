//go:build live

package main

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLiveVerdictsWithoutATrace runs the scripts on verdicts as they go on macOS, or where ptrace is refused.
func TestLiveVerdictsWithoutATrace(t *testing.T) {
	for _, feature := range []string{"verdict", "replay"} {
		t.Run(feature, func(t *testing.T) {
			params := scriptParams(t)
			params.Dir = filepath.Join("testdata/script", feature)
			params.Cmds = maps.Clone(params.Cmds)
			params.Cmds["spv"] = func(ts *testscript.TestScript, negate bool, args []string) {
				if strings.HasSuffix(args[1], ".json") {
					args = append(args, "--trace", "interpreters")
				}
				cmdSpv(ts, negate, args)
			}
			testscript.Run(t, params)
		})
	}
}
