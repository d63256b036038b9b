package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill"
)

// SmokeFlowName is what flow.Job.Flow returns for smoke.
const SmokeFlowName = "smoke"

var smokeGraph = flow.Flow[state]{
	Name:    SmokeFlowName,
	Nodes:   []flow.Node[state]{{Name: "try_skills", Run: trySkills}, {Name: "write_reports", Run: writeReports}},
	Release: release,
}

// StartSmoke is Start for the skills in or below paths, whose documented commands are tried.
func StartSmoke(ctx context.Context, root string, paths []string, o Options) (*flow.Job, error) {
	o.Verify.Smoke = true
	if err := o.Verify.Check(); err != nil {
		return nil, err
	}
	if err := agent.CheckLimits(o.Verify.Agent.AgentLimits); err != nil {
		return nil, err
	}
	if o.Policy.UpdateBaseline && o.Shard.String() != "" {
		return nil, contract.Errorf(contract.CodeUsage, "shards would overwrite each other's baseline; update it without --shard")
	}
	wanted := lint.Selection{ChangedSince: o.ChangedSince, Alone: o.Verify.Alone, Policies: policy.NewFinder(o.Policy)}
	found, notes, err := wanted.Find(ctx, paths)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 { // which needs no sandbox, and still gets its reports
		return start(ctx, smokeGraph, root, state{Options: o, Notes: notes})
	}
	unsealed, err := jobenv.CheckSeal(ctx, o.Verify.Sandbox)
	if err != nil {
		return nil, err
	}
	if unsealed != "" {
		notes = append(notes, unsealed)
	}
	entries := make([]entry, len(found))
	for i, f := range found {
		entries[i] = entry{Name: f.Path, Path: f.Dir}
		if f.Fetched { // its folder is another each time
			entries[i].ID = f.Path
		}
	}
	return start(ctx, smokeGraph, root, state{Options: o, Cases: identified(entries, identifySkill), Notes: notes})
}

// DescribeSmoke fills in the skill of a job that has only one.
func DescribeSmoke(job *contract.JobStatus) {
	if s, ok := smokeGraph.Stored(job.WorkDir); ok && len(s.Cases) == 1 {
		job.Skill = filepath.Base(s.Cases[0].Path)
	}
}

// identifySkill goes by SKILL.md, since the folder may be the top of its repository.
func identifySkill(dir string) string {
	return filepath.Dir(identify(filepath.Join(dir, skill.FileName)))
}

// skills returns the results as those of smoke.
func (c *collected) skills() report.Smoke {
	results := c.Suite.Cases
	order := make([]int, len(results))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(results[a].Case, results[b].Case) })
	baselining, notes := policy.Summarize(c.checked, c.updated)
	s := report.Smoke{
		Smoke:   contract.Smoke{Notes: slices.Concat(notes, c.notes), Baselining: baselining, Shard: c.Shard, Out: c.Out},
		Details: func(i int) (*report.Details, error) { return c.Details(order[i]) },
	}
	for _, i := range order {
		r := results[i]
		s.Skills = append(s.Skills, contract.SmokedSkill{
			Path:       r.Case,
			Name:       r.Skill,
			Verdict:    r.Verdict,
			Reason:     r.Reason,
			Findings:   r.Findings,
			Commands:   c.commands[i],
			WorkDir:    r.WorkDir,
			Cached:     r.Cached,
			DurationMS: r.DurationMS,
			Error:      r.Error,
			Conditions: r.Conditions,
		})
	}
	return s
}

// judgeSmoke returns the error for skills that failed. A shard that can be merged leaves that to merge.
func judgeSmoke(s contract.Smoke) error {
	failed := s.Count(contract.VerdictFail)
	if failed == 0 || s.Shard != "" && s.Out != "" {
		return nil
	}
	return contract.Errorf(contract.CodeNotPassed,
		"%d of %d skills failed; each finding in data.skills has a fix", failed, len(s.Skills))
}

// untriable returns the first skill's error if every skill met one. To exit 0 then would hide that nothing was checked.
func (c *collected) untriable() error {
	results := c.Suite.Cases
	concluded := func(r contract.CaseResult) bool { return r.Error == nil || r.Verdict == contract.VerdictFail }
	if !c.smoke || c.Shard != "" || len(results) == 0 || slices.ContainsFunc(results, concluded) {
		return nil
	}
	return results[0].Error
}
