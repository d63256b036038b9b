package suite

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/internal/verify/casefile"
)

// withoutExcluded drops the cases of the skills that a configuration excludes.
func withoutExcluded(ctx context.Context, all []entry, policies *policy.Finder) (cases []entry, err error) {
	silent := zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx) // a case's warnings are given when it runs
	for _, e := range all {
		var decided policy.Policy
		if c, unreadable := casefile.Load(silent, e.Path); unreadable == nil {
			if decided, err = policies.For(c.SkillDir); err != nil {
				return nil, err
			}
		}
		if !decided.Excluded() {
			cases = append(cases, e)
		}
	}
	if n := len(all) - len(cases); n > 0 {
		zerolog.Ctx(ctx).Info().Msgf("%s excludes the skills of %d of the %d cases", policy.ConfigFile, n, len(all))
	}
	return cases, nil
}

// applyPolicy leaves in a skill's result only what counts. read is nil if the skill could not be read.
func applyPolicy(p policy.Policy, read *analysis.Analysis, saved *result) {
	res := &saved.Result
	// A command that ran out of time, or lacked a package, may not have got as far as its fault.
	evidence := policy.Evidence{
		Conditions: res.Conditions,
		Incomplete: res.Error != nil || saved.Setup != "" || slices.ContainsFunc(res.Findings, isMachines),
	}
	if read != nil {
		evidence.Skill = read.Skill
	}
	findings, outcome := p.Apply(res.Findings, evidence)
	saved.Policy = outcome
	if slices.Equal(findings, res.Findings) {
		return
	}
	doubt := ""
	if res.Error != nil {
		doubt = tty.Message(res.Error)
	} else if res.Verdict == contract.VerdictInconclusive {
		doubt = res.Reason
	}
	res.Findings = findings
	res.Verdict, res.Reason = finding.Verdict(findings, contract.OutcomeDone, doubt)
}

func isMachines(f contract.Finding) bool { return f.Machine }

// concludePolicies writes the baseline if it is asked for, and notes the ignores that matched nothing.
func concludePolicies(job *flow.Job, s *state, policies *policy.Finder) error {
	all, err := s.results(job)
	if err != nil {
		return err
	}
	dirs := map[string]string{}
	for _, e := range s.Cases {
		dirs[e.Name] = e.Path
	}
	for i, skill := range all.checked {
		all.checked[i].Dir = dirs[skill.Path]
	}
	s.LastNotes, err = policies.Conclude(all.checked, all.Shard == "" && s.Options.ChangedSince == "")
	return err
}
