// Package task loads tasks whose answers are known, runs one trial of one, and
// scores it. check and gate are flows on top of it.
package task

import (
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/internal/agent/judge"
)

// AnswerFile is where an agent writes the answer to a task that expects strings.
const AnswerFile = "answer.txt"

// Kinds of check.
const (
	KindCommand      = "command"
	KindTestSuite    = "testSuite"
	KindFileExists   = "fileExists"
	KindFileContains = "fileContains"
)

// Task is one, from any of the formats. Its paths are absolute.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// File defines it, and so holds its answers.
	File string `json:"file"`
	// Skill names the skill that it is for, if it says; SkillDir is set if its file lies in that skill.
	Skill    string `json:"skill,omitempty"`
	SkillDir string `json:"skill_dir,omitempty"`
	// Agent is the one that it was written for.
	Agent   string `json:"agent,omitempty"`
	Prompt  string `json:"prompt"`
	Fixture string `json:"fixture,omitempty"`
	Inputs  []File `json:"inputs,omitempty"`
	// Staged names the job's copy of those, which tasks that begin alike share.
	Staged  string        `json:"staged,omitempty"`
	Timeout time.Duration `json:"timeout_ns,omitempty"`

	Expect []string          `json:"expect,omitempty"`
	Checks []Check           `json:"checks,omitempty"`
	Rubric []judge.Criterion `json:"rubric,omitempty"`
	// Reference describes a good result, for the judge.
	Reference string `json:"reference,omitempty"`
}

// Check is something that must be true of the workspace afterwards.
type Check struct {
	Kind           string `json:"kind"`
	Cmd            string `json:"cmd,omitempty"`
	ExpectExitZero *bool  `json:"expectExitZero,omitempty"`
	Path           string `json:"path,omitempty"`
	Substring      string `json:"substring,omitempty"`
}

// Files returns the files that define tasks.
func Files(tasks []Task) []string {
	var files []string
	for _, t := range tasks {
		files = append(files, t.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// ownDir returns the directory that is the task's alone, and so may hold tests that an agent must not see, or "".
func (t Task) ownDir() string {
	if filepath.Base(t.File) == "task.json" && t.Fixture != filepath.Dir(t.File) {
		return filepath.Dir(t.File)
	}
	return ""
}

// Answers returns the files and directories that no workspace may hold.
func Answers(tasks []Task) []string {
	paths := Files(tasks)
	for _, t := range tasks {
		if dir := t.ownDir(); dir != "" {
			paths = append(paths, dir)
		}
	}
	return paths
}

// File is a file or directory that a task starts with.
type File struct {
	Source string `json:"source"`
	// Name is its path in the workspace.
	Name string `json:"name"`
}
