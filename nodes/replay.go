package nodes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/rules"
)

// replayRun stands in for the agent of agent_run, and delivers as one does.
func replayRun(ctx context.Context, job *flow.Job, s *state) error {
	rec, err := recording.Load(s.Options.recordingOf(s.Case.Path))
	if err != nil {
		return err
	}
	if steps, _ := s.log().Steps(s.Env); len(steps) > 0 {
		if err := rewind(ctx, job, s); err != nil {
			return err
		}
	}
	baseline, err := s.baseline()
	if err != nil {
		return err
	}
	stage, err := s.stage(ctx, baseline)
	if err != nil {
		return err
	}
	stage.Status = job.Progress().Status
	stage.Update = s.Options.Update
	stage.Survey = s.Options.Update
	stage.Again = func(ctx context.Context, n int) (recording.Results, error) { return playAgain(ctx, s, rec, n) }
	replayed, err := rec.Replay(ctx, stage)
	if err != nil {
		return err
	}
	s.Replayed = replayed.Findings
	s.Standing = replayed.Standing
	if err := disk.WriteJSON(s.private(replayFile), replayNotes{replayed.Update, imagesOf(replayed.Changes)}); err != nil {
		return err
	}
	if err := disk.WriteJSON(s.path(runRecordFile), replayed.Record); err != nil {
		return err
	}
	return acceptRun(ctx, s)
}

func (s *state) stage(ctx context.Context, baseline *evidence.Baseline) (recording.Stage, error) {
	published, err := baseline.Skill(ctx, s.Env, s.Case.SkillDir, nil)
	return s.stageFor(published, baseline), err
}

func (s *state) stageFor(published *rules.Skill, baseline *evidence.Baseline) recording.Stage {
	return recording.Stage{
		Env:           s.Env,
		Case:          s.Case,
		Skill:         published,
		SkillDigest:   baseline.Digest(),
		ShippedDigest: baseline.ShippedDigest(),
		Untraced:      s.Options.untraced(),
		Log:           s.log(),
		Reserved:      reserved,
	}
}

// clockOf returns the variables of the nth further replay. They take turns between the time of the recording
// and today, in zones that are a day apart. What depends on the date then differs, and shows itself to be noise.
func clockOf(rec *recording.Recording, n int) []string {
	vars := []string{"TZ=" + []string{"UTC", "Etc/GMT-14", "Etc/GMT+12"}[n%3]}
	if n%2 == 0 && !rec.Time.IsZero() {
		vars = append(vars, fmt.Sprint(lang.ClockVariable, "=", rec.Time.Unix()))
	}
	return vars
}

// playAgain plays a recording in a side job.
func playAgain(ctx context.Context, s *state, rec *recording.Recording, n int) (results recording.Results, err error) {
	s.Env.Ledger.Reap() // a server of the first replay would be in the way
	defer clearSideJobs(s)
	err = inSideJob(ctx, s, "", func(side *state) error {
		side.Env.Vars = append(side.Env.Vars, clockOf(rec, n)...)
		sk, err := side.skill()
		if err != nil {
			return err
		}
		baseline, err := evidence.TakeBaseline(ctx, side.Env, sk)
		if err != nil {
			return err
		}
		stage, err := side.stage(ctx, baseline)
		if err != nil {
			return err
		}
		stage.Survey = s.Options.Update
		results, _, err = rec.Play(ctx, stage)
		return err
	})
	return results, err
}

// replayNotes is what a replay leaves for verify_artifact, beside its findings.
type replayNotes struct {
	Update *recording.Update    `json:"update,omitempty"`
	Images []report.ImageChange `json:"images,omitempty"`
}

// replayNotes is empty for a job that is no replay, or that an earlier release began.
func (s *state) replayNotes() (notes replayNotes, err error) {
	if err = disk.ReadJSON(s.private(replayFile), &notes); errors.Is(err, fs.ErrNotExist) {
		return notes, nil
	}
	return notes, err
}

func imagesOf(changes []recording.Change) (images []report.ImageChange) {
	for _, c := range changes {
		if c.Before.Form == output.Image && c.After.Form == output.Image {
			images = append(images, report.ImageChange{Name: c.Part, Before: c.Before.Thumbnail, After: c.After.Thumbnail})
		}
	}
	return images
}

// saveUpdate saves a recording with today's results, unless something else is wrong with the skill.
func saveUpdate(ctx context.Context, s *state, update *recording.Update) error {
	log := zerolog.Ctx(ctx)
	path := recording.PathFor(s.Case.Path)
	if update == nil || s.Judgment.Verdict != contract.VerdictPass {
		log.Warn().Msgf("%s was not updated, since more is wrong than a changed result", path)
		return nil
	}
	if err := update.Recording.Save(s.Case.Path); err != nil {
		return fmt.Errorf("saving the recording: %w", err)
	}
	s.Recorded = path
	s.Updated = update.Changes
	for _, change := range update.Changes {
		log.Info().Msgf("updated %s: %s", path, change)
	}
	if len(update.Changes) == 0 {
		log.Info().Msgf("no result in %s has changed", path)
	}
	return nil
}

// replayReport stands in for the agent of agent_report. It has no opinions to give.
func replayReport(s *state) error {
	return writeOwnReport(s,
		"# Replay\n\nThis is a replay: a recorded run was repeated against today's skill, with no model.\n",
		"Not assessed: a replay does not read SKILL.md.",
		"Results were compared with the recording's, as far as it has them. Nobody judged whether they are good.")
}
