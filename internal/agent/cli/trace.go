package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// maxOutput is how many characters of a command's output are kept.
const maxOutput = 8000

// trace is what a CLI's events have shown so far.
type trace struct {
	agent.Reply
	// callIDs has the CLI's ID for each of Tools.
	callIDs []string
	// finished is set by the event that ends a run. Exit 0 alone does not show that there was one.
	finished   bool
	overBudget bool
	problem    *problem
}

// problem is an error that a CLI reported.
type problem struct {
	// status is the model service's HTTP status, if known.
	status  int
	message string
}

// toolInput has the arguments of interest, under each CLI's names for them.
type toolInput struct {
	Command  string `json:"command"`
	Path     string `json:"path"`
	FilePath string `json:"file_path"`
	File     string `json:"filePath"`
	DirPath  string `json:"dir_path"`
	Skill    string `json:"skill"`
	Name     string `json:"name"`
}

// skill returns the argument of a tool that loads a skill.
func (in toolInput) skill() string { return cmp.Or(in.Skill, in.Name) }

var skillFile = lazy.Regexp(`\.\w+/skills/([^/\s'"]+)/SKILL\.md`)

// addCall notes a tool call. Reading a skill's SKILL.md counts as loading it, since not every CLI has a tool for that.
func (t *trace) addCall(id, tool string, in toolInput) {
	call := agent.ToolCall{Name: tool, Command: in.Command, Path: cmp.Or(in.FilePath, in.File, in.Path, in.DirPath)}
	t.Tools = append(t.Tools, call)
	t.callIDs = append(t.callIDs, id)
	for _, match := range skillFile().FindAllStringSubmatch(call.Command+" "+call.Path, -1) {
		t.addSkill(match[1])
	}
}

// addSkill notes that the model loaded a skill.
func (t *trace) addSkill(name string) {
	if name != "" && !slices.Contains(t.Skills, name) {
		t.Skills = append(t.Skills, name)
	}
}

// setResult notes what came of the latest call with an ID, if that ran a command.
func (t *trace) setResult(id, output string, exitCode *int) {
	for i, callID := range slices.Backward(t.callIDs) {
		if callID != id {
			continue
		}
		if call := &t.Tools[i]; call.Command != "" {
			call.Output = excerpt.Ends(output, maxOutput)
			call.ExitCode = exitCode
		}
		return
	}
}

// decodeLoosely is json.Unmarshal, but a field of an unexpected type is left out as an
// unknown one is, since the CLIs change their events and settings freely.
func decodeLoosely(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}
