package lint

import (
	"cmp"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
)

// included gives each target its policy, and drops those that it excludes. policies may be nil.
func included(all []target, policies *policy.Finder) (targets []target, notes []string, err error) {
	if policies == nil {
		return all, nil, nil
	}
	for _, t := range all {
		if t.policy, err = policies.For(t.dir); err != nil {
			return nil, nil, err
		}
		if !t.policy.Excluded() {
			targets = append(targets, t)
		}
	}
	if n := len(all) - len(targets); n > 0 {
		notes = append(notes, fmt.Sprintf("%s excludes %d of the %d skills", policy.ConfigFile, n, len(all)))
	}
	return targets, notes, nil
}

// applyPolicy leaves in a result only what counts. s is nil if the skill could not be read.
func (c *collection) applyPolicy(t target, s *skill.Skill, result *contract.LintedSkill) {
	if c.Policies == nil {
		return
	}
	evidence := policy.Evidence{Skill: s, Incomplete: s == nil || result.Error != nil, Conditions: result.Conditions}
	findings, outcome := t.policy.Apply(result.Findings, evidence)
	result.Findings = findings
	setVerdict(result)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.checked = append(c.checked, policy.Checked{Path: t.path, Dir: t.dir, Outcome: outcome})
}

// concludePolicies says what the policies did, and writes the baselines if it is asked to.
func (c *collection) concludePolicies() error {
	if c.Policies == nil {
		return nil
	}
	slices.SortFunc(c.checked, func(a, b policy.Checked) int { return cmp.Compare(a.Path, b.Path) })
	baselining, notes := policy.Summarize(c.checked, c.Policies.UpdateBaseline)
	repository, err := c.Policies.Conclude(c.checked, c.ChangedSince == "")
	c.result.Baselining = baselining
	c.result.Skipped = slices.Concat(c.result.Skipped, notes, repository)
	return err
}
