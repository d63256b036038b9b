package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// inspectionDir is where a diagnosing agent finds the skill in its workspace.
// In the agent's own directory of skills, it would follow the skill and not inspect it.
const inspectionDir = "skill"

// categories are those of a contract.Diagnosis.
var categories = []string{
	"skill_knowledge_gap", "skill_activation", "skill_retrieval", "interpretation",
	"application", "grounding", "answer_variability", "unknown",
}

type diagnoseInput struct {
	Question string            `json:"question"`
	Failed   []failedCriterion `json:"failed_criteria"`
	Evidence []sourceQuote     `json:"evidence"`
	Trials   []scoredAnswer    `json:"trials"`
}

type failedCriterion struct {
	Criterion  string   `json:"criterion"`
	Rationales []string `json:"rationales"`
}

type sourceQuote struct {
	Document string `json:"document"`
	Quote    string `json:"quote"`
}

type scoredAnswer struct {
	Answer      string  `json:"answer"`
	Score       float64 `json:"score"`
	SkillLoaded *bool   `json:"skill_loaded,omitempty"`
}

// diagnose sets r.diagnoses: for each question that the skill in skillDir did not always answer in full, it asks why.
func (r *results) diagnose(ctx context.Context, b *batch.Batch, set *dataset.Dataset, skillDir string) error {
	quotes := set.Quotes()
	trials := r.trialsByQuestion()
	var inputs []diagnoseInput
	for i, q := range set.Questions {
		input := newDiagnoseInput(q, trials[q.ID], quotes)
		if len(input.Failed) == 0 {
			continue
		}
		inputs = append(inputs, input)
		lost := contract.LostQuestion{QuestionID: q.ID, Question: q.Question, Score: *r.summary.Questions[i].Skill}
		r.diagnoses = append(r.diagnoses, lost)
	}
	return b.Each(len(inputs), func(u *batch.Unit, i int) error {
		lost := &r.diagnoses[i]
		reply, err := batch.Do(ctx, u, diagnoseCall(lost.QuestionID, inputs[i], r.manifest.Skill, skillDir))
		if err != nil {
			return err
		}
		lost.Diagnosis = reply.Value
		return nil
	})
}

func diagnoseCall(
	questionID string, input diagnoseInput, info *skillInfo, skillDir string,
) batch.Call[contract.Diagnosis] {
	call := batch.Call[contract.Diagnosis]{
		Role:       "diagnose",
		Prompt:     prompt.Render("diagnose", input),
		Input:      input,
		Key:        info,
		About:      "diagnosing question " + questionID,
		Judge:      true,
		ReadsFiles: true,
		Populate: func(workspace string) error {
			return skill.CopyAll(skillDir, filepath.Join(workspace, inspectionDir))
		},
	}
	return batch.WithJSONReply(call, func(d *contract.Diagnosis) []string { return checkDiagnosis(d, skillDir) })
}

// newDiagnoseInput gathers what went wrong in those of a question's trials that had the skill.
func newDiagnoseInput(q dataset.Question, trials []trial, quotes map[string]dataset.Evidence) diagnoseInput {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.answer.Condition != withSkill })
	input := diagnoseInput{Question: q.Question}
	for _, t := range trials {
		scored := scoredAnswer{Answer: t.answer.Answer, Score: t.judgment.Score, SkillLoaded: t.answer.SkillLoaded}
		input.Trials = append(input.Trials, scored)
	}
	for i, criterion := range q.Rubric {
		rationales := failureRationales(trials, i)
		if len(rationales) == 0 {
			continue
		}
		input.Failed = append(input.Failed, failedCriterion{Criterion: criterion.Criterion, Rationales: rationales})
		for _, id := range criterion.ItemIDs {
			quote := sourceQuote{Document: quotes[id].Document, Quote: quotes[id].Quote}
			if !slices.Contains(input.Evidence, quote) {
				input.Evidence = append(input.Evidence, quote)
			}
		}
	}
	return input
}

// failureRationales returns the judge's reasons in each trial that missed full marks on a criterion.
func failureRationales(trials []trial, criterion int) []string {
	var rationales []string
	for _, t := range trials {
		if grade := t.judgment.Criteria[criterion]; grade.Score < 1 {
			rationales = append(rationales, grade.Rationale)
		}
	}
	return rationales
}

// checkDiagnosis tidies a reply, and returns what the model has to correct.
func checkDiagnosis(d *contract.Diagnosis, skillDir string) []string {
	var problems []string
	d.Category = strings.ToLower(strings.TrimSpace(d.Category))
	if !slices.Contains(categories, d.Category) {
		problems = append(problems,
			fmt.Sprintf("category is %q, and must be one of %s", d.Category, strings.Join(categories, ", ")))
	}
	for i := range d.FixTargets {
		target := &d.FixTargets[i]
		target.File = strings.TrimSpace(target.File)
		if target.File == "" {
			continue
		}
		target.File = relativeToSkill(target.File, skillDir)
		if !filepath.IsLocal(target.File) {
			problems = append(problems,
				fmt.Sprintf("fix_targets[%d].file must be a path inside the skill, such as SKILL.md", i))
		}
	}
	return problems
}

// relativeToSkill corrects a path that a model gave relative to its workspace.
func relativeToSkill(file, skillDir string) string {
	file = filepath.Clean(file)
	if disk.Exists(filepath.Join(skillDir, file)) {
		return file
	}
	return strings.TrimPrefix(file, inspectionDir+"/")
}
