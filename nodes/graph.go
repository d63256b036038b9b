// Package nodes is the verification of one case: seven nodes on the resumable
// runner, two of which wait for an agent.
//
// Start creates a job, and Run takes it as far as it goes. A program that uses
// this package should set Options.Executable.
package nodes

import (
	"context"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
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
		source.LetGo(flow.PrivateDir(job.Dir()))
		return append(s.Keep, reportFile, details.File)
	},
}

// Start creates a job below root for the case file at casePath, and returns it locked.
func Start(ctx context.Context, root, casePath string, options Options) (*flow.Job, error) {
	load := func(ctx context.Context) (casefile.Case, error) { return casefile.Load(ctx, casePath) }
	return start(ctx, root, options, load)
}

func start(
	ctx context.Context, root string, options Options, load func(context.Context) (casefile.Case, error),
) (*flow.Job, error) {
	ctx, end := source.Scope(ctx, func() (string, error) { return root, nil })
	defer end()
	options, err := options.resolve()
	if err != nil {
		return nil, err
	}
	c, err := load(ctx)
	if err != nil {
		return nil, err
	}
	for _, warning := range finding.CheckIgnore(slices.Concat(c.Ignore, options.Ignore)) {
		zerolog.Ctx(ctx).Warn().Msg(warning)
	}
	if options.Replay {
		if _, err := recording.Load(options.recordingOf(c.Path)); err != nil {
			return nil, err
		}
	}
	if options.Executable == "" && !options.Replay && embedded() {
		zerolog.Ctx(ctx).Warn().Msgf("the briefs will tell the agent to call %s for exec and --resume; "+
			"unless it handles those, set Options.Executable to the %s command", self.Path(), contract.Tool)
	}
	// The baseline is for guards. An agent's run answers whether the skill works, known faults and all.
	isGuard := options.Replay && options.ScratchDir == ""
	flags := policy.Flags{FailOn: options.FailOn, Conditions: options.Conditions, NoBaseline: !isGuard}
	decided, err := policy.NewFinder(flags).For(c.SkillDir)
	if err != nil {
		return nil, err
	}
	if isGuard {
		options.Conditions = decided.Conditions
	}
	job, err := graph.Start(root, state{Options: options, Case: c, Policy: decided})
	if err != nil {
		return nil, err
	}
	err = job.SetExecutable(options.Executable)
	if err == nil && c.Source != "" {
		err = source.Hold(ctx, flow.PrivateDir(job.Dir()))
	}
	if err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}

// embedded reports whether the running program is another than skill-publish-verify.
func embedded() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && !strings.Contains(info.Path, "/cmd/"+contract.Tool)
}

// Run carries a job on until it waits for an agent or ends; see flow.Flow.Run.
// A strict job that did not pass returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Result, *flow.Suspension, error) {
	return run(ctx, job, runtime{keys: new(secret.Keyring)})
}

func run(ctx context.Context, job *flow.Job, r runtime) (*contract.Result, *flow.Suspension, error) {
	if before, err := graph.Peek(job.Dir()); err == nil {
		if err := before.State.checkPlace(job.Dir()); err != nil {
			return nil, nil, err
		}
	}
	release := source.HeldBy(flow.PrivateDir(job.Dir()))
	defer release()
	s, suspension, err := r.bind().Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	result := s.result(ctx, job.Dir())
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

// result describes the job in dir, which has ended.
func (s *state) result(ctx context.Context, dir string) *contract.Result {
	result := &contract.Result{
		WorkDir:       dir,
		ReportPath:    filepath.Join(dir, reportFile),
		Verify:        s.Summary,
		Judgment:      s.Judgment,
		RecordingPath: s.Recorded,
		Updated:       s.Updated,
		Agent:         s.Agent,
	}
	result.Findings, result.Omitted = finding.Bound(result.Findings, maxResultFindings)
	for _, name := range s.Artifacts {
		if path := filepath.Join(dir, name); disk.Exists(path) {
			result.Artifacts = append(result.Artifacts, path)
		} else {
			zerolog.Ctx(ctx).Warn().Msgf("the artifact %s was moved or deleted after it was accepted", name)
		}
	}
	return result
}
