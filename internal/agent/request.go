package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

const (
	// maxCorrections is how often a faulty reply goes back to a driven agent.
	maxCorrections = 2
	firstBackoff   = 2 * time.Second
)

// Request is a task, with what its workflow does around each attempt.
type Request struct {
	Task
	// About names the task in a warning.
	About string
	// Prepare, if set, is called before each fresh attempt, to give it a clean workspace.
	Prepare func() error
	// Accept checks a reply. It finds fault by returning a contract.CodeDeliver error; see Reject.
	// The call keeps its turn until then, so a reply that Accept stores is safe before another is paid for.
	Accept func(Reply) error
}

func (r Request) name() string { return cmp.Or(r.About, "the "+r.Role+" task") }

// Do gets a task done and its reply accepted. The usage is that of the attempt
// that succeeded, with its corrections. An agent's failure is a retryable
// contract.CodeAgent error, and a task that is with the caller is ErrWaiting.
func (s *Session) Do(ctx context.Context, r Request) (Reply, error) {
	r.Model = s.ModelFor(r.Task)
	r.Effort = s.options.ReasoningEffort
	r.Budget = s.limiter.budget
	r.Keys = s.keys
	if r.Timeout == 0 || s.options.Timeout != nil {
		r.Timeout = s.limiter.timeout
	}

	var waited time.Duration
	timeouts := 0
	for {
		reply, err := s.attempt(ctx, r)
		failure, ok := errors.AsType[*Failure](err)
		if !ok {
			return reply, err
		}
		// The error that stopped the session may be another call's, and is not this one's to retry.
		stopped := s.limiter.stoppedBy(err)
		switch {
		case stopped && Fatal(err) == nil:
			return reply, err
		case stopped:
			return reply, forUser(err)
		case failure.Kind == TimedOut && timeouts < s.limiter.timeoutRetries:
			timeouts++
			zerolog.Ctx(ctx).Warn().Msgf("%v; starting %s afresh", failure, r.name())
			continue
		case failure.Kind == TimedOut:
			err = Failf(TimedOut, "%v; allow more with --timeout", failure)
		case failure.Kind == Busy && waited < s.limiter.rateLimitWait:
			waited += s.backOff(ctx, failure, waited)
			continue
		case failure.Kind == Busy:
			err = Failf(Busy, "%v; resume later, or wait longer with --rate-limit-wait", failure)
		}
		if Fatal(err) != nil {
			s.Stop(err)
		}
		return reply, forUser(err)
	}
}

// backOff holds all calls back for about as long as this one has waited so far, and returns how long that is.
func (s *Session) backOff(ctx context.Context, cause *Failure, waited time.Duration) time.Duration {
	jitter := rand.N(firstBackoff / 2) // keeps shards out of step
	wait := min(max(firstBackoff, waited)+jitter, s.limiter.rateLimitWait-waited)
	s.limiter.pause(wait)
	zerolog.Ctx(ctx).Warn().Msgf("%v; trying again in %s", cause, wait.Round(100*time.Millisecond))
	return wait
}

// attempt runs a task from a clean start, and sends a faulty reply back.
func (s *Session) attempt(ctx context.Context, r Request) (Reply, error) {
	var all Reply
	next := r
	for corrections := 0; ; corrections++ {
		fault, err := s.turn(ctx, next, &all)
		if fault == nil {
			return all, err
		}
		if corrections == maxCorrections {
			return all, Failf(TaskFailed, "the agent's reply was faulty %d times: %v", corrections+1, fault)
		}
		next.Prompt = correctionPrompt(r.Task, all.Text, fault.Message)
		next.Prepare = nil
	}
}

// turn waits for a call's turn, makes the call, adds its reply to all, and puts that to r.Accept.
// It returns a fault if the agent is to correct the reply.
func (s *Session) turn(ctx context.Context, r Request, all *Reply) (fault *contract.Error, err error) {
	if err := s.limiter.acquire(ctx); err != nil {
		return nil, err
	}
	defer s.limiter.release()
	reply, err := s.call(ctx, r)
	all.Text = reply.Text
	all.Tools = append(all.Tools, reply.Tools...)
	all.Skills = append(all.Skills, reply.Skills...)
	all.Usage.Add(reply.Usage)
	if err != nil {
		return nil, err
	}
	err = r.Accept(*all)
	if !s.Driven() {
		return nil, err
	}
	return replyFault(err), err
}

// replyFault returns the error in err that the agent can correct, if there is one.
func replyFault(err error) *contract.Error {
	fault, ok := errors.AsType[*contract.Error](err)
	if ok && (fault.Code == contract.CodeDeliver || fault.Code == contract.CodeLimit) {
		return fault
	}
	return nil
}

// call calls the agent once, and counts what that took, even if it failed.
func (s *Session) call(ctx context.Context, r Request) (Reply, error) {
	if r.Prepare != nil {
		if err := r.Prepare(); err != nil {
			return Reply{}, err
		}
	}
	reply, err := s.agent.Do(ctx, r.Task)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Kind == Refused {
		s.Stop(err) // before the next call takes this one's turn
	}
	notCounted := s.limiter.add(reply.Usage)
	return reply, cmp.Or(err, notCounted)
}

// correctionPrompt sends a faulty reply back, to a fresh conversation.
func correctionPrompt(task Task, reply, faults string) string {
	const format = "%s\n\nAn earlier attempt at this task replied:\n<reply>\n%s\n</reply>\nIt was not accepted: %s\n%s\n"
	request := "Reply again, in full, with those faults corrected."
	if task.WritesOutput {
		request = "The workspace is as that attempt left it. Do not repeat what it has done: " +
			"finish what is missing, and correct " + task.OutputFile + "."
	}
	return fmt.Sprintf(format, task.Prompt, excerpt.Clip(strings.TrimSpace(reply), 20_000), faults, request)
}
