package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/skill"
)

// answerInput is all that an answering agent is told.
type answerInput struct {
	Question string `json:"question"`
}

// answerAll has each question answered, and each answer judged as soon as it is there.
func answerAll(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	set, err := dataset.Reload(s.Eval.Dataset, s.Manifest.DatasetID)
	if err != nil {
		return nil, err
	}
	sections, trials := set.Sections(), s.Manifest.Trials
	n := len(set.Questions) * trials
	all := answered{Answers: make([]answer, n), Judgments: make([]judgment, n)}
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		calls := fmt.Sprintf("up to %d calls for %d questions", 2*n, len(set.Questions))
		if s.Manifest.Skill != nil {
			calls += ", and one for each that falls short,"
		}
		b.Announce(ctx, calls)
		err := b.Each(n, func(u *batch.Unit, i int) error {
			q := set.Questions[i/trials]
			at := attempt{q.ID, closedBook, i%trials + 1}
			if s.Manifest.Skill != nil {
				at.Condition = withSkill
			}
			about := fmt.Sprintf("question %s, trial %d", q.ID, at.Trial)
			given, err := batch.Do(ctx, u, s.answerCall(job, b, q, at, about))
			if err != nil {
				return err
			}
			grade, err := judge.Grade(ctx, u, judge.Request{Input: dataset.JudgeInput(q, sections[q.SectionID], given.Value.Answer), Key: given.ID, About: about})
			if err == nil {
				all.Answers[i], all.Judgments[i] = answer{at, given.Value}, judgment{at, judge.Score(grade, q.ForJudge()), grade}
			}
			return err
		})
		if all.Caveats = b.Caveats(); err != nil {
			return err
		}
		return job.Remember(answeredKey, all)
	})
}

// answerCall has the same prompt under both conditions.
func (s *state) answerCall(job *flow.Job, b *batch.Batch, q dataset.Question, at attempt, about string) batch.Call[said] {
	in := answerInput{q.Question}
	call := batch.Call[said]{Role: "answer", Prompt: prompt.Render("answer", in), Input: in, Key: []any{at, s.Manifest.Skill}, About: "answering " + about}
	if s.Manifest.Skill != nil {
		call.Skill, call.Invoke = s.Manifest.Skill.Name, s.Manifest.Invocation == Explicit
		call.Populate = func(workspace string) error {
			return skill.CopyAll(stagedSkill(job), filepath.Join(workspace, b.Info().SkillsDir, call.Skill))
		}
	}
	call.Accept = func(reply agent.Reply, workspace string) (said, error) {
		text, err := batch.AcceptText(reply, workspace)
		a := said{Answer: text, Outside: batch.PathsOutside(reply, workspace), Usage: reply.Usage}
		if b.Info().ReportsTools && call.Skill != "" && !call.Invoke {
			a.SkillLoaded = new(slices.Contains(reply.Skills, call.Skill))
		}
		return a, err
	}
	return call
}
