package judge

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
)

func TestAGradeIsScoredInTheOrderOfTheRubric(t *testing.T) {
	grade := contract.Grade{Criteria: []contract.CriterionGrade{{Index: 1, Score: 0}, {Index: 0, Score: 1}}}
	if !Fits(grade, 2) {
		t.Fatal("it does not fit")
	}
	if got := Score(grade, []Criterion{{Weight: 3}, {Weight: 1}}); got != 0.75 {
		t.Errorf("got %g, want 0.75", got)
	}
}

func TestEachFaultOfAGradeIsNamed(t *testing.T) {
	grade := contract.Grade{Criteria: []contract.CriterionGrade{{Index: 2}, {Index: 0, Score: 5}, {Index: 0}}}
	want := []string{
		"criteria[0].index is 2, and must be from 0 to 1",
		"criteria[1].score is 5, and must be from 0 to 1",
		"the index 0 is given twice",
		"the criterion with index 1 has no score",
	}
	if diff := cmp.Diff(want, sortAndCheck(grade, 2)); diff != "" {
		t.Error(diff)
	}
}
