package task

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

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
	for i, e := range parsed.Evals {
		t := Task{
			ID:       skillName + "-" + string(e.ID),
			Title:    e.Name,
			File:     file,
			Skill:    skillName,
			SkillDir: skillDir,
			Prompt:   e.Prompt,
		}
		t.Rubric, t.Reference = rubricOf(e)
		field := fmt.Sprintf("evals[%d].", i)
		switch {
		case isBlank(e.Prompt):
			problems = append(problems, field+"prompt is blank; write what a user would ask")
		case len(t.Rubric) == 0:
			problems = append(problems,
				field+"assertions is missing, as is expected_output, so there is nothing to grade; add either")
		}
		for _, name := range e.Files {
			input, err := locateInput(parsed, file, name)
			if err != nil {
				problems = append(problems, field+"files: "+err.Error())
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
	for _, assertion := range slices.Concat(e.Assertions, e.Expectations) {
		if !isBlank(string(assertion)) {
			rubric = append(rubric, judge.Criterion{Criterion: string(assertion), Weight: 1})
		}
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
