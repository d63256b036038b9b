package agent

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/secret"
)

// Session is an agent at work on one job, within that job's limits. It is safe for concurrent use.
type Session struct {
	agent     Agent
	options   contract.AgentOptions
	keys      *secret.Keyring
	limiter   *limiter
	announced sync.Once
}

// NewSession returns a session for the agent that options name. The keys in the agent's
// login are added to keys, which must therefore redact whatever is stored after the agent has run.
func NewSession(job *flow.Job, a Agent, options contract.AgentOptions, keys *secret.Keyring) (*Session, error) {
	var amended contract.AgentLimits
	if _, err := job.Recall(limitsKey, &amended); err != nil {
		return nil, err
	}
	options.AgentLimits = overlay(options.AgentLimits, amended)
	limits := withDefaults(options.AgentLimits)
	if !a.Info().ReportsCost {
		limits.maxCost = 0 // reserving for calls that report no cost would only slow them down
	}
	usageLog := filepath.Join(flow.PrivateDir(job.Dir()), "usage.jsonl")
	return &Session{agent: a, options: options, keys: keys, limiter: newLimiter(usageLog, limits)}, nil
}

// Info returns the agent's.
func (s *Session) Info() Info { return s.agent.Info() }

// Identity returns the agent's; see Identify.
func (s *Session) Identity(ctx context.Context) (Identity, error) {
	return Identify(ctx, s.agent, s.keys)
}

// Keys returns the keyring that the session adds to.
func (s *Session) Keys() *secret.Keyring { return s.keys }

// Driven reports whether the session starts its agent, and so never returns ErrWaiting.
func (s *Session) Driven() bool { return s.options.Driven() }

// Concurrency returns how many calls may run at once.
func (s *Session) Concurrency() int { return s.limiter.concurrency }

// Timeout returns the time that a call has, or 0 if there is no limit.
func (s *Session) Timeout() time.Duration { return s.limiter.timeout }

// ModelFor returns the model that does a task, or "" for the agent's default.
func (s *Session) ModelFor(task Task) string {
	if task.Judge {
		return cmp.Or(s.options.JudgeModel, s.options.Model)
	}
	return s.options.Model
}

// Use says who the agent is, and what all its calls in this job have taken.
func (s *Session) Use() contract.AgentUse {
	return contract.AgentUse{Name: s.Info().Name, Model: s.options.Model, Usage: s.limiter.total()}
}

// CountHandOff adds one call to Use. Do cannot count a hand-off, whose reply is looked for on every resume.
func (s *Session) CountHandOff() error { return s.limiter.add(contract.Usage{Calls: 1}) }

// Stop makes every call that has not yet started return reason. Running ones are paid for, and may finish.
func (s *Session) Stop(reason error) { s.limiter.stop(reason) }

// Announce says, once, what is about to be spent: how many calls, in the caller's words, and under which caps.
func (s *Session) Announce(ctx context.Context, calls string) {
	if s.Driven() {
		s.announced.Do(func() { s.announce(ctx, calls) })
	}
}

func (s *Session) announce(ctx context.Context, calls string) {
	who := s.Info().Name
	if s.options.Command != "" {
		who = "--agent-cmd"
	}
	if calls == "1 calls" {
		calls = "1 call"
	}
	text := fmt.Sprintf("%s to %s, retries aside; cap: %s", calls, who, s.caps())
	level := zerolog.InfoLevel
	if !s.Info().ReportsCost {
		text += ". It reports no cost, so --budget and --max-cost cannot be enforced"
		if s.options.MaxCost != nil || s.options.Budget != nil {
			level = zerolog.WarnLevel
		}
	}
	zerolog.Ctx(ctx).WithLevel(level).Msg(text)
}

// caps describes the limits that can be enforced.
func (s *Session) caps() string {
	l := s.limiter.limits
	var caps []string
	if l.timeout > 0 {
		caps = append(caps, fmt.Sprintf("%gs a call", l.timeout.Seconds()))
	}
	if s.Info().ReportsCost && l.budget > 0 {
		caps = append(caps, fmt.Sprintf("$%g a call", l.budget))
	}
	if l.maxCost > 0 {
		caps = append(caps, fmt.Sprintf("$%g in all", l.maxCost))
	}
	return cmp.Or(strings.Join(caps, ", "), "none")
}
