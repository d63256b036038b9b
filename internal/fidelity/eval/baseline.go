package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/bundle"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
)

// findBaseline returns the latest baseline with exactly the run's setup. The error for none names what the nearest one has otherwise.
func (s *state) findBaseline(ctx context.Context) (*results, error) {
	type candidate struct {
		dir, created string
		differences  []study.Difference
	}
	var all []candidate
	var unreadable []error
	// --baseline-dir may as well name the baseline itself.
	for _, dir := range append(bundle.List(s.Eval.BaselineDir), s.Eval.BaselineDir) {
		var m manifest
		if err := bundle.ReadManifest(dir, kindBaseline, &m); err == nil {
			all = append(all, candidate{dir, m.Created, s.Manifest.differences(m.setup)})
		} else if dir != s.Eval.BaselineDir && (m.Kind == kindBaseline || m.Kind == "") {
			unreadable = append(unreadable, err)
		}
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(len(a.differences)-len(b.differences), cmp.Compare(b.created, a.created))
	})
	if len(all) > 0 && len(all[0].differences) == 0 {
		for _, err := range unreadable {
			zerolog.Ctx(ctx).Warn().Msgf("a baseline is passed over: %v", err)
		}
		return load(all[0].dir, kindBaseline)
	}
	why := "it has none"
	if len(all) > 0 {
		var parts []string
		for _, d := range all[0].differences {
			if d.Field == "agent_version" && s.Options.Agent.Command != "" {
				d.Field += " (a digest of the --agent-cmd line)"
			}
			parts = append(parts, fmt.Sprintf("%s is %q there and %q here", d.Field, d.Theirs, d.Ours))
		}
		why = fmt.Sprintf("the nearest is %s, but %s", all[0].dir, strings.Join(parts, ", and "))
	} else if len(unreadable) > 0 {
		why = errors.Join(unreadable...).Error()
	}
	return nil, contract.Errorf(contract.CodeInput, "no compatible baseline in %s: %s. Make one with: %s", s.Eval.BaselineDir, why, s.baselineCommand())
}

func (s *state) baselineCommand() string {
	args, a := []string{"eval", "baseline"}, s.Options.Agent
	for _, flag := range [][2]string{
		{"--dataset", s.Eval.Dataset}, {"--output-dir", s.Eval.BaselineDir}, {"--work-dir", s.Options.WorkDir}, {"--trials", fmt.Sprint(s.Eval.Trials)},
		{"--agent", a.Agent}, {"--agent-cmd", secret.EnvRedactor().Replace(a.Command)}, {"--model", a.Model}, {"--judge-model", a.JudgeModel}, {"--reasoning-effort", a.ReasoningEffort},
	} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	return self.Command(args...)
}
