package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// shownAt is where a diagnosing agent finds the skill: not where it would take it for guidance of its own.
const shownAt = "skill"

var categories = strings.Fields("skill_knowledge_gap skill_activation skill_retrieval interpretation application grounding answer_variability unknown")

type diagnoseInput struct {
	Question string            `json:"question"`
	Failed   []failedCriterion `json:"failed_criteria"`
	Evidence []sourceQuote     `json:"evidence"`
	Trials   []trialShown      `json:"trials"`
}

type failedCriterion struct {
	Criterion  string   `json:"criterion"`
	Rationales []string `json:"rationales"`
}

type sourceQuote struct {
	Document string `json:"document"`
	Quote    string `json:"quote"`
}

type trialShown struct {
	Answer      string  `json:"answer"`
	Score       float64 `json:"score"`
	SkillLoaded *bool   `json:"skill_loaded,omitempty"`
}

// diagnoseAndPublish asks why for each question that the skill did not always answer in full, and then publishes the run.
func diagnoseAndPublish(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	baseline, err := load(s.Baseline, kindBaseline)
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "the job needs %s back where it was: %w", s.Manifest.BaselineID, err).Retry()
	}
	set, r, err := s.gather(job, baseline)
	if err != nil {
		return nil, err
	}
	var inputs []diagnoseInput
	quotes, trials := set.Quotes(), r.trialsOf()
	for i, q := range set.Questions {
		if in := r.toDiagnose(q, trials[q.ID], quotes); len(in.Failed) > 0 {
			inputs = append(inputs, in)
			r.diagnoses = append(r.diagnoses, contract.LostQuestion{QuestionID: q.ID, Question: q.Question, Score: *r.summary.Questions[i].Skill})
		}
	}
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		if err := b.Each(len(inputs), func(u *batch.Unit, i int) error {
			answer, err := batch.Do(ctx, u, batch.WithJSONReply(batch.Call[contract.Diagnosis]{
				Role: "diagnose", Prompt: prompt.Render("diagnose", inputs[i]), Input: inputs[i], Key: s.Manifest.Skill, Judge: true, ReadsFiles: true,
				About: "diagnosing question " + r.diagnoses[i].QuestionID,
				Populate: func(workspace string) error {
					return skill.CopyAll(stagedSkill(job), filepath.Join(workspace, shownAt))
				},
			}, func(diagnosis *contract.Diagnosis) []string { return checkDiagnosis(diagnosis, stagedSkill(job)) }))
			r.diagnoses[i].Diagnosis = answer.Value
			return err
		}); err != nil {
			return err
		}
		return s.publish(ctx, job, r, kindRun)
	})
}

// toDiagnose gathers what went wrong in a question's trials with the skill.
func (r *results) toDiagnose(q dataset.Question, trials []int, quotes map[string]dataset.Evidence) diagnoseInput {
	in := diagnoseInput{Question: q.Question}
	trials = slices.DeleteFunc(slices.Clone(trials), func(i int) bool { return r.answers[i].Condition != withSkill })
	for _, i := range trials {
		in.Trials = append(in.Trials, trialShown{r.answers[i].Answer, r.judgments[i].Score, r.answers[i].SkillLoaded})
	}
	for c, criterion := range q.Rubric {
		failed := failedCriterion{Criterion: criterion.Criterion}
		for _, i := range trials {
			if grade := r.judgments[i].Criteria[c]; grade.Score < 1 {
				failed.Rationales = append(failed.Rationales, grade.Rationale)
			}
		}
		if len(failed.Rationales) == 0 {
			continue
		}
		in.Failed = append(in.Failed, failed)
		for _, id := range criterion.ItemIDs {
			if quote := (sourceQuote{quotes[id].Document, quotes[id].Quote}); !slices.Contains(in.Evidence, quote) {
				in.Evidence = append(in.Evidence, quote)
			}
		}
	}
	return in
}

// checkDiagnosis also makes its files relative to the skill in dir.
func checkDiagnosis(d *contract.Diagnosis, dir string) (problems []string) {
	if d.Category = strings.ToLower(strings.TrimSpace(d.Category)); !slices.Contains(categories, d.Category) {
		problems = append(problems, fmt.Sprintf("category is %q, and must be one of %s", d.Category, strings.Join(categories, ", ")))
	}
	for i := range d.FixTargets {
		file := &d.FixTargets[i].File
		if *file = strings.TrimSpace(*file); *file == "" {
			continue
		}
		if *file = filepath.Clean(*file); !disk.Exists(filepath.Join(dir, *file)) {
			*file = strings.TrimPrefix(*file, shownAt+"/")
		}
		if !filepath.IsLocal(*file) {
			problems = append(problems, fmt.Sprintf("fix_targets[%d].file must be a path inside the skill, such as SKILL.md", i))
		}
	}
	return problems
}
