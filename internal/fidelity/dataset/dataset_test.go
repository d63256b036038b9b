package dataset

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/corpus"
)

var testCorpus = []corpus.Document{{Path: "a.md", Text: "Intro.\n\n# Limits\n\nThe limit is\n713 a day.\n"}}

// panel returns a grade of one criterion for each score.
func panel(scores ...float64) []contract.Grade {
	var grades []contract.Grade
	for _, score := range scores {
		grades = append(grades, contract.Grade{Criteria: []contract.CriterionGrade{{Score: score}}})
	}
	return grades
}

// soundDataset has one item, and one question on it that two rewrites have led to.
func soundDataset() *Dataset {
	drafts := newDrafts(testCorpus)
	d := &drafts[1]
	d.addItem(foundItem{Statement: "The limit is 713.", Quote: "is 713"})
	q := Question{ID: "q-1", SectionID: d.section.ID}
	q.Rubric = []Criterion{{Criterion: "Says 713.", Weight: 1, ItemIDs: []string{d.Items[0].ID}}}
	c := Calibration{QuestionID: q.ID, Judgments: panel(1, 1, 1), Consensus: passed}
	d.outcome.passed = []calibrated{{q, c}, {q, c}}
	set, _ := assemble(testCorpus, drafts)
	return set
}

func TestConsensus(t *testing.T) {
	for _, c := range []struct {
		scores []float64
		want   Consensus
	}{
		{nil, split},
		{[]float64{1, 1, 1}, passed},
		{[]float64{1, 1, 0.9}, split},
		{[]float64{1, 0, 0}, split},
		{[]float64{0.9, 0, 0}, failed},
		{[]float64{1, 1, 0, 1, 1}, passed},
		{[]float64{1, 1, 0, 1, 0}, unstable},
		{[]float64{1, 1, 0, 0, 0}, unstable},
		{[]float64{1, 0, 0, 0, 0}, failed},
	} {
		if got := consensusOf(panel(c.scores...)); got != c.want {
			t.Errorf("%v: got %s, want %s", c.scores, got, c.want)
		}
	}
}

func TestItemsAndQuotesAreKeptOnce(t *testing.T) {
	d := newDrafts(testCorpus)[1]
	d.addItem(foundItem{Statement: "The limit is 713.", Quote: "is 713"})
	d.addItem(foundItem{Statement: "the  LIMIT is 713.", Quote: "a day"})
	d.addItem(foundItem{Statement: "There is a limit.", Quote: "is\n713"})
	if len(d.Items) != 2 || len(d.Evidence) != 1 {
		t.Fatalf("items %+v, evidence %+v", d.Items, d.Evidence)
	}
	if e := d.Evidence[0]; e.Line != 5 || e.Quote != "is\n713" || testCorpus[0].Text[e.Start:e.End] != e.Quote {
		t.Errorf("%+v", e)
	}
}

func TestInventoryRepliesAreChecked(t *testing.T) {
	reply := inventoryReply{Items: []foundItem{
		{Statement: "Sound.", Importance: " High ", Quote: "713"},
		{Statement: " ", Importance: "vital", Quote: "731"},
	}}
	want := []string{
		"items[1].statement is blank",
		"items[1].importance must be high, medium or low",
		`items[1].quote "731" is not in the text; copy one unbroken passage exactly, or leave the item out`,
	}
	if diff := cmp.Diff(want, reply.check(corpus.Section{Text: "It is 713."})); diff != "" {
		t.Error(diff)
	}
}

func TestQuestionRepliesAreCheckedAndWeighted(t *testing.T) {
	known := []string{"k-1"}
	reply := questionsReply{Questions: []Wording{
		{Question: "Sound?", Rubric: []Criterion{{"a", 3, known}, {"b", 1, known}}},
		{Question: " ", Rubric: []Criterion{{"a", 0, known}, {"b", 1, nil}, {"c", 1, []string{"k-2"}}}},
	}}
	want := []string{
		"questions[1] needs both a question and a rubric",
		"questions[1].rubric[0].weight must be above 0",
		"questions[1].rubric[1] needs both a criterion and item_ids",
		`questions[1].rubric[2].item_ids has "k-2", which is not the id of an item`,
	}
	if diff := cmp.Diff(want, reply.check([]Item{{ID: "k-1"}})); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Criterion{{"a", 0.75, known}, {"b", 0.25, known}}, reply.Questions[0].Rubric); diff != "" {
		t.Error(diff)
	}
}

func TestVerifyFindsEachBreak(t *testing.T) {
	if err := soundDataset().verify(); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		spoil func(*Dataset)
		want  string
	}{
		"no questions":   {func(d *Dataset) { d.Questions = nil }, "no questions"},
		"moved quote":    {func(d *Dataset) { d.Evidence[0].Start++ }, "not in its section"},
		"long section":   {func(d *Dataset) { d.Coverage.Sections[1].End += 100 }, "not in its section"},
		"other section":  {func(d *Dataset) { d.Questions[0].SectionID = "s-2" }, "does not trace"},
		"light rubric":   {func(d *Dataset) { d.Questions[0].Rubric[0].Weight = 0.5 }, "do not add up"},
		"split panel":    {func(d *Dataset) { d.Calibrations[0].Judgments = panel(1, 1, 0) }, "no stable"},
		"invalid score":  {func(d *Dataset) { d.Calibrations[0].Judgments = panel(1, 1, 2) }, "no stable"},
		"repeated ID":    {func(d *Dataset) { d.Questions = append(d.Questions, d.Questions[0]) }, "no stable"},
		"wrong coverage": {func(d *Dataset) { d.Coverage.Items = nil }, "not covered"},
	} {
		set := soundDataset()
		c.spoil(set)
		if err := set.verify(); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestReloadWantsTheSameDataset(t *testing.T) {
	set := soundDataset()
	if err := set.publish(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	loaded, err := Reload(set.Dir, set.Manifest.ID)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(set.Sections(), loaded.Sections()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(set.Questions, loaded.Questions); diff != "" {
		t.Error(diff)
	}
	if _, err := Reload(set.Dir, "dataset-other"); err == nil || !contract.AsError(err).Retryable {
		t.Errorf("got %v, want an error after which the job can be resumed", err)
	}
}
