package nodes

import (
	"context"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/sys/secret"
)

// Session is an agent that several verifications share, so that one set of limits
// (cost, concurrency, waits for a rate limit) covers them all. It is safe for concurrent use.
type Session agent.Session

// OpenSession returns a session with the agent that options name.
// What its calls take is logged in owner, and still counts when that job is resumed.
func OpenSession(owner *flow.Job, options contract.AgentOptions) (*Session, error) {
	if err := agent.CheckLimits(options.AgentLimits); err != nil {
		return nil, err
	}
	session, err := choose.Session(owner, options, new(secret.Keyring))
	return (*Session)(session), err
}

// Run is the function Run with the session's agent and limits. Start the job with the same agent.
func (s *Session) Run(ctx context.Context, job *flow.Job) (*contract.Result, *flow.Suspension, error) {
	shared := (*agent.Session)(s)
	return run(ctx, job, runtime{keys: shared.Keys(), shared: shared})
}

// runtime is what the nodes share while one call runs a job. It is never stored.
type runtime struct {
	// keys takes in those of the agent's login, which every later node must redact.
	keys *secret.Keyring
	// shared, if set, replaces a session of the job's own.
	shared *agent.Session
}

// bind returns the graph with nodes whose state has r.
func (r runtime) bind() flow.Flow[state] {
	bound := graph
	bound.Nodes = slices.Clone(graph.Nodes)
	for i, node := range graph.Nodes {
		bound.Nodes[i].Run = func(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
			s.runtime = r
			if s.Env != nil {
				s.Env.Keys = r.keys
			}
			return node.Run(ctx, job, s)
		}
	}
	return bound
}

func (r runtime) session(job *flow.Job, options contract.AgentOptions) (*agent.Session, error) {
	if r.shared != nil {
		return r.shared, nil
	}
	return choose.Session(job, options, r.keys)
}
