// Package agent is the seam between workflows and whoever does their tasks: the
// caller, a program, or a coding agent's CLI (see package cli). Workflows use a
// Session, which adds retries and limits, and do not know which of them it is.
package agent

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// Agent does tasks, each in a fresh conversation.
type Agent interface {
	// Do makes one attempt. Its Reply has the usage even when there is an error.
	Do(ctx context.Context, task Task) (Reply, error)
	// Identity may have to read the user's login, and adds the keys in it to keys.
	Identity(ctx context.Context, keys *secret.Keyring) (Identity, error)
	Info() Info
}

// Identity tells an agent from another of the same name, whose results must not be reused for it.
type Identity struct {
	Version string `json:"agent_version,omitempty"`
	// Service is a digest of the user's settings that choose a model or its server, if there are any.
	Service string `json:"agent_service,omitempty"`
}

// Identify returns an agent's Identity. It fails if the agent is not installed.
func Identify(ctx context.Context, a Agent, keys *secret.Keyring) (Identity, error) {
	id, err := a.Identity(ctx, keys)
	return id, forUser(err)
}

// Info is what a workflow may have to know about an agent.
type Info struct {
	Name string
	// SkillsDir is where in a workspace it looks for skills.
	SkillsDir string
	// ReportsTools is set if its replies list tool calls and loaded skills, as a CLI's do.
	ReportsTools bool
	// ReportsCost is set if its replies have a cost, without which no cap can be enforced.
	ReportsCost bool
}

// DefaultSkillsDir is where the Agent Skills convention puts a project's skills.
const DefaultSkillsDir = ".agents/skills"

// Task is a contract.Task with what only the runner needs to know.
type Task struct {
	contract.Task
	// Dir holds the task's file and transcript. It is outside the workspace, or hidden in it.
	Dir string
	// WritesOutput is set if the agent writes OutputFile itself, and its reply is only a remark.
	WritesOutput bool
	// ReadOnly takes away the shell, writing and the web, as far as the agent allows.
	ReadOnly bool
	// AsUser gives a CLI the web and subagents, which a user's has and a skill may count on.
	AsUser bool
	// ReadsFiles is set if a read-only agent needs the files in its workspace.
	ReadsFiles bool
	// Skill names a skill that is installed in the workspace, and Invoke forces its use.
	Skill  string
	Invoke bool
	// Judge picks the judge's model.
	Judge bool
	// Path is a directory to put first on a CLI's PATH, and Pass names more variables for it.
	Path string
	Pass []string
	// Secrets are redacted from what is stored, as the keys in Keys are.
	Secrets []secret.Secret
	// Sandbox confines a CLI, whose own home and programs are added to it.
	Sandbox proc.Sandbox
	Ledger  proc.Ledger
	// Timeout, if set, replaces the session's default.
	Timeout time.Duration

	// The session fills in the rest.
	Model  string
	Effort string
	// Budget is in US dollars; 0 is no cap.
	Budget float64
	// Keys takes in the keys that the agent finds in the user's login.
	Keys *secret.Keyring
}

// Redactor returns one for the task's secrets and the keys that are known so far.
func (t Task) Redactor() secret.Redactor { return t.Keys.Redactor(t.Secrets...) }

// File returns the path of the task's JSON file.
func (t Task) File() string { return filepath.Join(t.Dir, "task.json") }

// Transcript returns the file that has a CLI's events, of every attempt.
func (t Task) Transcript() string { return filepath.Join(t.Dir, "transcript.jsonl") }

// Save writes the task's file.
func (t Task) Save() error {
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return err
	}
	return disk.WriteJSON(t.File(), t.Task)
}

// WithSkillInPrompt returns the task for an agent that has no means of its own to find or load a skill.
func (t Task) WithSkillInPrompt() Task {
	switch {
	case t.Invoke:
		file := filepath.Join(DefaultSkillsDir, t.Skill, "SKILL.md")
		t.Prompt = `Use the skill "` + t.Skill + `": first read ` + file + " in the workspace, and follow it.\n\n" +
			t.Prompt
	case t.Skill != "":
		t.Prompt = "The workspace has skills in " + DefaultSkillsDir + "/. " +
			"The description at the top of each SKILL.md says when to use it.\n\n" + t.Prompt
	}
	return t
}

// Reply is what came of a task.
type Reply struct {
	Text  string     `json:"text"`
	Tools []ToolCall `json:"tools,omitempty"`
	// Skills are the ones that the model chose to load. A forced one leaves no trace.
	Skills []string       `json:"skills,omitempty"`
	Usage  contract.Usage `json:"usage"`
}

// ToolCall is a use of one of the agent's tools.
type ToolCall struct {
	Name string `json:"name"`
	// Command is set for the shell, and Path for a tool that works on files.
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	// Output has the two ends of what a command printed, and ExitCode its status, if the CLI tells.
	Output   string `json:"output,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"`
}
