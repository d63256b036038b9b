package eval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/skill"
)

// answerSheet is what answerAll saves for the next node.
type answerSheet struct {
	Answers   []answer   `json:"answers"`
	Judgments []judgment `json:"judgments"`
	Caveats   []string   `json:"caveats"`
}

// answerSheetKey is stored in paused jobs, so it must not change.
const answerSheetKey = "answered"

func loadAnswerSheet(job *flow.Job) (answerSheet, error) {
	var sheet answerSheet
	found, err := job.Recall(answerSheetKey, &sheet)
	if err != nil {
		return answerSheet{}, err
	}
	if !found {
		return answerSheet{}, errors.New("the job has lost its answers; run the command again with --fresh")
	}
	return sheet, nil
}

// answerAll has each question answered, and each answer judged as soon as it is there.
func answerAll(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	set, err := s.loadDataset()
	if err != nil {
		return nil, err
	}
	trials := s.Manifest.Trials
	total := len(set.Questions) * trials
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		calls := fmt.Sprintf("up to %d calls for %d questions", 2*total, len(set.Questions))
		if s.Manifest.Skill != nil {
			calls += ", and one for each that falls short,"
		}
		b.Announce(ctx, calls)

		e := examiner{
			agent:    b.Info(),
			sections: set.Sections(),
			skill:    s.Manifest.Skill,
			skillDir: skillCopyDir(job),
			explicit: s.Manifest.Invocation == explicitInvocation,
		}
		sheet := answerSheet{Answers: make([]answer, total), Judgments: make([]judgment, total)}
		err := b.Each(total, func(u *batch.Unit, i int) error {
			t, err := e.runTrial(ctx, u, set.Questions[i/trials], i%trials+1)
			if err != nil {
				return err
			}
			sheet.Answers[i] = t.answer
			sheet.Judgments[i] = t.judgment
			return nil
		})
		if err != nil {
			return err
		}
		sheet.Caveats = b.Caveats()
		return job.Remember(answerSheetKey, sheet)
	})
}

// examiner puts questions to an agent, and has the answers judged.
type examiner struct {
	agent    agent.Info
	sections map[string]corpus.Section

	// skill is nil for a baseline. Its files are in skillDir.
	skill    *skillInfo
	skillDir string
	// explicit tells the agent to use the skill.
	explicit bool
}

// answerInput is all that an answering agent is told.
type answerInput struct {
	Question string `json:"question"`
}

func (e examiner) runTrial(ctx context.Context, u *batch.Unit, q dataset.Question, number int) (trial, error) {
	at := attempt{QuestionID: q.ID, Condition: closedBook, Trial: number}
	if e.skill != nil {
		at.Condition = withSkill
	}
	given, err := batch.Do(ctx, u, e.answerCall(q, at))
	if err != nil {
		return trial{}, err
	}
	grade, err := judge.Grade(ctx, u, judge.Request{
		Input: q.JudgeInput(e.sections[q.SectionID], given.Value.Answer),
		Key:   given.ID,
		About: at.describe(),
	})
	if err != nil {
		return trial{}, err
	}
	return trial{
		answer:   answer{attempt: at, response: given.Value},
		judgment: judgment{attempt: at, Score: judge.Score(grade, q.JudgeRubric()), Grade: grade},
	}, nil
}

func (a attempt) describe() string {
	return fmt.Sprintf("question %s, trial %d", a.QuestionID, a.Trial)
}

// answerCall has the same prompt under both conditions, so that only the skill can make a difference.
func (e examiner) answerCall(q dataset.Question, at attempt) batch.Call[response] {
	input := answerInput{Question: q.Question}
	call := batch.Call[response]{
		Role:   "answer",
		Prompt: prompt.Render("answer", input),
		Input:  input,
		Key:    []any{at, e.skill},
		About:  "answering " + at.describe(),
		Accept: e.accept,
	}
	if e.skill != nil {
		call.Skill = e.skill.Name
		call.Invoke = e.explicit
		call.Populate = e.installSkill
	}
	return call
}

func (e examiner) installSkill(workspace string) error {
	return skill.CopyAll(e.skillDir, filepath.Join(workspace, e.agent.SkillsDir, e.skill.Name))
}

func (e examiner) accept(reply agent.Reply, workspace string) (response, error) {
	text, err := batch.AcceptText(reply, workspace)
	if err != nil {
		return response{}, err
	}
	r := response{Answer: text, Outside: batch.PathsOutside(reply, workspace), Usage: reply.Usage}
	if e.agent.ReportsTools && e.skill != nil && !e.explicit {
		r.SkillLoaded = new(slices.Contains(reply.Skills, e.skill.Name))
	}
	return r, nil
}
