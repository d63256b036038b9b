package nodes

import (
	"context"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/smoke"
)

// smokeDemand stands where a case has what the user asks for.
const smokeDemand = "Try each documented command."

// StartSmoke creates a job below root that tries the documented commands of the skill in skillDir,
// and returns it locked. Run takes such a job to its end, with no agent.
func StartSmoke(root, skillDir string, options Options) (*flow.Job, error) {
	options.Smoke = true
	options, err := options.resolve()
	if err != nil {
		return nil, err
	}
	skillDir, err = filepath.Abs(skillDir)
	if err != nil {
		return nil, err
	}
	c := casefile.Case{Path: skillDir, SkillDir: skillDir, Demand: smokeDemand}
	return graph.Start(root, state{Options: options, Case: c})
}

// smokeRun stands in for the agent of agent_run, and does as the documents say.
func smokeRun(ctx context.Context, job *flow.Job, s *state) error {
	if steps, _ := s.log().Steps(s.Env); len(steps) > 0 {
		if err := rewind(ctx, job, s); err != nil {
			return err
		}
	}
	plan, err := s.plan()
	if err != nil {
		return err
	}
	err = plan.Play(ctx, smoke.Stage{
		Env:      s.Env,
		Log:      s.log(),
		Timeout:  s.Options.CommandTimeout,
		Untraced: s.Options.untraced(),
		Status:   job.Progress().Status,
	})
	if err != nil {
		return err
	}
	if err := disk.WriteJSON(s.private(planFile), plan); err != nil {
		return err
	}
	if err := disk.WriteJSON(s.path(runRecordFile), contract.RunRecord{}); err != nil {
		return err
	}
	return acceptRun(ctx, s)
}

// plan returns what preflight read from the documents, or nil if this is no smoke job.
func (s *state) plan() (*smoke.Plan, error) {
	if !s.Options.Smoke {
		return nil, nil
	}
	plan := new(smoke.Plan)
	return plan, disk.ReadJSON(s.private(planFile), plan)
}

// smokeReport stands in for the agent of agent_report.
func smokeReport(s *state) error {
	return writeOwnReport(s,
		"# Smoke test\n\nThe skill's documented commands were tried, with no model.\n",
		"Only the commands were tried. Nobody judged whether the text is clear.",
		"Not assessed: a command that ends well may still give a wrong result.")
}
