package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
)

// maxTimeoutMS keeps a timeout from overflowing a time.Duration.
const maxTimeoutMS = 1e12

// entry is a task as people write it: in the short form {skill, task, expect}, as a task.json, or as a mixture.
type entry struct {
	ID          evals.Label `json:"id,omitempty"`
	Title       string      `json:"title,omitempty"`
	Skill       string      `json:"skill,omitempty"`
	Agent       string      `json:"agent,omitempty"`
	Task        string      `json:"task,omitempty"`
	Prompt      string      `json:"prompt,omitempty"`
	FixtureDir  string      `json:"fixtureDir,omitempty"`
	TimeoutMS   float64     `json:"timeoutMs,omitempty"`
	Expect      []string    `json:"expect,omitempty"`
	Checks      []Check     `json:"checks,omitempty"`
	JudgeRubric struct {
		Criteria criteria `json:"criteria"`
		Weight   *float64 `json:"weight,omitempty"`
	} `json:"judgeRubric,omitzero"`
}

// parseSingle reads the text of a file with one entry. Without an ID, the task is named after the file,
// or after the directory of a task.json.
func parseSingle(text, file string) (tasks []Task, problems, warnings []string) {
	var e entry
	problems, warnings = contract.Decode(text, &e)
	if len(problems) > 0 {
		return nil, problems, warnings
	}
	t, problems := e.toTask(file)
	if t.ID == "" {
		name := filepath.Base(strings.TrimSuffix(file, "/"+taskFile))
		t.ID = strings.TrimSuffix(name, ".json")
	}
	return []Task{t}, problems, warnings
}

// parseList reads the text of a file with a list of entries. Tasks without an ID are numbered for each skill.
func parseList(text, file string) (tasks []Task, problems, warnings []string) {
	var entries []entry
	problems, warnings = contract.Decode(text, &entries)
	if len(problems) > 0 {
		return nil, problems, warnings
	}
	countBySkill := map[string]int{}
	for i, e := range entries {
		t, entryProblems := e.toTask(file)
		countBySkill[t.Skill]++
		if t.ID == "" {
			t.ID = fmt.Sprintf("%s-%d", cmp.Or(t.Skill, "task"), countBySkill[t.Skill])
		}
		tasks = append(tasks, t)
		problems = append(problems, withPrefix(fmt.Sprintf("[%d].", i), entryProblems)...)
	}
	return tasks, problems, warnings
}

// toTask converts an entry of a file. Each problem starts with the name of its field.
func (e entry) toTask(file string) (t Task, problems []string) {
	t = Task{
		ID:      string(e.ID),
		Title:   e.Title,
		File:    file,
		Skill:   e.Skill,
		Agent:   e.Agent,
		Prompt:  cmp.Or(e.Prompt, e.Task),
		Timeout: time.Duration(min(e.TimeoutMS, maxTimeoutMS) * float64(time.Millisecond)),
		Expect:  e.Expect,
		Checks:  e.Checks,
		Rubric:  e.JudgeRubric.Criteria,

		JudgeWeight: e.JudgeRubric.Weight,
	}
	isShortForm := e.Task != "" || e.Expect != nil
	switch {
	case isBlank(t.Prompt) && isShortForm:
		problems = append(problems, "task is missing or blank; write what the agent is to do")
	case isBlank(t.Prompt):
		problems = append(problems, "prompt is missing or blank; write what the agent is to do")
	case e.Task != "" && e.Prompt != "":
		problems = append(problems, "task and prompt are two names for one thing; keep one")
	case isShortForm && !t.CanFail():
		problems = append(problems,
			"expect is missing or empty, so any answer would pass; list the strings that it must hold")
	}
	if i := slices.IndexFunc(t.Expect, isBlank); i >= 0 {
		problems = append(problems, fmt.Sprintf("expect[%d] is blank, and so is in any answer; remove it", i))
	}
	if e.TimeoutMS < 0 {
		problems = append(problems, "timeoutMs must not be below 0")
	}
	if weight := t.JudgeWeight; weight != nil && (*weight < 0 || *weight > 1) {
		problems = append(problems, fmt.Sprintf("judgeRubric.weight is %v, and must be from 0 to 1", *weight))
	}
	if e.FixtureDir != "" {
		fixture, err := resolveFixture(file, e.FixtureDir)
		if err != nil {
			problems = append(problems, "fixtureDir: "+err.Error())
		}
		t.Fixture = fixture
	}
	for i := range t.Checks {
		if err := t.Checks[i].normalize(); err != nil {
			problems = append(problems, fmt.Sprintf("checks[%d].%v", i, err))
		}
	}
	return t, problems
}

// resolveFixture returns the real path of the fixtureDir that a task file gives.
func resolveFixture(file, fixtureDir string) (string, error) {
	path := disk.ExpandHome(fixtureDir)
	if !filepath.IsAbs(path) {
		// filepath.Join would clean "link/.." away before the link is resolved.
		path = filepath.Dir(file) + "/" + path
	}
	dir, err := disk.Real(path)
	if err != nil || !disk.IsDir(dir) {
		return "", fmt.Errorf("%s is not a directory; the path is relative to this file", filepath.Clean(path))
	}
	return dir, nil
}

// criteria is written as a sentence, or as a list of sentences or of {criterion, weight}.
type criteria []judge.Criterion

// UnmarshalJSON implements json.Unmarshaler.
func (c *criteria) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] == '[' {
		items = nil // or decoding would write over data
		if err := json.Unmarshal(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		criterion, ok := parseCriterion(item)
		if !ok {
			return errors.New(`must be a sentence, or a list of sentences or of {"criterion", "weight"} ` +
				"with weights above 0")
		}
		*c = append(*c, criterion)
	}
	return nil
}

// parseCriterion reads a sentence or a {criterion, weight}, and reports whether it is valid.
func parseCriterion(item json.RawMessage) (judge.Criterion, bool) {
	var sentence string
	if json.Unmarshal(item, &sentence) == nil {
		return judge.Criterion{Criterion: sentence, Weight: 1}, !isBlank(sentence)
	}
	object := struct {
		Criterion string  `json:"criterion"`
		Weight    float64 `json:"weight,omitempty"`
	}{Weight: 1}
	problems, _ := contract.Decode(string(item), &object)
	return judge.Criterion(object), len(problems) == 0 && !isBlank(object.Criterion) && object.Weight > 0
}
