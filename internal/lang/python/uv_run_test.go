package python

import (
	"strings"
	"testing"
)

func TestSplitWith(t *testing.T) {
	got := strings.Join(splitWith("pandas>=1.5,<2,a[b,c], numpy"), "|")
	if want := "pandas>=1.5,<2|a[b,c]|numpy"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIsPackaged(t *testing.T) {
	for text, want := range map[string]bool{
		"[project]": false, "[build-system]": true,
		"[tool.uv]\npackage = true": true, "[build-system]\n[tool.uv]\npackage = false": false,
	} {
		if isPackaged(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
