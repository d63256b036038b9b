package check

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/task"
)

const defaultTasks = "tests/skill-tasks.json"

// defaultSkillsDirs are searched in this order when there is no --skills-dir.
var defaultSkillsDirs = []string{"skills", ".agents/skills", ".claude/skills", "."}

// load reads the tasks and the queries, and finds the skill of each.
func (s *state) load(ctx context.Context) (err error) {
	o := s.Options
	var fixture string
	if o.Fixture != "" {
		fixture, err = disk.Real(disk.ExpandHome(o.Fixture))
		if info, statErr := os.Stat(fixture); err != nil || statErr != nil || !info.IsDir() {
			return contract.Errorf(contract.CodeInput, "--fixture %s is not a directory; name the one that each task starts with", o.Fixture)
		}
	}
	skills := findSkills(o.SkillsDir)
	s.SkillDirs = slices.Compact(slices.Sorted(maps.Values(skills.dirs)))
	if o.Triggers != "" {
		if err := s.loadQueries(ctx); err != nil {
			return err
		}
		s.Triggers.ID, s.Triggers.Fixture = "triggers", fixture
		if err := skills.assign(&s.Triggers, o.Skills); err != nil || o.Tasks == "" {
			return err
		}
	}
	if o.Tasks == "" && !disk.Exists(defaultTasks) && disk.Exists("evals/evals.json") {
		o.Tasks = "evals/evals.json"
	}
	tasks, err := task.Load(ctx, cmp.Or(o.Tasks, defaultTasks))
	if err != nil {
		return err
	}
	s.Answers = task.Answers(tasks)
	for _, t := range tasks {
		if len(o.Skills) > 0 && t.Skill != "" && !slices.Contains(o.Skills, t.Skill) {
			continue
		}
		if len(t.Expect)+len(t.Checks)+len(t.Rubric) == 0 {
			return contract.Errorf(contract.CodeInput, "%s: task %s has no expect, checks or judgeRubric, so it could not fail; add one", t.File, t.ID)
		}
		if err := skills.assign(&t, o.Skills); err != nil {
			return err
		}
		t.Fixture = cmp.Or(t.Fixture, fixture)
		s.Tasks = append(s.Tasks, t)
	}
	for _, name := range o.Skills {
		if !slices.ContainsFunc(s.Tasks, func(t task.Task) bool { return t.Skill == name }) {
			return contract.Errorf(contract.CodeInput, "no task in %s is for the skill %q; check the name given to --skill", cmp.Or(o.Tasks, defaultTasks), name)
		}
	}
	return nil
}

// skillSet is the skills that a task can name.
type skillSet struct {
	places []string
	// dirs are their directories, by the name of the folder and by that in the frontmatter.
	dirs  map[string]string
	names []string
	given bool
}

func findSkills(skillsDir string) skillSet {
	s := skillSet{places: defaultSkillsDirs, dirs: map[string]string{}, given: skillsDir != ""}
	if s.given {
		s.places = []string{disk.ExpandHome(skillsDir)}
	}
	for _, place := range s.places {
		candidates := []string{place}
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(place, entry.Name()))
		}
		for _, candidate := range candidates {
			dir, err := disk.Real(candidate)
			if err != nil || !disk.Exists(filepath.Join(dir, skill.FileName)) {
				continue
			}
			folder := filepath.Base(candidate)
			if candidate == place {
				folder = filepath.Base(dir)
			}
			if s.dirs[folder] == "" {
				s.dirs[folder], s.names = dir, append(s.names, folder)
			}
			if name := skill.NameOf(dir); s.dirs[name] == "" {
				s.dirs[name] = dir
			}
		}
	}
	return s
}

// assign gives a task its skill: the one that it names or lies in, the one of --skill, or the only one there is.
func (s skillSet) assign(t *task.Task, chosen []string) error {
	switch {
	case t.Skill != "":
	case len(chosen) == 1:
		t.Skill = chosen[0]
	case len(chosen) == 0 && len(s.names) == 1:
		t.Skill = s.names[0]
	default:
		return contract.Errorf(contract.CodeInput, "%s does not say which skill it is for; give --skill NAME once (%s)", t.File, s.offer())
	}
	if dir := s.dirs[t.Skill]; dir != "" && (s.given || t.SkillDir == "") {
		t.SkillDir = dir
	}
	if t.SkillDir == "" {
		return contract.Errorf(contract.CodeInput, "%s: there is no skill %q (%s); correct the name, or give --skills-dir", t.File, t.Skill, s.offer())
	}
	return nil
}

func (s skillSet) offer() string {
	return "found in " + strings.Join(s.places, ", ") + ": " + cmp.Or(strings.Join(s.names[:min(len(s.names), 20)], ", "), "none")
}
