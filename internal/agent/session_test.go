package agent

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/secret"
)

// scripted is an agent that does what a test says.
type scripted struct {
	Command
	do func(Task) (Reply, error)
}

func (s scripted) Do(_ context.Context, task Task) (Reply, error) { return s.do(task) }

func (scripted) Info() Info { return Info{Name: "scripted", ReportsCost: true} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newJob(t *testing.T) *flow.Job {
	t.Helper()
	job, err := flow.Flow[int]{Name: "test", Nodes: []flow.Node[int]{{Name: "only"}}}.Start(t.TempDir(), 0)
	must(t, err)
	t.Cleanup(func() { _ = job.Close() })
	return job
}

func openScripted(t *testing.T, job *flow.Job, limits contract.AgentLimits, do func(Task) (Reply, error)) *Session {
	t.Helper()
	options := contract.AgentOptions{Agent: "scripted", AgentLimits: limits}
	s, err := NewSession(job, scripted{do: do}, options, new(secret.Keyring))
	must(t, err)
	return s
}

// many does n tasks at once, and returns the last error.
func many(t *testing.T, s *Session, n int) (last error) {
	t.Helper()
	var mu sync.Mutex
	var all sync.WaitGroup
	for range n {
		all.Go(func() {
			if _, err := s.Do(t.Context(), Request{Accept: func(Reply) error { return nil }}); err != nil {
				mu.Lock()
				defer mu.Unlock()
				last = err
			}
		})
	}
	all.Wait()
	return last
}

func TestMaxCostHoldsUnderConcurrencyAndAcrossResumes(t *testing.T) {
	job := newJob(t)
	limits := contract.AgentLimits{MaxCost: new(2.5), Concurrency: new(10)}
	costly := func(Task) (Reply, error) {
		time.Sleep(time.Millisecond)
		return Reply{Usage: contract.Usage{Calls: 1, CostUSD: 1}}, nil
	}
	for _, step := range []struct {
		raise *float64
		calls int
	}{{nil, 3}, {nil, 3}, {new(5.0), 5}, {nil, 5}} {
		must(t, Amend(job, contract.AgentLimits{MaxCost: step.raise}))
		s := openScripted(t, job, limits, costly)
		err := many(t, s, 20)
		if Fatal(err) == nil || !strings.Contains(err.Error(), "higher --max-cost") || s.Use().Usage.Calls != step.calls {
			t.Fatalf("%+v, %v; want %d calls", s.Use(), err, step.calls)
		}
	}
}

func TestACallKeepsItsTurnUntilItsReplyIsAccepted(t *testing.T) {
	job := newJob(t)
	synctest.Test(t, func(t *testing.T) {
		var unaccepted atomic.Int32
		s := openScripted(t, job, contract.AgentLimits{Concurrency: new(2)}, func(Task) (Reply, error) {
			if n := unaccepted.Add(1); n > 2 {
				t.Errorf("a kill now would repeat %d calls", n)
			}
			return Reply{}, nil
		})
		slow := Request{Accept: func(Reply) error {
			time.Sleep(time.Second)
			unaccepted.Add(-1)
			return t.Context().Err()
		}}
		var all errgroup.Group
		for range 5 {
			all.Go(func() error {
				_, err := s.Do(t.Context(), slow)
				return err
			})
		}
		must(t, all.Wait())
	})
}

func TestARefusedKeyIsNotTriedAgain(t *testing.T) {
	var calls atomic.Int32
	s := openScripted(t, newJob(t), contract.AgentLimits{Concurrency: new(2)}, func(Task) (Reply, error) {
		calls.Add(1)
		return Reply{}, Failf(Refused, "no")
	})
	if err := many(t, s, 20); contract.AsError(err).Code != contract.CodeAgent || calls.Load() > 2 {
		t.Errorf("%d calls, %v", calls.Load(), err)
	}
}

func TestAFaultyReplyGoesBackTwiceWithoutANewWorkspace(t *testing.T) {
	var prompts []string
	s := openScripted(t, newJob(t), contract.AgentLimits{}, func(task Task) (Reply, error) {
		prompts = append(prompts, task.Prompt)
		return Reply{Text: "wrong"}, nil
	})
	prepared := 0
	_, err := s.Do(t.Context(), Request{
		Prepare: func() error {
			prepared++
			return nil
		},
		Accept: func(Reply) error { return Reject("it is too short") },
	})
	if len(prompts) != 3 || prepared != 1 || !strings.Contains(prompts[2], "it is too short") {
		t.Errorf("prepared %d times, for %q", prepared, prompts)
	}
	if contract.AsError(err).Code != contract.CodeAgent || Fatal(err) != nil {
		t.Errorf("got %v", err)
	}
}
