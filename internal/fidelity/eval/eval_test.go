package eval

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/store"
)

// newDataset has the questions q0, q1 and so on, each with one criterion.
func newDataset(questions int) *dataset.Dataset {
	set := new(dataset.Dataset)
	for i := range questions {
		q := dataset.Question{ID: fmt.Sprint("q", i)}
		q.Rubric = []dataset.Criterion{{Criterion: "Right.", Weight: 1, ItemIDs: []string{"k-1", "k-2"}}}
		set.Questions = append(set.Questions, q)
	}
	return set
}

// addTrials adds a trial of a question for each score.
func addTrials(r *results, questionID string, c condition, scores ...float64) {
	for i, score := range scores {
		at := attempt{QuestionID: questionID, Condition: c, Trial: i + 1}
		criterion := contract.CriterionGrade{Score: score, Rationale: fmt.Sprint("scored ", score)}
		grade := contract.Grade{Criteria: []contract.CriterionGrade{criterion}}
		r.answers = append(r.answers, answer{attempt: at})
		r.judgments = append(r.judgments, judgment{attempt: at, Score: score, Grade: grade})
	}
}

func publish(t *testing.T, r *results, parent string, kind store.Kind) string {
	t.Helper()
	if err := r.publish(parent, kind); err != nil {
		t.Fatal(err)
	}
	return r.dir
}

// publishRun publishes a run with a question for each score.
func publishRun(t *testing.T, invocation string, scores ...float64) string {
	t.Helper()
	set := newDataset(len(scores))
	r := &results{manifest: manifest{Skill: &skillInfo{Name: "demo"}, Invocation: invocation}}
	for i, q := range set.Questions {
		addTrials(r, q.ID, closedBook, 0)
		addTrials(r, q.ID, withSkill, scores[i])
	}
	r.summarize(set)
	return publish(t, r, t.TempDir(), store.Run)
}

func TestScoresAreMeansOfTrialsAndThenOfQuestions(t *testing.T) {
	r := new(results)
	addTrials(r, "q0", closedBook, 0, 0)
	addTrials(r, "q1", closedBook, 0, 1)
	r.summarize(newDataset(2))
	if diff := cmp.Diff(contract.Scores{ClosedBook: 0.25}, r.summary.Scores); diff != "" || r.summary.Uplift != nil {
		t.Errorf("a baseline has the uplift %v; %s", r.summary.Uplift, diff)
	}

	r.manifest.Skill = new(skillInfo)
	addTrials(r, "q0", withSkill, 1, 0)
	addTrials(r, "q1", withSkill, 1, 1)
	r.summarize(newDataset(2))
	want := []questionScore{
		{ID: "q0", Scores: contract.Scores{ClosedBook: 0, Skill: new(0.5)}},
		{ID: "q1", Scores: contract.Scores{ClosedBook: 0.5, Skill: new(1.0)}},
	}
	if diff := cmp.Diff(want, r.summary.Questions); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(contract.Scores{ClosedBook: 0.25, Skill: new(0.75)}, r.summary.Scores); diff != "" {
		t.Error(diff)
	}
}

func TestNotes(t *testing.T) {
	r := &results{answers: []answer{
		{response: response{Outside: []string{"/a", "/b"}}},
		{response: response{SkillLoaded: new(true)}},
		{response: response{SkillLoaded: new(false)}},
	}}
	r.summary.Scores.ClosedBook = highClosedBook
	notes := strings.Join(r.notes(), "\n")
	for _, want := range []string{"for 1 answers the agent reached outside", "for 1 of 2 answers", "with no skill"} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not in:\n%s", want, notes)
		}
	}
}

func TestOptionsOutOfRangeAreRefused(t *testing.T) {
	for _, o := range []Options{
		{Trials: 0},
		{Trials: 101},
		{Trials: 1, FailUnder: new(90.0)},
		{Trials: 1, FailUnder: new(math.NaN())},
	} {
		if o.validate() == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestBaselinesAreRankedByTheirDifferences(t *testing.T) {
	parent := t.TempDir()
	want := setup{DatasetID: "a", Trials: 3}
	var dirs []string
	for _, s := range []setup{want, {DatasetID: "a", Trials: 1}, {DatasetID: "b", Trials: 1}} {
		dirs = append(dirs, publish(t, &results{manifest: manifest{setup: s}}, parent, store.Baseline))
	}
	publish(t, &results{manifest: manifest{setup: want}}, parent, store.Run)

	candidates, unreadable := rankBaselines(parent, want)
	if len(candidates) != len(dirs) || len(unreadable) > 0 {
		t.Fatalf("candidates %v, unreadable %v", candidates, unreadable)
	}
	for i, c := range candidates {
		if c.dir != dirs[i] || len(c.differences) != i {
			t.Errorf("candidate %d is %v", i, c)
		}
	}
	if candidates, _ := rankBaselines(dirs[0], want); len(candidates) != 1 {
		t.Errorf("a baseline's own directory gave %v", candidates)
	}
}

func TestCompareListsTheWorstLossFirst(t *testing.T) {
	c, err := Compare(publishRun(t, "auto", 0, 1, 1), publishRun(t, explicitInvocation, 1, 1, 0))
	if err != nil {
		t.Fatal(err)
	}
	want := contract.List[contract.ChangedAnswers]{{QuestionID: "q2", First: 1}, {QuestionID: "q0", Second: 1}}
	if diff := cmp.Diff(want, c.Changed); diff != "" {
		t.Error(diff)
	}
	if c.Verdict != contract.ChangeNeutral || len(c.Notes) != 1 || !strings.HasPrefix(c.Notes[0], "skill_invocation") {
		t.Errorf("verdict %s, notes %q", c.Verdict, c.Notes)
	}
}

func TestCompareRefusesOtherQuestions(t *testing.T) {
	_, err := Compare(publishRun(t, "auto", 1), publishRun(t, "auto", 1, 1))
	if !strings.Contains(fmt.Sprint(err), "different questions") {
		t.Errorf("got %v", err)
	}
}

func TestADiagnosisSeesOnlyTheTrialsWithTheSkill(t *testing.T) {
	r := new(results)
	addTrials(r, "q0", closedBook, 0)
	addTrials(r, "q0", withSkill, 1, 0.5)
	shared := dataset.Evidence{Document: "a.md", Quote: "713"}
	quotes := map[string]dataset.Evidence{"k-1": shared, "k-2": shared}
	want := diagnoseInput{
		Failed:   []failedCriterion{{Criterion: "Right.", Rationales: []string{"scored 0.5"}}},
		Evidence: []sourceQuote{{Document: "a.md", Quote: "713"}},
		Trials:   []scoredAnswer{{Score: 1}, {Score: 0.5}},
	}
	got := newDiagnoseInput(newDataset(1).Questions[0], r.trialsByQuestion()["q0"], quotes)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFixTargetsMustBeInsideTheSkill(t *testing.T) {
	d := contract.Diagnosis{
		Category:   " Grounding ",
		FixTargets: []contract.FixTarget{{File: " ./skill/SKILL.md"}, {File: ""}, {File: "../other.md"}},
	}
	want := []string{"fix_targets[2].file must be a path inside the skill, such as SKILL.md"}
	if diff := cmp.Diff(want, checkDiagnosis(&d, t.TempDir())); diff != "" {
		t.Error(diff)
	}
	if d.Category != "grounding" || d.FixTargets[0].File != "SKILL.md" {
		t.Errorf("it was tidied to %+v", d)
	}
}
