package nodes

import (
	"cmp"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
)

// Options say how to verify. They are stored with the job, and the zero value of each is its default.
type Options struct {
	// Python names the interpreter for the venv.
	Python string `json:"python,omitempty"`
	// Installer is "auto", "pip" or "uv".
	Installer      string        `json:"installer,omitempty"`
	NoInstall      bool          `json:"no_install,omitempty"`
	InstallTimeout time.Duration `json:"install_timeout_ns,omitempty"`
	// Sandbox is "auto", "bwrap", "landlock" or "off".
	Sandbox string `json:"sandbox,omitempty"`
	// Strict makes any verdict but pass a contract.CodeNotPassed error.
	Strict bool `json:"strict,omitempty"`
	// Ignore lists findings to drop, each KIND or KIND:SUBJECT.
	Ignore []string `json:"ignore,omitempty"`
	// Record saves the run beside the case, and Replay runs that in place of an agent.
	Record bool `json:"record,omitempty"`
	Replay bool `json:"replay,omitempty"`
	// Agent says who uses the skill and writes the report.
	Agent contract.AgentOptions `json:"agent,omitzero"`
	// HTML is the absolute path of a page to write at the end.
	HTML string `json:"html,omitempty"`
}

// Check returns a contract.CodeUsage error if the options contradict each other.
func (o Options) Check() error {
	switch {
	case o.Replay && o.Record:
		return contract.Errorf(contract.CodeUsage, "a replay cannot be recorded; give either --record or --replay")
	case o.Replay && o.Agent.Driven():
		return contract.Errorf(contract.CodeUsage, "a replay uses no agent; give either --replay or an agent")
	}
	_, err := agent.New(o.Agent)
	return err
}

// Amendment has the Options that can be set after a job has begun. A zero field changes nothing.
type Amendment struct {
	Strict bool
	HTML   string
}

// Amend changes a job's options, for this run and every later one.
func Amend(job *flow.Job, later Amendment) error {
	if later == (Amendment{}) {
		return nil
	}
	return graph.Update(job, func(s *state) {
		s.Options.Strict, s.Options.HTML = s.Options.Strict || later.Strict, cmp.Or(later.HTML, s.Options.HTML)
	})
}
