package check

import "testing"

func TestAQueryTriggersInMoreThanHalfOfItsTrials(t *testing.T) {
	queries := []query{{ShouldTrigger: true}, {ShouldTrigger: true}, {}, {}, {}}
	always := []bool{true, true}
	got := summarizeTriggers("a", queries, [][]bool{always, {true, false}, always, always, always})
	if *got.Precision != 0.25 || *got.Recall != 0.5 {
		t.Errorf("precision %g, recall %g", *got.Precision, *got.Recall)
	}
}

func TestPrecisionAndRecallOfNothingAreLeftOut(t *testing.T) {
	got := summarizeTriggers("a", []query{{}}, [][]bool{{false}})
	if got.Precision != nil || got.Recall != nil {
		t.Errorf("got %+v", got)
	}
}
