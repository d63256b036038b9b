package evals

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, path, entries string) *File {
	t.Helper()
	f, err := Parse(t.Context(), path, `{"evals": [`+entries+`]}`)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestIDs(t *testing.T) {
	for entries, want := range map[string][]Label{
		`{"prompt": "a"}, {"prompt": "b"}`:                       {"1", "2"},
		`{"id": 0, "prompt": "a"}, {"id": "two", "prompt": "b"}`: {"0", "two"},
		`{"id": 1.50, "prompt": "a"}, {"id": "", "prompt": "b"}`: {"1.50", "2"},
		`{"prompt": "a"}, {"id": 1, "prompt": "b"}`:              {"entry-1", "1"},
	} {
		var got []Label
		for _, eval := range parse(t, "evals.json", entries).Evals {
			got = append(got, eval.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", entries, got, want)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for entries, want := range map[string]string{
		``:                            "evals is empty",
		`{"id": true, "prompt": "a"}`: "must be a number or text",

		`{"id": 1, "prompt": "a"}, {"id": "1", "prompt": "b"}`: `evals[1].id "1" is taken`,
	} {
		_, err := Parse(t.Context(), "evals.json", `{"evals": [`+entries+`]}`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", entries, err, want)
		}
	}
}

func TestAssertionMayBeTextOrAnObject(t *testing.T) {
	f := parse(t, "evals.json", `{"prompt": "p", "assertions": ["a", {"text": "b"}, {"description": "c"}, {"d":1}]}`)
	if got := f.Evals[0].Assertions; !slices.Equal(got, []Assertion{"a", "b", "c", `{"d":1}`}) {
		t.Errorf("got %q", got)
	}
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		`{"evals": []}`:       true,
		`{"demand": "evals"}`: false,
		`{"evals": [`:         false,
	} {
		if got := Recognize(text); got != want {
			t.Errorf("Recognize(%s) = %v", text, got)
		}
	}
}

func TestLocatePrefersTheSkillsFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "evals"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"both", "evals/both", "evals/beside"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	f := parse(t, filepath.Join(dir, "evals/evals.json"), `{"prompt": "a"}`)
	for name, want := range map[string]string{
		"both":      dir + "/both",
		"beside":    dir + "/evals/beside",
		"missing":   dir + "/missing",
		"/absolute": "/absolute",
	} {
		if got := f.Locate(name); got != want {
			t.Errorf("Locate(%q) = %q, want %q", name, got, want)
		}
	}
}
