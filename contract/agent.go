package contract

import (
	"encoding/json"
	"time"
)

// AgentOptions say who does a job's tasks. With neither Agent nor Command, the
// job stops and hands them to the caller. The zero value of each is its default.
type AgentOptions struct {
	// Agent names a CLI: claude, codex, copilot, gemini, opencode or cursor.
	Agent string `json:"agent,omitempty"`
	// Command is a shell line that is run once for each task.
	Command         string `json:"command,omitempty"`
	Model           string `json:"model,omitempty"`
	JudgeModel      string `json:"judge_model,omitempty"`
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
	AgentLimits
}

// Driven reports whether the runner starts the agent itself.
func (o AgentOptions) Driven() bool { return o.Agent != "" || o.Command != "" }

// AgentLimits bound what a driven agent may take. Nil stands for the default.
// Unlike other options, they can be changed when a job is resumed.
type AgentLimits struct {
	// Budget is the most that one call may cost, and MaxCost the whole job, in US dollars.
	Budget  *float64 `json:"budget,omitempty"`
	MaxCost *float64 `json:"max_cost,omitempty"`
	// Timeout is for one call. A call that outlasts it is started afresh, TimeoutRetries times.
	Timeout        *time.Duration `json:"timeout_ns,omitempty"`
	TimeoutRetries *int           `json:"timeout_retries,omitempty"`
	// RateLimitWait is how long a call may spend waiting out rate limits.
	RateLimitWait *time.Duration `json:"rate_limit_wait_ns,omitempty"`
	Concurrency   *int           `json:"concurrency,omitempty"`
}

// Task is one piece of work for an agent that knows nothing else.
type Task struct {
	ID           string          `json:"id"`
	Role         string          `json:"role" jsonschema:"enum=run,enum=report,enum=task,enum=judge,enum=inventory,enum=questions,enum=oracle,enum=answer,enum=diagnose"`
	Prompt       string          `json:"prompt" jsonschema_description:"The whole task in words; it holds all that input does."`
	Input        json.RawMessage `json:"input" jsonschema_description:"The same as data, for programs."`
	Workspace    string          `json:"workspace" jsonschema_description:"The directory to work in."`
	OutputFile   string          `json:"output_file" jsonschema_description:"Where the reply goes in a hand-off. For run and report, the file that the agent writes."`
	OutputSchema json.RawMessage `json:"output_schema,omitempty" jsonschema_description:"The JSON Schema of the reply, unless that is text."`
}

// Usage is what an agent's calls took. A measure that the agent does not report is 0.
type Usage struct {
	Calls        int     `json:"calls"`
	InputTokens  int64   `json:"input_tokens" jsonschema_description:"Cached ones included."`
	OutputTokens int64   `json:"output_tokens"`
	ToolCalls    int     `json:"tool_calls"`
	CostUSD      float64 `json:"cost_usd"`
	DurationMS   int64   `json:"duration_ms"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.ToolCalls += other.ToolCalls
	u.CostUSD += other.CostUSD
	u.DurationMS += other.DurationMS
}

// AgentUse says which agent did a job's tasks, and what that took.
type AgentUse struct {
	Name  string `json:"name" jsonschema_description:"A CLI's name, command for --agent-cmd, or hand-off."`
	Model string `json:"model,omitempty" jsonschema_description:"As given with --model."`
	Usage Usage  `json:"usage"`
}
