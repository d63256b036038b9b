package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// entry is a task as people write it: {skill, task, expect}, or a task.json, or a mixture of the two.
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
	} `json:"judgeRubric,omitzero"`
}

// criteria is a sentence, or a list of sentences or of {criterion, weight}.
type criteria []judge.Criterion

// UnmarshalJSON implements json.Unmarshaler.
func (c *criteria) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] == '[' {
		items = nil
		_ = json.Unmarshal(data, &items) // it is valid JSON
	}
	for _, item := range items {
		one := struct {
			Criterion string  `json:"criterion"`
			Weight    float64 `json:"weight,omitempty"`
		}{Weight: 1}
		var problems []string
		if json.Unmarshal(item, &one.Criterion) != nil {
			problems, _ = contract.Decode(string(item), &one)
		}
		if len(problems) > 0 || strings.TrimSpace(one.Criterion) == "" || one.Weight <= 0 {
			return errors.New(`must be a sentence, or a list of sentences or of {"criterion", "weight"} with weights above 0`)
		}
		*c = append(*c, judge.Criterion(one))
	}
	return nil
}

// task returns the entry of a file as a Task, and its faults, each starting with its field.
func (e entry) task(file string) (Task, []string) {
	t := Task{
		ID: string(e.ID), Title: e.Title, File: file, Skill: e.Skill, Agent: e.Agent, Prompt: cmp.Or(e.Prompt, e.Task),
		Timeout: time.Duration(min(e.TimeoutMS, 1e12) * float64(time.Millisecond)), Expect: e.Expect, Checks: e.Checks, Rubric: e.JudgeRubric.Criteria,
	}
	var faults []string
	switch short := e.Task != "" || e.Expect != nil; {
	case strings.TrimSpace(t.Prompt) == "" && short:
		faults = append(faults, "task is missing or blank; write what the agent is to do")
	case strings.TrimSpace(t.Prompt) == "":
		faults = append(faults, "prompt is missing or blank; write what the agent is to do")
	case e.Task != "" && e.Prompt != "":
		faults = append(faults, "task and prompt are two names for one thing; keep one")
	case short && len(t.Expect)+len(t.Checks)+len(t.Rubric) == 0:
		faults = append(faults, "expect is missing or empty, so any answer would pass; list the strings that it must hold")
	}
	if i := slices.IndexFunc(t.Expect, func(s string) bool { return strings.TrimSpace(s) == "" }); i >= 0 {
		faults = append(faults, fmt.Sprintf("expect[%d] is blank, and so is in any answer; remove it", i))
	}
	if e.TimeoutMS < 0 {
		faults = append(faults, "timeoutMs must not be below 0")
	}
	if e.FixtureDir != "" {
		given := disk.ExpandHome(e.FixtureDir)
		if !filepath.IsAbs(given) {
			given = filepath.Dir(file) + "/" + given
		}
		if t.Fixture, _ = disk.Real(given); !isDir(t.Fixture) {
			faults = append(faults, fmt.Sprintf("fixtureDir: %s is not a directory; the path is relative to this file", filepath.Clean(given)))
		}
	}
	for i := range t.Checks {
		if fault := t.Checks[i].tidy(); fault != "" {
			faults = append(faults, fmt.Sprintf("checks[%d].%s", i, fault))
		}
	}
	return t, faults
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var leavesTaskDir = lazy.Regexp(taskDirVariable + `\}?"?/\.\.(?:/|$)`)

// tidy spells the kind as this package does, and returns the check's fault, if any.
func (c *Check) tidy() string {
	kinds := []string{KindCommand, KindTestSuite, KindFileExists, KindFileContains}
	at := slices.IndexFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, strings.ReplaceAll(c.Kind, "_", "")) })
	if at < 0 {
		return fmt.Sprintf("kind is %q, and must be one of %s", c.Kind, strings.Join(kinds, ", "))
	}
	c.Kind = kinds[at]
	switch runs := c.Kind == KindCommand || c.Kind == KindTestSuite; {
	case runs && strings.TrimSpace(c.Cmd) == "":
		return "cmd is missing or blank; write the shell line to run"
	case runs && leavesTaskDir().MatchString(c.Cmd):
		return "cmd leads out of $" + taskDirVariable + ", and a check can read nothing around that; put the file, or a link to it, beside the task"
	case runs:
	case !filepath.IsLocal(c.Path):
		return fmt.Sprintf("path is %q, and must name a file inside the workspace", c.Path)
	case c.Kind == KindFileContains && c.Substring == "":
		return "substring is missing or empty; write the text to look for"
	}
	return ""
}

func fromEvals(parsed *evals.File, file string) (tasks []Task, faults []string) {
	dir, _ := disk.Real(parsed.SkillDir)
	name := cmp.Or(parsed.SkillName, filepath.Base(dir))
	if !disk.Exists(filepath.Join(dir, "SKILL.md")) {
		dir = ""
	}
	for i, e := range parsed.Evals {
		t := Task{ID: name + "-" + string(e.ID), Title: e.Name, File: file, Skill: name, SkillDir: dir, Prompt: e.Prompt, Reference: e.ExpectedOutput}
		for _, assertion := range slices.Concat(e.Assertions, e.Expectations) {
			if strings.TrimSpace(string(assertion)) != "" {
				t.Rubric = append(t.Rubric, judge.Criterion{Criterion: string(assertion), Weight: 1})
			}
		}
		switch {
		case strings.TrimSpace(e.Prompt) == "":
			faults = append(faults, fmt.Sprintf("evals[%d].prompt is blank; write what a user would ask", i))
		case len(t.Rubric) > 0:
		case strings.TrimSpace(e.ExpectedOutput) != "":
			t.Rubric, t.Reference = []judge.Criterion{{Criterion: e.ExpectedOutput, Weight: 1}}, ""
		default:
			faults = append(faults, fmt.Sprintf("evals[%d].assertions is missing, as is expected_output, so there is nothing to grade; add either", i))
		}
		for _, given := range e.Files {
			source, err := disk.Real(parsed.Locate(given))
			if err != nil || strings.TrimSpace(given) == "" {
				faults = append(faults, fmt.Sprintf("evals[%d].files: %q does not exist; paths are relative to the skill", i, given))
			} else if source == file {
				faults = append(faults, fmt.Sprintf("evals[%d].files: %q is this file, which has the answers; remove it", i, given))
			}
			// A prompt may call the file by the path that is written here.
			if !filepath.IsLocal(given) {
				given = filepath.Base(given)
			}
			t.Inputs = append(t.Inputs, File{Source: source, Name: filepath.Clean(given)})
		}
		tasks = append(tasks, t)
	}
	return tasks, faults
}
