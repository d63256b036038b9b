package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
)

// candidate is a baseline, with how its setup differs from a run's.
type candidate struct {
	dir, created string
	differences  []keptjob.Difference
}

// findBaseline returns the latest baseline with exactly the run's setup.
// If there is none, the error says how the nearest one differs.
func (s *state) findBaseline(ctx context.Context) (*results, error) {
	candidates, unreadable := rankBaselines(s.Eval.BaselineDir, s.Manifest.setup)
	var why string
	switch {
	case len(candidates) > 0 && len(candidates[0].differences) == 0:
		for _, err := range unreadable {
			zerolog.Ctx(ctx).Warn().Msgf("a baseline is passed over: %v", err)
		}
		return loadResults(candidates[0].dir, store.Baseline)
	case len(candidates) > 0:
		why = s.describeNearest(candidates[0])
	case len(unreadable) > 0:
		why = errors.Join(unreadable...).Error()
	default:
		why = "it has none"
	}
	return nil, contract.Errorf(contract.CodeInput,
		"no compatible baseline in %s: %s. Make one with: %s", s.Eval.BaselineDir, why, s.baselineCommand())
}

// rankBaselines returns the baselines in parent, the nearest to want first, and of equally near ones the latest.
// parent may also be a baseline itself.
func rankBaselines(parent string, want setup) (candidates []candidate, unreadable []error) {
	for _, dir := range append(store.List(parent), parent) {
		var m manifest
		err := store.ReadManifest(dir, store.Baseline, &m)
		theirs, _ := skillfid.Identify(dir)
		isOtherKind := m.Kind != "" && m.Kind != store.Baseline || theirs.IsResult()
		switch {
		case err == nil:
			c := candidate{dir: dir, created: m.Created, differences: want.differences(m.setup)}
			candidates = append(candidates, c)
		case theirs.Kind == skillfid.KindBaseline, dir != parent && !isOtherKind:
			unreadable = append(unreadable, err)
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(a.differences), len(b.differences)), cmp.Compare(b.created, a.created))
	})
	return candidates, unreadable
}

func (s *state) describeNearest(c candidate) string {
	var clauses []string
	for _, d := range c.differences {
		field := d.Field
		if field == "agent_version" && s.Options.Agent.Command != "" {
			field += " (a digest of the --agent-cmd line)"
		}
		clauses = append(clauses, fmt.Sprintf("%s is %q there and %q here", field, d.Theirs, d.Ours))
	}
	return fmt.Sprintf("the nearest is %s, but %s", c.dir, strings.Join(clauses, ", and "))
}

// baselineCommand returns the command line that makes a baseline for this run.
func (s *state) baselineCommand() string {
	who := s.Options.Agent
	flags := []struct{ name, value string }{
		{"--dataset", s.Eval.Dataset},
		{"--output-dir", s.Eval.BaselineDir},
		{"--work-dir", s.Options.WorkDir},
		{"--trials", strconv.Itoa(s.Eval.Trials)},
		{"--agent", who.Agent},
		{"--agent-cmd", secret.EnvRedactor().Replace(who.Command)},
		{"--model", who.Model},
		{"--judge-model", who.JudgeModel},
		{"--reasoning-effort", who.ReasoningEffort},
	}
	args := []string{"eval", "baseline"}
	for _, flag := range flags {
		if flag.value != "" {
			args = append(args, flag.name, flag.value)
		}
	}
	return self.Command(args...)
}
