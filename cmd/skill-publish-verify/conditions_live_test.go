//go:build live

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"skill-publish-verify/contract"
)

// TestLiveConditions tries each skill of testdata/conditions.txtar, whose top has the format.
func TestLiveConditions(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/conditions.txtar")
	must(t, err)
	for _, file := range archive.Files {
		name, isStory := strings.CutSuffix(file.Name, "/story")
		if !isStory {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := readStory(string(file.Data))
			pyenv := filepath.Join(os.Getenv("HOME"), ".pyenv")
			for _, version := range s["needs"] {
				if found, _ := filepath.Glob(pyenv + "/versions/" + version + ".*"); found == nil {
					t.Skipf("pyenv has no Python %s", version)
				}
			}
			w := newWorkspace(t)
			w.setenv("PATH="+os.Getenv("PATH"), "PYENV_ROOT="+pyenv)
			w.skill()
			dir := "demo"
			text := w.read("demo/SKILL.md") + "\n" + strings.Join(s["text"], "\n") +
				"\n\n```sh\n" + strings.Join(s["doc"], "\n") + "\n```\n"
			if s["plugin"] != nil {
				dir = "kit/skills/demo"
				w.write("kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
				w.write("case.json", `{"skill_path": "kit/skills/demo", "demand": "x"}`)
			}
			w.write(dir+"/SKILL.md", text)
			for _, f := range archive.Files {
				if path, ok := strings.CutPrefix(f.Name, name+"/"); ok && path != "story" {
					w.write(filepath.Join(dir, path), string(f.Data))
					if strings.HasPrefix(string(f.Data), "#!") {
						must(t, os.Chmod(w.abs(filepath.Join(dir, path)), 0o755))
					}
				}
			}
			stdout := w.run(0, "smoke", dir, "--conditions", "all", "--json")
			smoked := envelopeOf[contract.Smoke](t, stdout).Data.Skills[0]
			s.check(t, "smoke", smoked.Conditions, smoked.Findings)
			w.record(s["agent"]...)
			replayed := envelopeOf[contract.Result](t, w.run(0, "case.json", "--replay", "--conditions", "all")).Data
			s.check(t, "replay", replayed.Conditions, replayed.Findings)
			if left, _ := filepath.Glob(replayed.WorkDir + "/side"); len(left) > 0 {
				t.Errorf("side jobs were left in %s", left)
			}
		})
	}
}

// story has the lines of each key.
type story map[string][]string

func readStory(text string) story {
	s := story{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		s[key] = append(s[key], value)
	}
	return s
}

func (s story) check(t *testing.T, source string, tried []contract.TriedCondition, findings []contract.Finding) {
	t.Helper()
	for _, c := range tried[:8] {
		want := contract.ConditionHolds
		if slices.Contains(s["breaks"], c.Name) {
			want = contract.ConditionBreaks
		}
		mayBeUntried := c.Name == "old-python" && want == contract.ConditionHolds
		if c.Result != want && (c.Result != contract.ConditionUntried || !mayBeUntried) {
			t.Errorf("%s: %s is %s (%s), want %s", source, c.Name, c.Result, c.Reason, want)
		}
	}
	var texts []string
	for _, f := range findings {
		if f.Kind == contract.KindBreaksElsewhere && f.Line > 0 {
			texts = append(texts, f.Message, f.Fix)
		}
	}
	said := strings.Join(texts, "\n")
	for _, words := range s["says"] {
		if !strings.Contains(said, words) {
			t.Errorf("%s: no finding says %q:\n%s", source, words, said)
		}
	}
}

func TestLiveSideJobsGoAfterAKill(t *testing.T) {
	w := newWorkspace(t)
	w.skill()
	w.write("demo/SKILL.md", w.read("demo/SKILL.md")+"\n```sh\npython3 go.py\n```\n")
	w.write("demo/go.py", "import sys\nsys.stdin.read()\n")
	w.record("python3 skill/go.py")
	killed := w.command("case.json", "--replay", "--conditions", "open-stdin", "--keep")
	must(t, killed.Start())
	var sides []string
	eventually(t, "a side job", func() bool {
		sides, _ = filepath.Glob(w.dir + "/*/*/side/*/venv")
		return len(sides) > 0
	})
	must(t, killed.Process.Kill())
	_ = killed.Wait() // it was killed

	job, _, _ := strings.Cut(sides[0], "/side/")
	tried := envelopeOf[contract.Result](t, w.run(0, "--resume", job)).Data.Conditions
	if tried[0].Result != contract.ConditionBreaks || exists(job+"/side") {
		t.Errorf("got %+v, and the job has %q", tried, filesIn(job+"/side"))
	}
}
