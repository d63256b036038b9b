package flow_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

type trail struct{ Visited []string }

// threeSteps is a flow whose middle node does what the test says.
func threeSteps(middle func(*flow.Job) (*flow.Suspension, error)) flow.Flow[trail] {
	node := func(name string) flow.Node[trail] {
		run := func(_ context.Context, job *flow.Job, s *trail) (*flow.Suspension, error) {
			s.Visited = append(s.Visited, name)
			if name == "b" {
				return middle(job)
			}
			return nil, os.WriteFile(filepath.Join(job.Dir(), name), nil, 0o600)
		}
		return flow.Node[trail]{Name: name, Run: run}
	}
	return flow.Flow[trail]{
		Name:    "demo",
		Nodes:   []flow.Node[trail]{node("a"), node("b"), node("c")},
		Release: func(*flow.Job, *trail) []string { return []string{"c"} },
	}
}

func proceed(*flow.Job) (*flow.Suspension, error) { return nil, nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, f flow.Flow[trail]) string {
	t.Helper()
	job, err := f.Start(t.TempDir(), trail{})
	must(t, err)
	must(t, job.Close())
	return job.Dir()
}

// resume runs a job as a new process would. It reports the outcome only if finish is set.
func resume(t *testing.T, f flow.Flow[trail], dir string, finish bool) (*trail, *flow.Suspension, error) {
	t.Helper()
	job, err := flow.Open(t.Context(), dir)
	if err != nil {
		return nil, nil, err
	}
	defer job.Close()
	state, suspension, err := f.Run(t.Context(), job)
	if finish {
		must(t, job.Finish())
	}
	return state, suspension, err
}

func TestOutcomeIsRepeatedUntilItIsReported(t *testing.T) {
	f := threeSteps(func(job *flow.Job) (*flow.Suspension, error) {
		if job.Waiting() {
			return nil, nil
		}
		return &flow.Suspension{Brief: "help"}, nil
	})
	dir := start(t, f)
	if _, suspension, err := resume(t, f, dir, true); err != nil || suspension.Brief != "help" {
		t.Fatal(suspension, err)
	}
	for _, finish := range []bool{false, true} {
		state, _, err := resume(t, f, dir, finish)
		if err != nil || !slices.Equal(state.Visited, []string{"a", "b", "b", "c"}) {
			t.Fatal(state, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || entries[0].Name() != "c" {
		t.Errorf("left %v", entries)
	}
	if _, _, err := resume(t, f, dir, true); contract.AsError(err).Code != contract.CodeResume {
		t.Errorf("a finished job: %v", err)
	}
}

func TestOnlyAKnownFinalErrorEndsTheJob(t *testing.T) {
	final := contract.Errorf(contract.CodeCopy, "no")
	retryable := contract.Errorf(contract.CodeDeliver, "no").Retry()
	for name, c := range map[string]struct {
		fail func() error
		code contract.Code
		ends bool
	}{
		"final":     {func() error { return final }, contract.CodeCopy, true},
		"retryable": {func() error { return retryable }, contract.CodeDeliver, false},
		"unknown":   {func() error { return errors.New("no") }, contract.CodeUnexpected, false},
		"panic":     {func() error { panic("no") }, contract.CodeUnexpected, false},
	} {
		t.Run(name, func(t *testing.T) {
			failing := threeSteps(func(*flow.Job) (*flow.Suspension, error) { return nil, c.fail() })
			dir := start(t, failing)
			_, _, err := resume(t, failing, dir, true)
			if got := contract.AsError(err); got.Code != c.code || got.Retryable == c.ends {
				t.Fatalf("got %+v", got)
			}
			state, _, err := resume(t, threeSteps(proceed), dir, true)
			if c.ends != (err != nil) || !c.ends && !slices.Equal(state.Visited, []string{"a", "b", "c"}) {
				t.Errorf("resumed to %v, %v", state, err)
			}
		})
	}
}

func TestAFullDiskInAnInnerJobNamesOnlyTheOuterOne(t *testing.T) {
	inner := threeSteps(func(*flow.Job) (*flow.Suspension, error) { return nil, syscall.ENOSPC })
	outer := threeSteps(func(*flow.Job) (*flow.Suspension, error) {
		_, _, err := resume(t, inner, start(t, inner), false)
		return nil, err
	})
	dir := start(t, outer)
	_, _, err := resume(t, outer, dir, false)
	if !errors.Is(err, syscall.ENOSPC) || strings.Count(err.Error(), "--resume") != 1 ||
		strings.Count(err.Error(), "the disk is full") != 1 || !strings.Contains(err.Error(), filepath.Base(dir)) {
		t.Error(err)
	}
}
