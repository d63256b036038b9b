package task

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

const (
	maxFileBytes = 8 << 20
	example      = `[{"skill": "name", "task": "what to do", "expect": ["a string in the answer"]}]`
)

// Load reads the tasks of a file, or of the task files below a directory. Its error lists every problem at once.
func Load(ctx context.Context, path string) ([]Task, error) {
	files, err := find(ctx, disk.ExpandHome(path))
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "cannot read the tasks: %w; give --tasks a file like %s, an evals.json, or a directory with a task.json for each task", err, example)
	}
	var tasks []Task
	var problems []string
	seen := map[string]string{}
	for _, file := range files {
		loaded, faults := loadFile(ctx, file)
		for _, t := range loaded {
			if first, taken := seen[t.ID]; taken {
				faults = append(faults, fmt.Sprintf("id %q is taken by a task in %s", t.ID, first))
			}
			seen[t.ID] = file
		}
		for _, fault := range faults {
			problems = append(problems, file+": "+strings.TrimPrefix(fault, file+": "))
		}
		tasks = append(tasks, loaded...)
	}
	switch {
	case len(problems) > 0:
		return nil, contract.Errorf(contract.CodeInput, "correct these tasks:\n- %s", strings.Join(problems[:min(len(problems), 50)], "\n- "))
	case len(tasks) == 0:
		return nil, contract.Errorf(contract.CodeInput, "%s has no tasks; it should be a file like %s, an evals.json, or a directory with a task.json for each task", path, example)
	}
	return tasks, nil
}

// find returns path, or the files with a known name below it, or failing those its own JSON files.
func find(ctx context.Context, path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var plain []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, name)
		switch {
		case err != nil:
			return err
		case generated.IsTooling(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case disk.Exists(filepath.Join(full, "task.json")): // also through a link
			if files = append(files, filepath.Join(full, "task.json")); entry.IsDir() {
				return fs.SkipDir // the rest is its fixture
			}
		case slices.Contains([]string{"evals.json", "skill-tasks.json"}, entry.Name()):
			files = append(files, full)
		case name == entry.Name() && filepath.Ext(name) == ".json":
			plain = append(plain, full)
		}
		return nil
	})
	if len(files) == 0 {
		files = plain
	} else if len(plain) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("%s is not read as a task, since others are in files named task.json, skill-tasks.json or evals.json", strings.Join(plain, ", "))
	}
	return files, err
}

func loadFile(ctx context.Context, path string) (tasks []Task, problems []string) {
	text, err := contract.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, []string{err.Error()}
	}
	file, err := disk.Real(path)
	if err != nil {
		return nil, []string{err.Error()}
	}
	if evals.Recognize(text) {
		parsed, err := evals.Parse(ctx, path, text)
		if err != nil {
			return nil, []string{err.Error()}
		}
		return fromEvals(parsed, file)
	}
	var entries []entry
	var warnings []string
	isList := strings.HasPrefix(strings.TrimSpace(text), "[")
	if isList {
		problems, warnings = contract.Decode(text, &entries)
	} else {
		entries = make([]entry, 1)
		problems, warnings = contract.Decode(text, &entries[0])
	}
	for _, warning := range warnings[:min(len(warnings), 5)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	ofSkill := map[string]int{}
	for i, e := range entries {
		t, faults := e.task(file)
		if ofSkill[t.Skill]++; t.ID == "" && isList {
			t.ID = fmt.Sprintf("%s-%d", cmp.Or(t.Skill, "task"), ofSkill[t.Skill])
		} else if t.ID == "" {
			t.ID = strings.TrimSuffix(filepath.Base(strings.TrimSuffix(file, "/task.json")), ".json")
		}
		for _, fault := range faults {
			if isList {
				fault = fmt.Sprintf("[%d].%s", i, fault)
			}
			problems = append(problems, fault)
		}
		tasks = append(tasks, t)
	}
	return tasks, problems
}
