// Package batch serves a node that makes many agent calls. The node is written as if each
// call simply returned: finished ones are answered from the job, and in a hand-off the
// others return agent.ErrWaiting and are listed together in one brief.
package batch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// Names in a job with many tasks.
const (
	tasksDir  = "tasks"
	replyFile = "reply.txt"
	// WorkspacesDir is where a job keeps its workspaces, unless they have to be elsewhere.
	WorkspacesDir = "workspaces"
)

// Batch makes the calls of one node. It is safe for concurrent use.
type Batch struct {
	*agent.Session
	job        *flow.Job
	options    contract.AgentOptions
	workspaces string
	sandbox    proc.Sandbox
	setup      string
	// inherit, if set, copies a call's result from an earlier job, and reports whether one had it.
	inherit func(key string) bool
	// strayReplies has, by task, the reply files in earlier jobs that were never resumed.
	strayReplies map[string]string
	// locks has a *sync.Mutex for each task, so that identical calls are made once.
	locks sync.Map

	mu      sync.Mutex
	waiting []contract.TaskRef
	faults  []string
}

// Config says where a job's tasks are done. It is stored with the job.
type Config struct {
	// Workspaces is the directory for them; by default WorkspacesDir in the job.
	Workspaces string `json:"workspaces,omitempty"`
	// Sandbox is the kind that confines a CLI to its workspace.
	Sandbox string `json:"sandbox,omitempty"`
	// Hidden is what a CLI must not read, besides the home and the jobs.
	Hidden []string `json:"hidden,omitempty"`
	// Reuse takes finished calls from the flow's earlier jobs, if they were made with the same Setup.
	Reuse bool   `json:"reuse,omitempty"`
	Setup string `json:"setup,omitempty"`
}

// Run does the work of the current node, and turns how that ended into the node's result.
// The keys in the agent's login are added to keys.
func Run(
	ctx context.Context, job *flow.Job, options contract.AgentOptions, keys *secret.Keyring, config Config,
	work func(*Batch) error,
) (*flow.Suspension, error) {
	session, err := choose.Session(job, options, keys)
	if err != nil {
		return nil, err
	}
	b := &Batch{Session: session, job: job, options: options, setup: config.Setup}
	ledger(job).Reap() // the agents of a run that was killed
	if err := b.prepare(ctx, config); err != nil {
		return nil, err
	}
	if err := work(b); !errors.Is(err, agent.ErrWaiting) {
		return nil, err
	}
	return b.suspend()
}

func (b *Batch) prepare(ctx context.Context, config Config) (err error) {
	workspaces := cmp.Or(config.Workspaces, filepath.Join(b.job.Dir(), WorkspacesDir))
	if err := os.MkdirAll(workspaces, 0o700); err != nil {
		return err
	}
	b.workspaces, err = disk.Real(workspaces)
	if err != nil {
		return err
	}
	if config.Workspaces == "" { // its checks run programs there
		if err := jobenv.CheckRunsPrograms(b.job.Dir()); err != nil {
			return err
		}
	}
	if config.Reuse {
		b.inherit = b.job.Inherit()
	}
	if config.Reuse && !b.Driven() {
		b.strayReplies = repliesInOtherJobs(b.job)
	}
	// A job with workspaces elsewhere runs no checks, so only a CLI needs the sandbox.
	if config.Workspaces != "" && !b.Info().ReportsTools {
		return nil
	}
	hidden := slices.Concat(config.Hidden, []string{filepath.Dir(b.job.Dir()), filepath.Dir(b.workspaces)})
	b.sandbox, err = jobenv.Confine(ctx, config.Sandbox, b.workspaces, hidden)
	if err != nil {
		return contract.AsError(err).Retry()
	}
	return nil
}

// repliesInOtherJobs returns the reply files in the other jobs of a flow, by task.
func repliesInOtherJobs(job *flow.Job) map[string]string {
	root := filepath.Dir(job.Dir())
	pattern := filepath.Join(job.Flow()+"-*", tasksDir, "*", replyFile)
	names, _ := fs.Glob(os.DirFS(root), pattern) // the pattern is valid
	found := map[string]string{}
	for _, name := range names {
		if path := filepath.Join(root, name); !disk.Within(job.Dir(), path) {
			found[filepath.Base(filepath.Dir(name))] = path
		}
	}
	return found
}

func ledger(job *flow.Job) proc.Ledger { return jobenv.LedgerIn(flow.PrivateDir(job.Dir())) }

// Ledger returns the part of the job's ledger for the commands in a workspace.
func (b *Batch) Ledger(workspace string) proc.Ledger { return ledger(b.job).Part(workspace) }

// Sandbox returns the job's sandbox for a command that may write to workspace, and has tmp as its /tmp.
func (b *Batch) Sandbox(workspace, tmp string) proc.Sandbox {
	s := b.sandbox
	s.Writable = []string{workspace, tmp}
	s.Tmp = tmp
	return s
}

// Caveats says what the agent could have read that it should not.
func (b *Batch) Caveats() []string {
	switch {
	case !b.Info().ReportsTools:
		return nil
	case b.sandbox.Kind == proc.SandboxOff:
		return []string{
			"no sandbox confined the agent, so it could read the answers; only its transcript was checked for that",
		}
	case b.sandbox.Kind == proc.SandboxLandlock && disk.Within("/tmp", b.job.Dir()):
		return []string{
			"Landlock cannot hide what is below /tmp, as this job is; install bubblewrap, or move --work-root",
		}
	}
	return nil
}

// Release is the flow.Flow.Release of a job that has run a Batch and keeps no files.
func Release[S any](job *flow.Job, _ *S) []string {
	ledger(job).Reap()
	return nil
}
