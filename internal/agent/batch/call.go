package batch

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
)

// Call is a task for a Batch, whose reply becomes a T.
type Call[T any] struct {
	Role, Prompt string
	Input        any
	// Key sets the call apart from others with the same role, prompt and input, such as a second opinion.
	Key any
	// About names it in an error.
	About string
	// Schema is that of a reply in JSON.
	Schema json.RawMessage
	// Writes gives the agent a shell and lets it change the workspace, which then stays until Discard.
	Writes bool
	// ReadsFiles says that an agent which cannot write needs the workspace for more than a skill.
	ReadsFiles bool
	Judge      bool
	// Skill names the one that Populate installs, and Invoke forces its use.
	Skill  string
	Invoke bool
	// Timeout is the task's own, which --timeout overrides.
	Timeout time.Duration
	// Populate, if set, fills a new workspace.
	Populate func(workspace string) error
	// Accept makes the result, or finds fault through agent.Reject.
	Accept func(reply agent.Reply, workspace string) (T, error)
}

// Result is what came of a call.
type Result[T any] struct {
	Value T
	// ID names the task, Workspace is where it was done, and Transcript has a CLI's events or else the reply.
	ID, Workspace, Transcript string
}

// Do returns the result of a call, which is made only if the job does not have it yet.
func Do[T any](ctx context.Context, u *Unit, c Call[T]) (Result[T], error) {
	task, err := c.task(u.batch)
	if err != nil {
		return Result[T]{}, err
	}
	result := Result[T]{ID: task.ID, Workspace: task.Workspace, Transcript: task.OutputFile}
	if u.batch.Info().ReportsTools {
		result.Transcript = task.Transcript()
	}
	lock := u.batch.lockFor(task.ID)
	lock.Lock()
	defer lock.Unlock()
	found, err := c.recall(u.batch, task, &result.Value)
	if found || err != nil {
		return result, err
	}
	u.calledAgent.Store(true)
	result.Value, err = c.ask(ctx, u.batch, task)
	return result, err
}

func (b *Batch) lockFor(id string) *sync.Mutex {
	lock, _ := b.locks.LoadOrStore(id, new(sync.Mutex))
	return lock.(*sync.Mutex)
}

// task names the call by a digest, which tells the agent nothing about the arm that it is in.
func (c Call[T]) task(b *Batch) (agent.Task, error) {
	input, err := json.Marshal(c.Input)
	if err != nil {
		return agent.Task{}, err
	}
	task := agent.Task{
		Task:       contract.Task{Role: c.Role, Prompt: c.Prompt, Input: input, OutputSchema: c.Schema},
		ReadOnly:   !c.Writes,
		ReadsFiles: c.ReadsFiles,
		Judge:      c.Judge,
		Skill:      c.Skill,
		Invoke:     c.Invoke,
		Timeout:    c.Timeout,
		Ledger:     ledger(b.job),
	}
	task.ID = c.Role + "-" + digest.Of(c.Prompt, c.Input, c.Key, c.Invoke, b.ModelFor(task), b.setup)[:16]
	task.Dir = filepath.Join(b.job.Dir(), tasksDir, task.ID)
	task.Workspace = filepath.Join(b.workspaces, task.ID)
	task.OutputFile = filepath.Join(task.Dir, replyFile)
	task.Sandbox = b.Sandbox(task.Workspace, filepath.Join(task.Dir, "tmp"))
	return task, nil
}

// recall looks for the call's result in this job, then in earlier ones, and then among their stray replies.
func (c Call[T]) recall(b *Batch, task agent.Task, value *T) (found bool, err error) {
	found, err = b.job.Recall(task.ID, value)
	if !found && err == nil && b.inherit != nil && b.inherit(task.ID) {
		found, err = b.job.Recall(task.ID, value)
	}
	if found || err != nil {
		return found, err
	}
	stray := b.strayReplies[task.ID]
	if stray == "" || disk.Exists(task.OutputFile) {
		return false, nil
	}
	// A stray reply that is faulty is ignored, and the call is made as usual.
	reply, err := agent.ReadReply(stray, b.Keys())
	if err != nil {
		return false, nil
	}
	accepted, err := c.Accept(reply, task.Workspace)
	if err != nil {
		return false, nil
	}
	*value = accepted
	return true, b.job.Remember(task.ID, accepted)
}

// ask puts the call to the agent, and stores its result.
func (c Call[T]) ask(ctx context.Context, b *Batch, task agent.Task) (value T, err error) {
	reply, err := b.Do(ctx, agent.Request{
		Task:    task,
		About:   c.About,
		Prepare: func() error { return b.resetWorkspace(task, c.Populate) },
		Accept: func(reply agent.Reply) (err error) {
			value, err = c.Accept(reply, task.Workspace)
			if err != nil {
				return err
			}
			return b.job.Remember(task.ID, value)
		},
	})
	if err != nil {
		if b.Driven() && task.ReadOnly {
			_ = disk.RemoveAll(task.Workspace) // the next attempt makes it anew
		}
		return value, b.postpone(task, c.About, err)
	}
	return value, b.finish(task, reply)
}

// finish accounts for a task whose result is stored, and removes what it no longer needs.
func (b *Batch) finish(task agent.Task, reply agent.Reply) (err error) {
	switch {
	case !b.Driven():
		err = b.CountHandOff()
	case b.job.Kept():
		err = os.WriteFile(task.OutputFile, []byte(reply.Text), 0o600)
	}
	if task.ReadOnly {
		err = errors.Join(err, disk.RemoveAll(task.Workspace))
	}
	return errors.Join(err, disk.RemoveAll(task.Sandbox.Tmp))
}

// resetWorkspace makes a task's workspace new, unless the caller's agent may be at work in it.
func (b *Batch) resetWorkspace(task agent.Task, populate func(string) error) error {
	handedOff := !b.Driven() && disk.Exists(task.File())
	if handedOff && (disk.Exists(task.Workspace) || task.ReadOnly && disk.Exists(task.OutputFile)) {
		return nil
	}
	// The task's file marks the workspace as complete, and the reply was made in it, so both go first.
	for _, path := range []string{task.File(), task.OutputFile, task.Workspace} {
		if err := disk.RemoveAll(path); err != nil {
			return err
		}
	}
	if err := os.Mkdir(task.Workspace, 0o755); err != nil {
		return err
	}
	if b.Info().ReportsTools {
		if err := os.MkdirAll(task.Sandbox.Tmp, 0o700); err != nil {
			return err
		}
	}
	if populate == nil {
		return nil
	}
	return populate(task.Workspace)
}

// Discard removes the workspace of a call that wrote to it, unless the job is kept.
func (b *Batch) Discard(workspace string) error {
	if b.job.Kept() {
		return nil
	}
	return disk.RemoveAll(workspace)
}
