package observe

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const printedTraceback = `Traceback (most recent call last):
  File "skill/a.py", line 3, in <module>
    import alpha
ModuleNotFoundError: No module named 'alpha'
`

func TestAStatusGoesOnlyToACommandThatCertainlyHadIt(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": "", "skill/b.py": "", "skill/go.sh": "#!/bin/sh\n"})
	for _, c := range []struct {
		line, output string
		status       int
		want         string
	}{
		{"python3 skill/a.py x", "", 3, "a.py x = 3"},
		{"cd skill && K=v timeout 5 python3 -u a.py 'x y'", "", 3, "a.py x y = 3"},
		{`S=skill; python3 "$S/a.py" $(date)`, "", 0, "a.py $(date) = 0"},
		{"bash -ec 'skill/go.sh; python3 skill/a.py'", "", 0, "go.sh = 0\na.py = 0"},
		{"python3 skill/a.py; python3 skill/b.py", "", 1, "a.py = -1\nb.py = 1"},
		{"python3 skill/a.py && python3 skill/b.py", "", 0, "a.py = 0\nb.py = 0"},
		{"python3 skill/a.py && python3 skill/b.py", "", 1, "a.py = -1\nb.py = -1"},
		{"python3 skill/a.py && echo done", "", 1, "a.py = 1"},
		{"python3 skill/a.py || true", "", 0, "a.py = -1"},
		{"python3 skill/a.py || exit 4", "", 4, "a.py = -1"},
		{"python3 skill/a.py | tail", "", 0, "a.py = -1"},
		{"set -o pipefail; python3 skill/a.py | tail", "", 0, "a.py = 0"},
		{"! python3 skill/a.py", "", 1, "a.py = -1"},
		{"python3 skill/a.py &", "", 0, "a.py = -1"},
		{"if true; then python3 skill/a.py; fi", "", 0, "a.py = -1"},
		{"python3 skill/a.py > nowhere/out.txt", "", 2, "a.py = -1"},
		{"python3 skill/a.py", "", 124, "a.py = -1"},
		{"python3 skill/a.py && python3 skill/b.py", printedTraceback, 1,
			"a.py = 1; crash no_module alpha at a.py:3\nb.py = -1"},
		{"python3 skill/a.py", printedTraceback, 0, "a.py = 0"},
		{"python3 skill/a.py | tail", printedTraceback, 0, "a.py = -1"},
		{"zsh skill/go.sh", "skill/go.sh:2: command not found: frob\n", 127,
			"go.sh = 127; crash no_program frob at go.sh:2"},
		{"zsh skill/go.sh", "skill/go.sh:2: parse error near `fi'\n", 1,
			"go.sh = 1; crash bad_syntax go.sh at go.sh:2"},
		{"zsh skill/go.sh", "skill/go.sh:2: K: parameter not set\n", 1, "go.sh = 1; crash no_variable K at go.sh:2"},
		{"python3 skill/b.py", printedTraceback, 1, "b.py = 1"},
	} {
		if got := j.summary(Infer(j.env, c.line, c.output, &c.status)); got != c.want {
			t.Errorf("%s, with %d:\n got %s\nwant %s", c.line, c.status, got, c.want)
		}
	}
}

func TestAStepOfTheFirstReleaseIsInferred(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": ""})
	logged := `{"command":"python3 skill/a.py","exit_code":1,"id":"1","argv":["python3","skill/a.py"],` +
		`"stderr":"  File \"skill/a.py\", line 2\n    def (\nSyntaxError: invalid syntax\n"}`
	j.must(os.WriteFile(filepath.Join(string(j.log), "1.jsonl"), []byte(logged+"\n"), 0o600))
	steps, err := j.log.Steps(j.env)
	j.must(err)
	if got := j.summary(steps[0]); got != "a.py = 1; crash bad_syntax a.py at a.py:2" || steps[0].Trace != "" {
		t.Errorf("got %s under %q", got, steps[0].Trace)
	}
}

func TestCodeOutsideTheSkillIsKept(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": "'published'\n", "mine.py": "'mine'\n"})
	const line = "python3 skill/a.py; python3 mine.py; python3 -c '1 + 1'; python3 - <<'EOF'\n'$here'\nEOF"
	for _, untraced := range []bool{false, true} {
		var got []string
		for _, p := range j.run(line, untraced).Ran[1:] {
			got = append(got, p.Code)
		}
		if want := []string{"", "'mine'\n", "1 + 1", "'$here'\n"}; !slices.Equal(got, want) {
			t.Errorf("untraced: %v; got %q", untraced, got)
		}
	}
}
