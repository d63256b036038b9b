package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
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
	return s.AtDesk(ctx, job, func(d *agent.Desk) error {
		calls := fmt.Sprintf("up to %d calls for %d questions", 2*n, len(set.Questions))
		if s.Manifest.Skill != nil {
			calls += ", and one for each that falls short,"
		}
		d.Announce(ctx, calls)
		err := d.Each(ctx, n, func(ctx context.Context, i int) error {
			q := set.Questions[i/trials]
			at := attempt{q.ID, closedBook, i%trials + 1}
			if s.Manifest.Skill != nil {
				at.Condition = withSkill
			}
			about := fmt.Sprintf("question %s, trial %d", q.ID, at.Trial)
			given, err := agent.Ask(ctx, d, s.answerCall(job, d, q, at, about))
			if err != nil {
				return err
			}
			grade, err := judge.Grade(ctx, d, judge.Request{Input: dataset.JudgeInput(q, sections[q.SectionID], given.Value.Answer), Key: given.ID, About: about})
			if err == nil {
				all.Answers[i], all.Judgments[i] = answer{at, given.Value}, judgment{at, judge.Score(grade, q.ForJudge()), grade}
			}
			return err
		})
		if all.Caveats = d.Caveats(); err != nil {
			return err
		}
		return job.Remember(answeredKey, all)
	})
}

// answerCall has the same prompt under both conditions.
func (s *state) answerCall(job *flow.Job, d *agent.Desk, q dataset.Question, at attempt, about string) agent.Call[said] {
	in := answerInput{q.Question}
	call := agent.Call[said]{Role: "answer", Prompt: prompt.Render("answer", in), Input: in, Key: []any{at, s.Manifest.Skill}, About: "answering " + about}
	if s.Manifest.Skill != nil {
		call.Skill, call.Invoke = s.Manifest.Skill.Name, s.Manifest.Invocation == Explicit
		call.Furnish = func(workspace string) error {
			return skill.CopyAll(stagedSkill(job), filepath.Join(workspace, d.SkillsDir, call.Skill))
		}
	}
	call.Accept = func(reply agent.Reply, workspace string) (said, error) {
		text, err := agent.Words(reply, workspace)
		a := said{Answer: text, Outside: reply.Outside(workspace), Usage: reply.Usage}
		if d.Traced && call.Skill != "" && !call.Invoke {
			a.SkillLoaded = new(slices.Contains(reply.Skills, call.Skill))
		}
		return a, err
	}
	return call
}
