package sh

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/testutil/skilltest"
)

func sourceOf(t *testing.T, script string) *lang.Source {
	t.Helper()
	s := skilltest.Load(t, "", "bin/run.sh", script, "bin/common.sh", "", "lib/log.sh", "")
	sources, err := lang.Set{Language}.Parse(t.Context(), nil, s)
	if err != nil {
		t.Fatal(err)
	}
	return sources[0].Of("bin/run.sh")
}

func TestScriptsBesideThisOneAreItsImports(t *testing.T) {
	want := []lang.Import{
		{Name: "$DIR/common.sh", Line: 1, Files: []string{"bin/common.sh"}},
		{Name: "$DIR/gone.sh", Line: 3, Missing: []string{"bin/gone.sh"}},
		{Name: "$DIR/../lib/log.sh", Line: 4, Files: []string{"lib/log.sh"}},
	}
	source := sourceOf(t, ". \"$DIR/common.sh\"\nls\nbash \"$DIR/gone.sh\"\n. $DIR/../lib/log.sh\n")
	if diff := cmp.Diff(want, source.Imports); diff != "" {
		t.Error(diff)
	}
}

func TestASyntaxErrorHasItsLine(t *testing.T) {
	if fault := sourceOf(t, "ls\nif true; then\n").SyntaxError; fault == nil || fault.Line != 2 {
		t.Errorf("got %+v", fault)
	}
}
