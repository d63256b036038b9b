package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/rules"
)

// checkSecrets looks for a variable that the steps had and this call lacks.
// Its value is stored nowhere, so it could not be redacted from what the agent wrote.
func checkSecrets(ctx context.Context, s *state, steps []observe.Step) error {
	for _, name := range s.Env.Unset() {
		hadIt := func(step observe.Step) bool { return !slices.Contains(step.Unset, name) }
		if !slices.ContainsFunc(steps, hadIt) {
			continue
		}
		if s.Options.recordsForUser() {
			return contract.Errorf(contract.CodeResume, "%s was set for the agent's commands but is not now, "+
				"so it cannot be kept out of the recording; set it, and resume again", name).Retry()
		}
		zerolog.Ctx(ctx).Warn().Msgf(
			"%s is not set for this call, so its value is not redacted from what the agent wrote", name)
	}
	return nil
}

// bypassedExec reports whether the agent ran the skill where no recording could see it.
func bypassedExec(run recording.Taped) bool {
	return slices.ContainsFunc(run.Skill.Summarize(run.Bypassed), func(s rules.Summary) bool { return s.RanSkill })
}

func saveScratchRecording(s *state, run recording.Taped) {
	if bypassedExec(run) {
		return
	}
	if rec, err := recording.Make(s.tape(), run); err == nil {
		_ = rec.Save(s.Options.recordingOf(s.Case.Path)) // the verdict stands without it
	}
}

func saveRecording(ctx context.Context, s *state, run recording.Taped) error {
	if !s.Options.recordsForUser() {
		saveScratchRecording(s, run)
		return nil
	}
	log := zerolog.Ctx(ctx)
	if bypassedExec(run) {
		log.Warn().Msg("the run was not recorded, since the agent ran the skill without exec " +
			"and a replay would prove nothing; record it again")
		return nil
	}
	if len(run.Steps) == 0 {
		if old, err := recording.Load(s.Case.Path); err == nil && len(old.Steps) > 0 {
			log.Warn().Msgf("this run has no observed steps, so %s was kept as it is; "+
				"delete it to replace it with such a run", recording.PathFor(s.Case.Path))
			return nil
		}
	}
	rec, err := recording.Make(s.tape(), run)
	if err == nil {
		err = rec.Save(s.Case.Path)
	}
	if errors.Is(err, recording.ErrTooLarge) { // no retry would help, and the verdict stands without it
		log.Warn().Msgf("the run was not recorded: %v", err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("saving the recording: %w", err)
	}
	s.Recorded = recording.PathFor(s.Case.Path)
	log.Info().Msgf("recorded the run in %s", s.Recorded)
	for _, step := range rec.Steps {
		for _, name := range step.Before.Unsaved {
			log.Warn().Msgf("%s was made outside exec and is not text of at most 1 MiB, so a replay will lack it", name)
		}
	}
	return nil
}
