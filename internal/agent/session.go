package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/excerpt"
)

const (
	// maxCorrections is how often a faulty reply goes back to a driven agent.
	maxCorrections = 2
	firstBackoff   = 2 * time.Second
)

// Session is an agent at work on one job, within that job's limits. It is safe for concurrent use.
type Session struct {
	Traits
	agent     Agent
	options   contract.AgentOptions
	meter     *meter
	announced sync.Once
}

type sessionKey struct{}

// Share makes the jobs that run under the returned context use s, so that one set of limits covers them all.
func Share(ctx context.Context, s *Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

// Open returns the session that ctx shares, or else a new one for job.
func Open(ctx context.Context, job *flow.Job, options contract.AgentOptions) (*Session, error) {
	if shared, ok := ctx.Value(sessionKey{}).(*Session); ok {
		return shared, nil
	}
	agent, err := New(options)
	if err != nil {
		return nil, err
	}
	var changes contract.AgentLimits
	if _, err := job.Recall(limitsKey, &changes); err != nil {
		return nil, err
	}
	log := filepath.Join(flow.PrivateDir(job.Dir()), "usage.jsonl")
	s := &Session{Traits: agent.Traits(), agent: agent, options: options}
	s.options.AgentLimits = overlay(options.AgentLimits, changes)
	limits := resolve(s.options.AgentLimits)
	if !s.Priced {
		limits.maxCost = 0 // reserving for calls that report no cost would only slow them down
	}
	s.meter = newMeter(log, limits)
	return s, nil
}

// Driven reports whether the session starts its agent, and so never returns ErrWaiting.
func (s *Session) Driven() bool { return s.options.Driven() }

// Concurrency returns how many calls may run at once.
func (s *Session) Concurrency() int { return s.meter.concurrency }

// Use says who the agent is, and what all its calls in this job have taken.
func (s *Session) Use() contract.AgentUse {
	return contract.AgentUse{Name: s.Name, Model: s.options.Model, Usage: s.meter.total()}
}

// Identity returns the agent's; see Identify.
func (s *Session) Identity(ctx context.Context) (Identity, error) { return Identify(ctx, s.agent) }

// Identify returns an agent's Identity. It fails if the agent is not installed.
func Identify(ctx context.Context, a Agent) (Identity, error) {
	id, err := a.Identity(ctx)
	return id, word(err)
}

// Timeout returns the time that a call has, or 0 if there is no limit.
func (s *Session) Timeout() time.Duration { return s.meter.timeout }

// Announce says, once, what is about to be spent: how many calls, in the caller's words, and under which caps.
func (s *Session) Announce(ctx context.Context, calls string) {
	if !s.Driven() {
		return
	}
	s.announced.Do(func() {
		m, who := s.meter, s.Name
		if s.options.Command != "" {
			who = "--agent-cmd"
		}
		var caps []string
		if m.timeout > 0 {
			caps = append(caps, fmt.Sprintf("%gs a call", m.timeout.Seconds()))
		}
		if s.Priced && m.budget > 0 {
			caps = append(caps, fmt.Sprintf("$%g a call", m.budget))
		}
		if s.Priced && m.maxCost > 0 {
			caps = append(caps, fmt.Sprintf("$%g in all", m.maxCost))
		}
		if calls == "1 calls" {
			calls = "1 call"
		}
		text := fmt.Sprintf("%s to %s, retries aside; cap: %s", calls, who, cmp.Or(strings.Join(caps, ", "), "none"))
		event := zerolog.Ctx(ctx).Info
		if !s.Priced {
			text += ". It reports no cost, so --budget and --max-cost cannot be enforced"
			if s.options.MaxCost != nil || s.options.Budget != nil {
				event = zerolog.Ctx(ctx).Warn
			}
		}
		event().Msg(text)
	})
}

// Request is a task, with what its workflow does around each attempt.
type Request struct {
	Task
	// About names the task in a warning.
	About string
	// Prepare, if set, is called before each fresh attempt, to give it a clean workspace.
	Prepare func() error
	// Accept checks a reply. It finds fault by returning a contract.CodeDeliver error; see Reject.
	Accept func(Reply) error
}

func (r Request) name() string { return cmp.Or(r.About, "the "+r.Role+" task") }

// Reject returns the error by which Accept finds fault with a reply.
func Reject(problems ...string) error {
	return contract.Errorf(contract.CodeDeliver, "%s", strings.Join(problems, "; ")).Retry()
}

// Do gets a task done and its reply accepted. The usage is that of the attempt
// that succeeded, with its corrections. An agent's failure is a retryable
// contract.CodeAgent error, and a task that is with the caller is ErrWaiting.
func (s *Session) Do(ctx context.Context, r Request) (Reply, error) {
	r.model, r.effort, r.budget = s.options.Model, s.options.ReasoningEffort, s.meter.budget
	if r.Judge {
		r.model = cmp.Or(s.options.JudgeModel, r.model)
	}
	if r.Timeout == 0 || s.meter.timeoutGiven {
		r.Timeout = s.meter.timeout
	}

	var waited time.Duration
	for timeouts := 0; ; {
		reply, err := s.attempt(ctx, r)
		f, ours := errors.AsType[*failure](err)
		switch {
		case !ours || s.meter.halted(err) && Halt(err) == nil:
			return reply, err
		case f.trouble == timedOut && timeouts < s.meter.timeoutRetries:
			timeouts++
			zerolog.Ctx(ctx).Warn().Msgf("%v; starting %s afresh", f, r.name())
			continue
		case f.trouble == timedOut:
			err = fail(timedOut, "%v; allow more with --timeout", f)
		case s.meter.halted(err):
		case f.trouble == busy && waited < s.meter.rateLimitWait:
			// Each wait is about as long as all before it. The jitter keeps shards out of step.
			wait := min(max(firstBackoff, waited)+rand.N(firstBackoff/2), s.meter.rateLimitWait-waited)
			waited += wait
			s.meter.pause(wait)
			zerolog.Ctx(ctx).Warn().Msgf("%v; trying again in %s", f, wait.Round(100*time.Millisecond))
			continue
		case f.trouble == busy:
			err = fail(busy, "%v; resume later, or wait longer with --rate-limit-wait", f)
		}
		if Halt(err) != nil {
			s.meter.stop(err)
		}
		return reply, word(err)
	}
}

// attempt runs a task from a clean start, and sends a faulty reply back.
func (s *Session) attempt(ctx context.Context, r Request) (Reply, error) {
	var all Reply
	task, prepare := r.Task, r.Prepare
	for corrections := 0; ; corrections++ {
		reply, err := s.call(ctx, task, prepare)
		all.Usage.Add(reply.Usage)
		all.Text, all.Tools, all.Skills = reply.Text, append(all.Tools, reply.Tools...), append(all.Skills, reply.Skills...)
		if err != nil {
			return all, err
		}
		err = r.Accept(all)
		fault, known := errors.AsType[*contract.Error](err)
		switch {
		case !known || !s.Driven() || fault.Code != contract.CodeDeliver && fault.Code != contract.CodeLimit:
			return all, err
		case corrections == maxCorrections:
			return all, fail(failed, "the agent's reply was faulty %d times: %v", corrections+1, fault)
		}
		task.Prompt, prepare = correction(r.Task, reply.Text, fault.Message), nil
	}
}

func (s *Session) call(ctx context.Context, task Task, prepare func() error) (reply Reply, err error) {
	if err := s.meter.admit(ctx); err != nil {
		return reply, err
	}
	defer func() { err = cmp.Or(err, s.meter.release(reply.Usage)) }()
	if prepare != nil {
		if err := prepare(); err != nil {
			return reply, err
		}
	}
	reply, err = s.agent.Do(ctx, task)
	if f, ours := errors.AsType[*failure](err); ours && f.trouble == refused {
		s.meter.stop(err) // before the next call takes this one's turn
	}
	return reply, err
}

// correction is the prompt that sends a faulty reply back, to a fresh conversation.
func correction(task Task, reply, faults string) string {
	what := "Reply again, in full, with those faults corrected."
	if task.Delivers {
		what = "The workspace is as that attempt left it. Do not repeat what it has done: finish what is missing, and correct " + task.OutputFile + "."
	}
	return fmt.Sprintf("%s\n\nAn earlier attempt at this task replied:\n<reply>\n%s\n</reply>\nIt was not accepted: %s\n%s\n",
		task.Prompt, excerpt.Clip(strings.TrimSpace(reply), 20_000), faults, what)
}

// word turns an agent's failure into the error that users see.
func word(err error) error {
	if _, ours := errors.AsType[*failure](err); !ours {
		return err
	}
	return contract.Errorf(contract.CodeAgent, "%w", err).Retry()
}
