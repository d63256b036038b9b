package agent

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
)

// Call is a task for a Desk, whose reply becomes a T.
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
	// Reads says that an agent which cannot write needs the workspace for more than a skill.
	Reads bool
	Judge bool
	// Skill names the one that Furnish installs, and Invoke forces its use.
	Skill  string
	Invoke bool
	// Timeout is the task's own, which --timeout overrides.
	Timeout time.Duration
	// Furnish, if set, fills a new workspace.
	Furnish func(workspace string) error
	// Accept makes the result, or finds fault through Reject.
	Accept func(reply Reply, workspace string) (T, error)
}

// Answer is the result of a call.
type Answer[T any] struct {
	Value T
	// ID names the task, Workspace is where it was done, and Transcript has a CLI's events or else the reply.
	ID, Workspace, Transcript string
}

// Ask returns the result of a call, which is made only if the job does not have it yet.
func Ask[T any](ctx context.Context, d *Desk, c Call[T]) (Answer[T], error) {
	task, err := taskFor(d, c)
	if err != nil {
		return Answer[T]{}, err
	}
	answer := Answer[T]{ID: task.ID, Workspace: task.Workspace, Transcript: task.OutputFile}
	if d.Traced {
		answer.Transcript = task.Transcript()
	}
	lock, _ := d.calls.LoadOrStore(task.ID, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	found, err := d.job.Recall(task.ID, &answer.Value)
	if !found && err == nil && d.inherit != nil && d.inherit(task.ID) {
		found, err = d.job.Recall(task.ID, &answer.Value)
	}
	if found || err != nil {
		return answer, err
	}
	if path := d.unclaimed[task.ID]; path != "" && !disk.Exists(task.OutputFile) {
		reply, err := readReply(path)
		if err == nil {
			answer.Value, err = c.Accept(reply, task.Workspace)
		}
		if err == nil { // and otherwise it is asked for as usual
			return answer, d.job.Remember(task.ID, answer.Value)
		}
	}
	markFresh(ctx)
	reply, err := d.Do(ctx, Request{
		Task: task, About: c.About,
		Prepare: func() error { return d.furnish(task, c.Furnish) },
		Accept: func(reply Reply) (err error) {
			answer.Value, err = c.Accept(reply, task.Workspace)
			return err
		},
	})
	if err != nil {
		if d.Driven() && !c.Writes {
			_ = disk.RemoveAll(task.Workspace) // the next attempt makes it anew
		}
		return answer, d.note(task, c.About, err)
	}
	if err := d.job.Remember(task.ID, answer.Value); err != nil {
		return answer, err
	}
	if d.Driven() && d.job.Kept() {
		err = os.WriteFile(task.OutputFile, []byte(reply.Text), 0o600)
	} else if !d.Driven() {
		err = d.meter.add(contract.Usage{Calls: 1}) // a hand-off counts once, however often it is looked for
	}
	if !c.Writes {
		err = errors.Join(err, disk.RemoveAll(task.Workspace))
	}
	return answer, errors.Join(err, disk.RemoveAll(task.Sandbox.Tmp))
}

// taskFor names a call by a digest, which tells the agent nothing about the arm that it is in.
func taskFor[T any](d *Desk, c Call[T]) (Task, error) {
	input, err := json.Marshal(c.Input)
	model := d.options.Model
	if c.Judge && d.options.JudgeModel != "" {
		model = d.options.JudgeModel
	}
	id := c.Role + "-" + digest.Of(c.Prompt, c.Input, c.Key, c.Invoke, model, d.setup)[:16]
	dir, workspace := filepath.Join(d.job.Dir(), tasksDir, id), filepath.Join(d.workspaces, id)
	return Task{
		Task: contract.Task{ID: id, Role: c.Role, Prompt: c.Prompt, Input: input, Workspace: workspace, OutputFile: filepath.Join(dir, replyFile), OutputSchema: c.Schema},
		Dir:  dir, ReadOnly: !c.Writes, Reads: c.Reads, Judge: c.Judge, Skill: c.Skill, Invoke: c.Invoke, Timeout: c.Timeout,
		Sandbox: d.Confinement(workspace, filepath.Join(dir, "tmp")), Ledger: d.Ledger(),
	}, err
}

// furnish makes a task's workspace new, unless the caller's agent may be at work in it.
func (d *Desk) furnish(task Task, fill func(string) error) error {
	if !d.Driven() && disk.Exists(task.File()) && (disk.Exists(task.Workspace) || task.ReadOnly && disk.Exists(task.OutputFile)) {
		return nil
	}
	// A task's file says that its workspace is whole, and a reply is about the workspace that it was made in.
	err := errors.Join(disk.RemoveAll(task.File()), disk.RemoveAll(task.OutputFile), disk.RemoveAll(task.Workspace), os.Mkdir(task.Workspace, 0o755))
	if err == nil && d.Traced {
		err = os.MkdirAll(task.Sandbox.Tmp, 0o700)
	}
	if err == nil && fill != nil {
		err = fill(task.Workspace)
	}
	return err
}

// Discard removes the workspace of a call that wrote to it, unless the job is kept.
func (d *Desk) Discard(workspace string) error {
	if d.job.Kept() {
		return nil
	}
	return disk.RemoveAll(workspace)
}
