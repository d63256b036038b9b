package node

import (
	"testing"

	"skill-publish-verify/internal/lang"
)

func TestBunsUncaughtErrors(t *testing.T) {
	const (
		thrown  = "1 | nope\n    ^\nReferenceError: nope is not defined\n      at main (/skill/run.ts:1:5)\n"
		version = "\nBun v1.5.0 (Linux x64)\n"
	)
	crashesIn := func(output string) []lang.Crash {
		path := func(printed string) string { return printed }
		return explain(lang.Failed{ExitCode: 1, Script: "/skill/run.ts", Output: output, Path: path})
	}
	got := crashesIn(thrown + version)
	if len(got) != 1 || got[0].Reason != lang.NoName || got[0].Frames[0] != (lang.Frame{File: "/skill/run.ts", Line: 1}) {
		t.Errorf("got %+v", got)
	}
	for name, output := range map[string]string{
		"caught and printed": thrown,
		"with a code":        "TypeError: Unable to connect\n  code: \"ConnectionRefused\"\n\n      at /skill/run.ts:1:5\n" + version,
		"another's file":     "TypeError: x\n      at /other/a.ts:1:5\n" + version,
	} {
		if got := crashesIn(output); len(got) > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
