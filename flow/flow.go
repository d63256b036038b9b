// Package flow is the resumable runner. A flow is a list of nodes over a typed
// state, and a job is one run of a flow in a directory of its own. The state is
// written durably after each node, so a job that was killed at any instant, or
// that stopped to wait for an agent, carries on from the node it had reached.
//
// Progress is logged to the zerolog logger in the context, if there is one,
// unless the job is given a [Progress] through [Job.ShowProgress].
package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/tty"
)

// Flow is a named list of nodes over the state S, which must survive a round
// trip through JSON.
type Flow[S any] struct {
	// Name starts the name of each job directory. It is printable text of at most
	// 200 bytes that has no slash and does not start with a dot.
	Name  string
	Nodes []Node[S]
	// Release ends whatever the job still has running and returns the paths,
	// relative to the job directory, that outlive cleanup. It is called when the
	// job ends, and again if that cleanup is interrupted. It may be nil.
	Release func(job *Job, state *S) (keep []string)
}

// Node is one step of a flow.
type Node[S any] struct {
	Name string
	// Run must be safe to run again after a crash. To wait for an agent it
	// returns a Suspension, and is run again on resume.
	//
	// A *contract.Error that is not retryable ends the job. Any other error
	// leaves the job as it was before the node, ready to be resumed.
	Run func(ctx context.Context, job *Job, state *S) (*Suspension, error)
}

// Suspension is a node's request to stop until an agent has done something.
type Suspension struct {
	// Brief tells the agent what to do. It is printed as JSON.
	Brief any
}

// Start creates a job below root and returns it locked. The job appears
// together with its first state, so there is never one that cannot be resumed.
// It refuses a flow that has no nodes, or whose name cannot be a directory's.
func (f Flow[S]) Start(root string, state S) (*Job, error) {
	if err := checkName(f.Name); err != nil {
		return nil, contract.Errorf(contract.CodeUsage, "a flow cannot be named %q: %w", f.Name, err)
	}
	if len(f.Nodes) == 0 {
		return nil, contract.Errorf(contract.CodeUsage, "the flow %q has no nodes", f.Name)
	}
	data, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	first := record{Format: formatVersion, Flow: f.Name, Node: f.Nodes[0].Name, Phase: phaseActive, State: data}
	job, err := create(root, first)
	if err != nil {
		return nil, contract.Errorf(contract.CodeIsolate,
			"cannot create a job in %s: %w; choose a writable place with free space through --work-root", root, err)
	}
	return job, nil
}

// Update changes the state of a job between runs.
func (f Flow[S]) Update(job *Job, change func(*S)) error {
	state := new(S)
	if err := json.Unmarshal(job.record.State, state); err != nil {
		return damaged(job.dir, err)
	}
	change(state)
	return job.advance(job.record.Node, job.record.Phase, state)
}

// Run runs the job's remaining nodes. It returns a Suspension if one of them
// waits for an agent. Otherwise the job has been cleaned up, and its final
// state is returned; the caller reports it and then calls Job.Finish.
func (f Flow[S]) Run(ctx context.Context, job *Job) (*S, *Suspension, error) {
	job.log = zerolog.Ctx(ctx)
	state := new(S)
	if err := json.Unmarshal(job.record.State, state); err != nil {
		return nil, nil, damaged(job.dir, err)
	}
	next := len(f.Nodes)
	if job.record.Phase != phaseClosing {
		next = slices.IndexFunc(f.Nodes, func(n Node[S]) bool { return n.Name == job.record.Node })
	}
	if job.record.Flow != f.Name || next < 0 {
		return nil, nil, damaged(job.dir, fmt.Errorf("flow %q has no node %q", job.record.Flow, job.record.Node))
	}
	for ; next < len(f.Nodes); next++ {
		suspension, err := f.step(ctx, job, state, next)
		if err != nil {
			failure := classify(ctx, job, err)
			if failure.Retryable {
				return nil, nil, failure
			}
			// Should the save fail, a resume meets the same error again.
			job.record.Failure = failure
			_ = job.advance("", phaseClosing, state)
			break
		}
		if suspension != nil {
			return nil, suspension, nil
		}
	}
	f.cleanUp(ctx, job, state)
	if job.record.Failure != nil {
		return nil, nil, job.record.Failure
	}
	return state, nil, nil
}

// step runs node i and saves what comes next.
func (f Flow[S]) step(ctx context.Context, job *Job, state *S, i int) (suspension *Suspension, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("bug in %s: %v%w", f.Nodes[i].Name, r, tty.LinesOf(string(debug.Stack())))
		}
	}()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	node := f.Nodes[i]
	job.Progress().Stage(node.Name, i+1, len(f.Nodes))
	suspension, err = node.Run(ctx, job, state)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		// The node may have taken its killed children for failures, so its result is dropped.
		return nil, ctx.Err()
	case suspension != nil:
		return suspension, job.advance(node.Name, phaseWaiting, state)
	case i+1 < len(f.Nodes):
		return nil, job.advance(f.Nodes[i+1].Name, phaseActive, state)
	default:
		return nil, job.advance("", phaseClosing, state)
	}
}

// fullDiskError is the write that failed, without the advice that classify adds.
type fullDiskError struct{ cause error }

func (e fullDiskError) Error() string { return "the disk is full (" + e.cause.Error() + ")" }

func (e fullDiskError) Unwrap() error { return e.cause }

// classify decides whether an error ends the job, and words the ones that do not.
func classify(ctx context.Context, job *Job, err error) *contract.Error {
	resume := job.ResumeCmd()
	known, isKnown := errors.AsType[*contract.Error](err)
	switch {
	case ctx.Err() != nil:
		return contract.Errorf(contract.CodeInterrupted,
			"interrupted in %s; to carry on, run: %s", job.Node(), resume).Retry()
	case disk.Full(err):
		cause, isWorded := errors.AsType[fullDiskError](err) // by a job inside this one, whose advice is not the user's
		if !isWorded {
			cause = fullDiskError{err}
		}
		return contract.Errorf(contract.AsError(err).Code,
			"%w; nothing is lost: free some space, then run: %s", cause, resume).Retry()
	case !isKnown:
		return contract.Errorf(contract.CodeUnexpected,
			"%s: %w; the job is intact: remove the cause, then run: %s", job.Node(), err, resume).Retry()
	case known.Code == contract.CodeAgent:
		return contract.Errorf(known.Code, "%w. Nothing is lost; to carry on, run: %s", known, resume).Retry()
	default:
		return known
	}
}

// cleanUp removes what the job no longer needs. The job's outcome is settled by
// now, so a file that will not go is a warning.
func (f Flow[S]) cleanUp(ctx context.Context, job *Job, state *S) {
	job.ended = true
	var keep []string
	if f.Release != nil {
		keep = f.Release(job, state)
	}
	if job.record.Keep {
		return
	}
	if err := disk.Prune(job.dir, append(keep, filepath.Join(privateDir, stateFile))); err != nil {
		zerolog.Ctx(ctx).Warn().Msgf("cleanup left some files behind: %v", err)
	}
}
