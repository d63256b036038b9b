// Package agent gets tasks done, by whoever the user chose: the caller, a
// program, or a coding agent's CLI. Workflows use a Session, which adds retries
// and limits, and do not know which of them it is.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// Agent does tasks, each in a fresh conversation.
type Agent interface {
	// Do makes one attempt. Its Reply has the usage even when there is an error.
	Do(ctx context.Context, task Task) (Reply, error)
	Identity(ctx context.Context) (Identity, error)
	Traits() Traits
}

// Identity tells an agent from another of the same name, whose results would not be its own.
type Identity struct {
	Version string `json:"agent_version,omitempty"`
	// Service is a digest of the user's settings that choose a model or its server, if there are any.
	Service string `json:"agent_service,omitempty"`
}

// Traits are what a workflow may have to know of an agent.
type Traits struct {
	Name string
	// SkillsDir is where in a workspace it looks for skills.
	SkillsDir string
	// Traced is set if its replies list tool calls and activated skills.
	Traced bool
	// Priced is set if it reports its cost, without which no cap can be enforced.
	Priced bool
}

// defaultSkillsDir is where the Agent Skills convention puts a project's skills.
const defaultSkillsDir = ".agents/skills"

// Task is a contract.Task with what only the runner needs to know.
type Task struct {
	contract.Task
	// Dir holds the task's file and transcript. It is outside the workspace, or hidden in it.
	Dir string
	// Delivers is set if the agent writes OutputFile itself, and its reply is only a remark.
	Delivers bool
	// ReadOnly takes away the shell, writing and the web, as far as the agent allows.
	ReadOnly bool
	// Reads is set if a read-only agent needs the files in its workspace.
	Reads bool
	// Skill names a skill that is installed in the workspace, and Invoke forces its use.
	Skill  string
	Invoke bool
	// Judge picks the judge's model.
	Judge bool
	// Path is a directory to put first on a CLI's PATH, and Pass names more variables for it.
	Path string
	Pass []string
	// Secrets, if set, returns what removes those variables' values, and the user's keys, from what is stored.
	Secrets func() secret.Redactor
	// Sandbox confines a CLI, whose own home and programs are added to it.
	Sandbox proc.Sandbox
	Ledger  proc.Ledger

	// Timeout, if set, stands in for the session's default. The session fills in the rest.
	Timeout time.Duration
	model   string
	effort  string
	budget  float64
}

func (t Task) redactor() secret.Redactor {
	if t.Secrets != nil {
		return t.Secrets()
	}
	return secret.NewRedactor()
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

	id string
}

// ErrWaiting means that the task is with the caller, who has not replied yet.
var ErrWaiting = errors.New("waiting for an agent")

// trouble says how an attempt failed, and so what to do next.
type trouble int

const (
	failed   trouble = iota // this task only; another may go well
	timedOut                // worth a fresh attempt
	busy                    // a rate limit or an outage: worth waiting out
	refused                 // no task will go well until the user acts
)

// failure is an error of the agent's. It says nothing about the skill.
type failure struct {
	trouble trouble
	message string
}

func fail(t trouble, format string, args ...any) error {
	return &failure{t, fmt.Sprintf(format, args...)}
}

func (f *failure) Error() string { return f.message }

// Halt returns the agent's failure in err if every further task would meet it
// as well, as with a refused key, a lasting rate limit or a spent budget.
func Halt(err error) error {
	if f, ok := errors.AsType[*failure](err); ok && (f.trouble == refused || f.trouble == busy) {
		return word(f)
	}
	return nil
}

func presets() []*preset {
	return []*preset{claude(), codex(), copilot(), gemini(), opencode(), cursor()}
}

// Names returns those of the CLIs that can be driven.
func Names() (names []string) {
	for _, p := range presets() {
		names = append(names, p.name)
	}
	return names
}

// New returns the agent that options name.
func New(options contract.AgentOptions) (Agent, error) {
	switch {
	case options.Agent != "" && options.Command != "":
		return nil, contract.Errorf(contract.CodeUsage, "give either --agent or --agent-cmd, not both")
	case options.Command != "":
		return command(options.Command), nil
	case options.Agent == "":
		return handOff{}, nil
	}
	for _, p := range presets() {
		if p.name == options.Agent {
			return p, nil
		}
	}
	return nil, contract.Errorf(contract.CodeUsage, "there is no agent called %q; choose one of %s, or use --agent-cmd", options.Agent, strings.Join(Names(), ", "))
}
