// Package nodes is the verification of one case: seven nodes on the resumable
// runner, two of which wait for an agent.
package nodes

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/internal/verify/recording"
)

// FlowName is what flow.Job.Flow returns for a verification.
const FlowName = "verify"

const (
	nodeAgentRun    = "agent_run"
	nodeAgentReport = "agent_report"
)

// maxResultFindings keeps the final envelope short; the report has them all.
const maxResultFindings = 20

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
		return append(s.Keep, reportFile, details.File)
	},
}

// Start creates a job below root for the case file at casePath, and returns it locked.
func Start(ctx context.Context, root, casePath string, options Options) (*flow.Job, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	c, err := casefile.Load(ctx, casePath)
	if err != nil {
		return nil, err
	}
	for _, warning := range finding.CheckIgnore(slices.Concat(c.Ignore, options.Ignore)) {
		zerolog.Ctx(ctx).Warn().Msg(warning)
	}
	if options.Replay {
		if _, err := recording.Load(c.Path); err != nil {
			return nil, err
		}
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
// A strict job that did not pass returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Result, *flow.Suspension, error) {
	if before, err := graph.Peek(job.Dir()); err == nil {
		if err := before.State.checkPlace(job.Dir()); err != nil {
			return nil, nil, err
		}
	}
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	result := &contract.Result{WorkDir: job.Dir(), ReportPath: filepath.Join(job.Dir(), reportFile), Verify: s.Summary, Judgment: s.Judgment, RecordingPath: s.Recorded, Agent: s.Agent}
	if n := len(result.Findings); n > maxResultFindings {
		result.Findings, result.Omitted = result.Findings[:maxResultFindings], n-maxResultFindings
	}
	for _, name := range s.Artifacts {
		if path := filepath.Join(job.Dir(), name); disk.Exists(path) {
			result.Artifacts = append(result.Artifacts, path)
		} else {
			zerolog.Ctx(ctx).Warn().Msgf("the artifact %s was moved or deleted after it was accepted", name)
		}
	}
	if s.Options.HTML != "" {
		if err := writePage(s, result); err != nil {
			zerolog.Ctx(ctx).Warn().Msgf("%v; the report is in %s", err, result.ReportPath)
		}
	}
	if (s.Options.Strict || s.Options.Replay) && result.Verdict != contract.VerdictPass {
		err = finding.NotPassed(result.Judgment, result.ReportPath)
	}
	return result, nil, err
}
