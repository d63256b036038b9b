package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// Names in a job with many tasks.
const (
	tasksDir  = "tasks"
	replyFile = "reply.txt"
	// WorkspacesDir is where a job keeps its workspaces, unless they have to be elsewhere.
	WorkspacesDir = "workspaces"
)

// Desk serves a node that has many tasks. The node is written as if each call
// simply returned: finished ones are answered from the job, and in a hand-off
// the others return ErrWaiting and are listed together in one brief.
type Desk struct {
	*Session
	job        *flow.Job
	workspaces string
	sandbox    proc.Sandbox
	setup      string
	// inherit, if set, looks for a call's result in earlier jobs.
	inherit func(key string) bool
	// unclaimed has the files of the replies that were handed in to earlier jobs, by task.
	unclaimed map[string]string
	// calls has a *sync.Mutex for each task, since two that are the same in all are one.
	calls sync.Map

	mu      sync.Mutex
	waiting []contract.TaskRef
	faults  []string
}

// Site says where a job's tasks are done. It is stored with the job.
type Site struct {
	// Workspaces is the directory for them; by default WorkspacesDir in the job.
	Workspaces string `json:"workspaces,omitempty"`
	// Sandbox is the kind that confines a CLI to its workspace, and Hidden what it must not read besides the home and the jobs.
	Sandbox string   `json:"sandbox,omitempty"`
	Hidden  []string `json:"hidden,omitempty"`
	// Reuse takes finished calls from the flow's earlier jobs, if they were made with the same Setup.
	Reuse bool   `json:"reuse,omitempty"`
	Setup string `json:"setup,omitempty"`
}

// AtDesk runs the work of the current node, and turns how that ended into the node's result.
func AtDesk(ctx context.Context, job *flow.Job, options contract.AgentOptions, site Site, work func(*Desk) error) (*flow.Suspension, error) {
	session, err := Open(ctx, job, options)
	if err != nil {
		return nil, err
	}
	d := &Desk{Session: session, job: job, setup: site.Setup, workspaces: cmp.Or(site.Workspaces, filepath.Join(job.Dir(), WorkspacesDir))}
	d.Ledger().Reap() // the agents of a run that was killed
	if err := os.MkdirAll(d.workspaces, 0o700); err != nil {
		return nil, err
	}
	if d.workspaces, err = disk.Real(d.workspaces); err != nil {
		return nil, err
	}
	if site.Reuse {
		d.inherit = job.Inherit()
	}
	if site.Reuse && !d.Driven() {
		d.unclaimed = repliesBeside(job)
	}
	hidden := slices.Concat(site.Hidden, []string{filepath.Dir(job.Dir()), filepath.Dir(d.workspaces)})
	// A job with workspaces elsewhere runs no checks, so only a CLI needs the sandbox.
	if d.Traced || site.Workspaces == "" {
		if d.sandbox, err = jobenv.Confine(ctx, site.Sandbox, d.workspaces, hidden); err != nil {
			return nil, contract.AsError(err).Retry()
		}
	}
	if err := work(d); !errors.Is(err, ErrWaiting) {
		return nil, err
	}
	if slices.Sort(d.faults); len(d.faults) > 0 {
		return nil, contract.Errorf(contract.CodeDeliver, "these replies were not accepted; have each written again, then run: %s\n- %s",
			job.ResumeCmd(), strings.Join(slices.Compact(d.faults), "\n- ")).Retry()
	}
	return d.suspend()
}

// repliesBeside finds the replies in the other jobs of a flow, which one that was never resumed has not taken in.
func repliesBeside(job *flow.Job) map[string]string {
	root, found := filepath.Dir(job.Dir()), map[string]string{}
	names, _ := fs.Glob(os.DirFS(root), filepath.Join(job.Flow()+"-*", tasksDir, "*", replyFile)) // the pattern is valid
	for _, name := range names {
		if path := filepath.Join(root, name); !disk.Within(job.Dir(), path) {
			found[filepath.Base(filepath.Dir(name))] = path
		}
	}
	return found
}

// Ledger is the job's.
func (d *Desk) Ledger() proc.Ledger { return jobenv.LedgerIn(flow.PrivateDir(d.job.Dir())) }

// Confinement returns the job's sandbox for a command that may write to workspace, and has tmp as its /tmp.
func (d *Desk) Confinement(workspace, tmp string) proc.Sandbox {
	s := d.sandbox
	s.Writable, s.Tmp = []string{workspace, tmp}, tmp
	return s
}

// briefing is what the text of a hand-off is made from.
type briefing struct {
	contract.TasksBrief
	contract.AgentOptions
}

// Has reports whether any of the tasks has a role.
func (b briefing) Has(role string) bool {
	return slices.ContainsFunc(b.Tasks, func(t contract.TaskRef) bool { return t.Role == role })
}

func (d *Desk) suspend() (*flow.Suspension, error) {
	slices.SortFunc(d.waiting, func(a, b contract.TaskRef) int { return cmp.Compare(a.ID, b.ID) })
	brief := contract.TasksBrief{
		Brief: contract.Brief{Node: d.job.Node(), WorkDir: d.job.Dir(), BriefPath: filepath.Join(d.job.Dir(), "_tasks_brief.json"), ResumeCmd: d.job.ResumeCmd()},
		Tasks: slices.Compact(d.waiting),
	}
	brief.Instructions = prompt.Render("hand_off", briefing{brief, d.options})
	return &flow.Suspension{Brief: brief}, disk.WriteJSON(brief.BriefPath, brief)
}

// note takes in why a task has no result yet, and returns the error for its caller.
func (d *Desk) note(task Task, about string, err error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	known, _ := errors.AsType[*contract.Error](err)
	switch {
	case errors.Is(err, ErrWaiting):
		d.waiting = append(d.waiting, contract.TaskRef{ID: task.ID, Role: task.Role, TaskFile: task.File(), OutputFile: task.OutputFile})
	case known != nil && known.Code == contract.CodeDeliver:
		d.faults = append(d.faults, fmt.Sprintf("%s: %s", task.OutputFile, strings.TrimPrefix(known.Message, task.OutputFile+": ")))
	case known != nil && known.Code == contract.CodeAgent && Halt(err) == nil:
		return contract.Errorf(contract.CodeAgent, "%s: %w", about, err).Retry()
	default:
		return err
	}
	return ErrWaiting
}

// Caveats says what the agent could have read that it should not.
func (d *Desk) Caveats() []string {
	switch {
	case !d.Traced:
		return nil
	case d.sandbox.Kind == proc.SandboxOff:
		return []string{"no sandbox confined the agent, so it could read the answers; only its transcript was checked for that"}
	case d.sandbox.Kind == proc.SandboxLandlock && disk.Within("/tmp", d.job.Dir()):
		return []string{"Landlock cannot hide what is below /tmp, as this job is; install bubblewrap, or move --work-root"}
	}
	return nil
}

// Release is the flow.Flow.Release of a job that has used a Desk and leaves nothing behind.
func Release[S any](job *flow.Job, _ *S) []string {
	jobenv.LedgerIn(flow.PrivateDir(job.Dir())).Reap()
	return nil
}
