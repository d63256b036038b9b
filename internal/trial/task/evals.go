package task

import (
	"cmp"
	"fmt"
	"path/filepath"

	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
)

// fromEvals converts the entries of an evals.json, whose real path is file.
func fromEvals(parsed *evals.File, file string) (tasks []Task, problems []string) {
	skillDir, _ := disk.Real(parsed.SkillDir)
	skillName := cmp.Or(parsed.SkillName, filepath.Base(skillDir))
	if !disk.Exists(filepath.Join(skillDir, skill.FileName)) {
		skillDir = ""
	}
	for _, e := range parsed.Evals {
		t := Task{
			ID:       skillName + "-" + string(e.ID),
			Title:    e.Name,
			File:     file,
			Skill:    skillName,
			SkillDir: skillDir,
			Prompt:   e.Prompt,

			Negative:      e.Negative,
			ShouldTrigger: e.ShouldTrigger,
			JudgeActions:  e.AboutActions || e.Negative,
		}
		t.Rubric, t.Reference = rubricOf(e)
		switch {
		case isBlank(e.Prompt):
			problems = append(problems, e.Where+"prompt is blank; write what a user would ask")
		case !e.Graded() && e.ShouldTrigger == nil:
			problems = append(problems,
				e.Where+"assertions is missing, as is expected_output, so there is nothing to grade; add either")
		}
		if e.Workspace != "" {
			t.Fixture, _ = disk.Real(parsed.Locate(e.Workspace))
			if !disk.IsDir(t.Fixture) {
				problems = append(problems, fmt.Sprintf(
					"%sworkspace: %q is not a directory; paths are relative to the skill", e.Where, e.Workspace))
			}
		}
		for _, name := range e.Files {
			input, err := locateInput(parsed, file, name)
			if err != nil {
				problems = append(problems, e.Where+"files: "+err.Error())
				continue
			}
			t.Inputs = append(t.Inputs, input)
		}
		tasks = append(tasks, t)
	}
	return tasks, problems
}

// rubricOf makes a criterion of each assertion, with the expected output as the judge's reference.
// Without assertions, the expected output is the only criterion.
func rubricOf(e evals.Eval) (rubric []judge.Criterion, reference string) {
	for _, assertion := range e.Assertions {
		rubric = append(rubric, judge.Criterion{Criterion: assertion, Weight: 1})
	}
	if len(rubric) == 0 && !isBlank(e.ExpectedOutput) {
		return []judge.Criterion{{Criterion: e.ExpectedOutput, Weight: 1}}, ""
	}
	return rubric, e.ExpectedOutput
}

// locateInput finds one of an entry's files.
func locateInput(parsed *evals.File, evalsFile, name string) (File, error) {
	source, err := disk.Real(parsed.Locate(name))
	if err != nil || isBlank(name) {
		return File{}, fmt.Errorf("%q does not exist; paths are relative to the skill", name)
	}
	if source == evalsFile {
		return File{}, fmt.Errorf("%q is this file, which has the answers; remove it", name)
	}
	// The prompt may use the path as it is written, so that is kept unless it would leave the workspace.
	if !filepath.IsLocal(name) {
		name = filepath.Base(name)
	}
	return File{Source: source, Name: filepath.Clean(name)}, nil
}
