package check

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"skill-publish-verify/internal/sys/disk"
)

// enterProject changes to a new directory with two skills and three tasks, of which the last names no skill.
func enterProject(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"skills/a/SKILL.md":         {Data: []byte("---\nname: alias\n---\n")},
		".claude/skills/a/SKILL.md": {},
		".claude/skills/b/SKILL.md": {},
		"queries.json":              {Data: []byte(`[{"query": "q", "should_trigger": true}]`)},
		"blank.json":                {Data: []byte(`[{"query": " ", "should_trigger": true}]`)},
		"unscored.json":             {Data: []byte(`{"skill": "a", "prompt": "p"}`)},
		defaultTasks: {Data: []byte(`[
			{"skill": "alias", "task": "t", "expect": ["e"]},
			{"skill": "b", "task": "t", "expect": ["e"]},
			{"task": "t", "expect": ["e"]}]`)},
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestLoadGivesEachTaskItsSkill(t *testing.T) {
	enterProject(t)
	top, err := disk.Real(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		options Options
		want    []string
	}{
		{Options{Skills: []string{"alias"}}, []string{"alias-1 skills/a", "task-1 skills/a"}},
		{Options{Skills: []string{"a"}}, []string{"task-1 skills/a"}},
		{Options{Skills: []string{"a"}, SkillsDir: ".claude/skills"}, []string{"task-1 .claude/skills/a"}},
		{Options{Triggers: "queries.json", SkillsDir: "skills/a"}, []string{"triggers skills/a"}},
	} {
		s := state{Options: c.options}
		if err := s.load(t.Context()); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, loaded := range s.tasksAndTriggers() {
			got = append(got, loaded.ID+" "+strings.TrimPrefix(loaded.SkillDir, top+"/"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	enterProject(t)
	for want, options := range map[string]Options{
		"does not say which skill it is for":            {},
		`there is no skill "b" (found in skills: a)`:    {SkillsDir: "skills"},
		"--fixture queries.json is not a directory":     {Fixture: "queries.json"},
		"so it could not fail":                          {Tasks: "unscored.json"},
		`no task in unscored.json is for the skill "b"`: {Tasks: "unscored.json", Skills: []string{"b"}},
		"blank.json: [0].query is blank":                {Triggers: "blank.json"},
	} {
		s := state{Options: options}
		if err := s.load(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
