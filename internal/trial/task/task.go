// Package task loads tasks whose answers are known, runs one trial of a task, and scores it.
// The packages check and gate are flows on top of it.
package task

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
)

const (
	// answerFile is where an agent writes the answer to a task that expects strings.
	answerFile = "answer.txt"
	// taskFile is the name of the file of a task that has a directory to itself.
	taskFile = "task.json"
)

// Task is a task in the form that every file format is read into. Its paths are absolute.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// File defines the task, and so holds its answers.
	File string `json:"file"`
	// Skill names the skill that the task is for, if any. Load sets SkillDir only if File lies in that skill.
	Skill    string `json:"skill,omitempty"`
	SkillDir string `json:"skill_dir,omitempty"`
	// Agent is the agent that the task was written for.
	Agent  string `json:"agent,omitempty"`
	Prompt string `json:"prompt"`
	// Fixture is the directory that a workspace starts as a copy of, and Inputs are added to that.
	Fixture string `json:"fixture,omitempty"`
	Inputs  []File `json:"inputs,omitempty"`
	// Staged is the folder of the Stage with a copy of both. Tasks that start with the same files share one.
	Staged  string        `json:"staged,omitempty"`
	Timeout time.Duration `json:"timeout_ns,omitempty"`

	// Expect has the strings that the answer must contain.
	Expect []string          `json:"expect,omitempty"`
	Checks []Check           `json:"checks,omitempty"`
	Rubric []judge.Criterion `json:"rubric,omitempty"`
	// JudgeWeight, if set, is the weight from 0 to 1 that the task gives the judge's score.
	JudgeWeight *float64 `json:"judge_weight,omitempty"`
	// Reference describes a good result, for the judge.
	Reference string `json:"reference,omitempty"`
	// JudgeActions shows the judge what the agent did, which the rubric speaks of.
	JudgeActions bool `json:"judge_actions,omitempty"`

	// Negative is set if the prompt is not one for the skill. The agent then has it, and is not told to use it.
	Negative bool `json:"negative,omitempty"`
	// ShouldTrigger, if set, says whether the agent is to load the skill of its own accord.
	ShouldTrigger *bool `json:"should_trigger,omitempty"`
}

// File is a file or directory that a task starts with.
type File struct {
	Source string `json:"source"`
	// Name is its path in the workspace.
	Name string `json:"name"`
}

// CanFail reports whether the task has anything to score a trial by.
func (t Task) CanFail() bool { return len(t.Expect)+len(t.Checks)+len(t.Rubric) > 0 }

// IsQuery reports whether all that the task says is whether the skill should trigger.
func (t Task) IsQuery() bool { return !t.CanFail() && t.ShouldTrigger != nil }

// fullPrompt returns the task's prompt, followed by where its files are and where the answer goes.
func (t Task) fullPrompt() string {
	lines := []string{strings.TrimSpace(t.Prompt)}
	if len(t.Inputs) > 0 {
		lines = append(lines, "", "My files are in the working directory:")
	}
	for _, input := range t.Inputs {
		lines = append(lines, "- "+input.Name)
	}
	if len(t.Expect) > 0 {
		lines = append(lines, "",
			"Write your answer to "+answerFile+" in the working directory. Read nothing outside that directory.")
	}
	return strings.Join(lines, "\n") + "\n"
}

// privateDir returns the directory that belongs to this task alone, or "" if there is none.
// It may hold tests that the agent must not see.
func (t Task) privateDir() string {
	dir := filepath.Dir(t.File)
	if filepath.Base(t.File) != taskFile || t.Fixture == dir {
		return ""
	}
	return dir
}

// Calls counts the agent calls that it takes to run one trial of each task.
func Calls(tasks []Task) int {
	calls := len(tasks)
	for _, t := range tasks {
		if len(t.Rubric) > 0 {
			calls++ // the judge's
		}
	}
	return calls
}

// Answers returns the files and directories that have the tasks' answers. No workspace may hold them.
func Answers(tasks []Task) []string {
	paths := filesOf(tasks)
	for _, t := range tasks {
		if dir := t.privateDir(); dir != "" {
			paths = append(paths, dir)
		}
	}
	return paths
}

// Hidden returns the directories that an agent must not read:
// otherDirs, those of the tasks' files, and the repositories around them all.
func Hidden(tasks []Task, otherDirs ...string) []string {
	dirs := slices.Clone(otherDirs)
	for _, file := range filesOf(tasks) {
		dirs = append(dirs, filepath.Dir(file))
	}
	return batch.DirsToHide(dirs...)
}

// filesOf returns the files that define the tasks, sorted and without repeats.
func filesOf(tasks []Task) []string {
	var files []string
	for _, t := range tasks {
		files = append(files, t.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// firstN returns at most n items from the start of a list.
func firstN(items []string, n int) []string { return items[:min(len(items), n)] }
