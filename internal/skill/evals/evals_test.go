package evals

import (
	"os"
	"path/filepath"
	"reflect"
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

func TestStatements(t *testing.T) {
	for text, want := range map[string][]string{
		`"a"`:                            {"a"},
		`["a", " ", null, {}]`:           {"a"},
		`[{"id": "1.1", "text": "b"}]`:   {"b"},
		`[{"id": 1, "text": null}]`:      nil,
		`{"Description": "c"}`:           {"c"},
		`[{"d": 1}]`:                     {`{"d":1}`},
		`[{"text": "e", "phrase": "f"}]`: {`{"text":"e","phrase":"f"}`},
	} {
		f := parse(t, "evals.json", `{"prompt": "p", "assertions": `+text+`}`)
		if got := f.Evals[0].Assertions; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestDialectsGiveTheSameEntry(t *testing.T) {
	const guide = `{"prompt": "p", "expected_output": "o", "assertions": ["a"]}`
	const question = `{"question": "p", "ground_truth": "o", "expected_behavior": ["a"], "expected_script": null}`
	for _, text := range []string{
		`{"evals": [` + guide + `]}`,
		`{"EVALS": [` + guide + `], "tests": 3}`,
		`{"evaluations": [` + guide + `]}`,
		`{"cases": [` + question + `]}`,
		`[` + guide + `]`,
		`{"input": "p", "expected_output": "o", "assertions": ["a"]}`,
		`[` + question + `]`,
		question,
		`[{"task": "p", "groundTruth": ["o"], "expectations": "a"}]`,
	} {
		f, err := Parse(t.Context(), "evals.json", text)
		if err != nil || !Recognize("evals.json", text) {
			t.Fatalf("%s is not read: %v", text, err)
		}
		e := f.Evals[0]
		if e.Prompt != "p" || e.ExpectedOutput != "o" || !slices.Equal(e.Assertions, []string{"a"}) || e.Negative {
			t.Errorf("%s: got %+v", text, e)
		}
	}
}

func TestNegativeEntries(t *testing.T) {
	const forThisSkill = `, {"prompt": "p", "expected_skill": "demo"}`
	for _, c := range []struct {
		fields, others string
		negative       bool
		shouldTrigger  *bool
	}{
		{`"assertions": "a"`, "", false, nil},
		{`"assertions": "a", "expected_skill": null`, "", true, nil},
		{`"assertions": "a", "should_trigger": false`, "", true, new(false)},
		{`"assertions": "a", "expected_skill": "other"`, forThisSkill, true, nil},
		{`"assertions": "a", "expected_skill": "former-name"`, "", false, nil},
		{`"expectedSkill": null`, "", true, new(false)},
		{`"expected_skill": "demo"`, "", false, new(true)},
		{`"skill_should_trigger": false`, "", true, new(false)},
		{`"should_trigger": true, "expected_skill": null`, "", false, new(true)},
	} {
		e := parse(t, "demo/evals/evals.json", `{"prompt": "p", `+c.fields+`}`+c.others).Evals[0]
		if e.Negative != c.negative || !reflect.DeepEqual(e.ShouldTrigger, c.shouldTrigger) {
			t.Errorf("%s: got %+v", c.fields, e)
		}
	}
}

func TestRecognize(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       bool
	}{
		{"a.json", `{"evals": []}`, true},
		{"a.json", `[{"question": "q"}]`, true},
		{"a.json", `{"demand": "evals"}`, false},
		{"a.json", `{"evals": [`, false},
		{"a.json", `[{"prompt": "p"}]`, false},
		{"a.json", `{"prompt": "p", "assertions": []}`, false},
		{"evals.json", `{"evals": [`, true},
		{"evals.json", `[{"prompt": "p"}]`, true},
		{"evals.json", `[{"task": "t", "expect": ["a"]}]`, false},
		{"evals.json", `{"skill_path": ".", "demand": "d"}`, false},
	} {
		if got := Recognize(c.path, c.text); got != c.want {
			t.Errorf("Recognize(%s, %s) = %v", c.path, c.text, got)
		}
	}
}

func TestFindListsEachSkillsEvalsOnce(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"a/SKILL.md", "a/evals/evals.json",
		"a/evals/fixture/SKILL.md", "a/evals/fixture/evals/evals.json",
		"deep/b/SKILL.md", "deep/b/evals.json",
		"node_modules/c/SKILL.md", "node_modules/c/evals/evals.json",
		"no-skill/evals/evals.json",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("deep/b", filepath.Join(dir, "alias")); err != nil {
		t.Fatal(err)
	}
	got, err := Find(t.Context(), dir)
	if err != nil || !slices.Equal(got, []string{"a/evals/evals.json", "deep/b/evals.json"}) {
		t.Errorf("got %q, %v", got, err)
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
