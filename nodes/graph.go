// Package nodes is the verification of one case: seven nodes on the resumable
// runner, two of which wait for an agent.
package nodes

import (
	"context"
	"path/filepath"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/casefile"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/jobenv"
)

// FlowName is what flow.Job.Flow returns for a verification.
const FlowName = "verify"

const (
	nodeAgentRun    = "agent_run"
	nodeAgentReport = "agent_report"
)

var graph = flow.Flow[state]{
	Name: FlowName,
	Nodes: []flow.Node[state]{
		{Name: "isolate_env", Run: isolateEnv},
		{Name: "copy_skill", Run: copySkill},
		{Name: "install_deps", Run: installDeps},
		{Name: "preflight", Run: preflight},
		{Name: nodeAgentRun, Run: agentRun},
		{Name: "verify_artifact", Run: verifyArtifact},
		{Name: nodeAgentReport, Run: agentReport},
	},
	Release: func(job *flow.Job, s *state) []string {
		jobenv.LedgerIn(flow.PrivateDir(job.Dir())).Reap()
		return append(s.Keep, reportFile)
	},
}

// Options say how to verify. They are stored with the job, and the zero value of each is its default.
type Options struct {
	// Python names the interpreter for the venv.
	Python string `json:"python,omitempty"`
	// Installer is "auto", "pip" or "uv".
	Installer      string        `json:"installer,omitempty"`
	NoInstall      bool          `json:"no_install,omitempty"`
	InstallTimeout time.Duration `json:"install_timeout_ns,omitempty"`
}

// Start creates a job below root for the case file at casePath, and returns it locked.
func Start(ctx context.Context, root, casePath string, options Options) (*flow.Job, error) {
	c, err := casefile.Load(ctx, casePath)
	if err != nil {
		return nil, err
	}
	// A resume may come from another directory.
	if options.Python != "" && options.Python != filepath.Base(options.Python) {
		if options.Python, err = filepath.Abs(disk.ExpandHome(options.Python)); err != nil {
			return nil, err
		}
	}
	return graph.Start(root, state{Options: options, Case: c})
}

// Run carries a job on until it waits for an agent or ends; see flow.Flow.Run.
func Run(ctx context.Context, job *flow.Job) (*contract.Result, *flow.Suspension, error) {
	if s, _, _, err := graph.ReadState(job.Dir()); err == nil {
		if err := s.checkPlace(job.Dir()); err != nil {
			return nil, nil, err
		}
	}
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	result := &contract.Result{WorkDir: job.Dir(), ReportPath: filepath.Join(job.Dir(), reportFile), Verify: s.Summary}
	for _, name := range s.Artifacts {
		if path := filepath.Join(job.Dir(), name); disk.Exists(path) {
			result.Artifacts = append(result.Artifacts, path)
		}
	}
	return result, nil, nil
}
