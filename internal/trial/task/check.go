package task

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
)

// Kinds of check.
const (
	kindCommand      = "command"
	kindTestSuite    = "testSuite"
	kindFileExists   = "fileExists"
	kindFileContains = "fileContains"
)

var checkKinds = []string{kindCommand, kindTestSuite, kindFileExists, kindFileContains}

// taskDirVariable tells the command of a check where the directory of its task's file is.
const taskDirVariable = "SKILL_VERIFY_TASK_DIR"

var leavesTaskDir = lazy.Regexp(taskDirVariable + `\}?"?/\.\.(?:/|$)`)

// Check is something that must be true of the workspace after the agent has worked in it.
type Check struct {
	Kind           string `json:"kind"`
	Cmd            string `json:"cmd,omitempty"`
	ExpectExitZero *bool  `json:"expectExitZero,omitempty"`
	Path           string `json:"path,omitempty"`
	Substring      string `json:"substring,omitempty"`
}

// Name describes the check for a report.
func (c Check) Name() string {
	switch {
	case c.Kind == kindFileExists:
		return c.Path + " exists"
	case c.Kind == kindFileContains:
		return fmt.Sprintf("%s contains %q", c.Path, c.Substring)
	case c.wantsExitZero():
		return "`" + c.Cmd + "` succeeds"
	default:
		return "`" + c.Cmd + "` fails"
	}
}

func (c Check) wantsExitZero() bool { return c.ExpectExitZero == nil || *c.ExpectExitZero }

// acceptsExit reports whether the check passes when its command ends with a status.
func (c Check) acceptsExit(code int) bool {
	// A program that could not start proves nothing, even to a check that expects a failure.
	if code == proc.ExitNotFound || code == proc.ExitCannotRun {
		return false
	}
	return (code == 0) == c.wantsExitZero()
}

// normalize gives the kind its usual spelling, and validates the check. An error starts with the name of its field.
func (c *Check) normalize() error {
	given := strings.ReplaceAll(c.Kind, "_", "")
	i := slices.IndexFunc(checkKinds, func(kind string) bool { return strings.EqualFold(kind, given) })
	if i < 0 {
		return fmt.Errorf("kind is %q, and must be one of %s", c.Kind, strings.Join(checkKinds, ", "))
	}
	c.Kind = checkKinds[i]
	if c.Kind == kindCommand || c.Kind == kindTestSuite {
		return c.validateCommand()
	}
	return c.validateFile()
}

func (c Check) validateCommand() error {
	if isBlank(c.Cmd) {
		return errors.New("cmd is missing or blank; write the shell line to run")
	}
	if leavesTaskDir().MatchString(c.Cmd) {
		return errors.New("cmd leads out of $" + taskDirVariable + ", and a check can read nothing around that; " +
			"put the file, or a link to it, beside the task")
	}
	return nil
}

func (c Check) validateFile() error {
	if !filepath.IsLocal(c.Path) {
		return fmt.Errorf("path is %q, and must name a file inside the workspace", c.Path)
	}
	if c.Kind == kindFileContains && c.Substring == "" {
		return errors.New("substring is missing or empty; write the text to look for")
	}
	return nil
}
