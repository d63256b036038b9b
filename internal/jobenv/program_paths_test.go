package jobenv

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAProgramIsFoundThroughALinkToItsVersion(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{
		os.MkdirAll(home+"/bin", 0o755),
		os.MkdirAll(home+"/tool-1.2/bin", 0o755),
		os.WriteFile(home+"/tool-1.2/bin/tool", nil, 0o755),
		os.Symlink("tool-1.2", home+"/current"),
		os.Symlink("../current/bin/tool", home+"/bin/tool"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	p := pathFinder{homes: []string{home}, seen: map[string]bool{}}
	p.addBin(home + "/bin")
	if want := []string{home + "/bin", home + "/tool-1.2/bin", home + "/current/bin"}; !slices.Equal(p.paths, want) {
		t.Errorf("got %q, want %q", p.paths, want)
	}
}
