package rules

import (
	"slices"
	"testing"
	"time"

	"skill-publish-verify/internal/verify/observe"
)

func TestTimelineFindsTheStepsThatWereRunning(t *testing.T) {
	var steps []*step
	for i, span := range [][2]int64{{10, 50}, {12, 14}, {20, 30}, {22, 24}, {60, 61}, {70, 71}} {
		observed := &observe.Step{Started: time.Unix(span[0], 0), Lingering: i == 4}
		observed.DurationMS = (span[1] - span[0]) * 1000
		steps = append(steps, &step{Step: observed, index: i, calls: []*call{{}}})
	}
	for second, want := range map[int64][]int{5: nil, 16: {0}, 23: {3, 2, 0}, 26: {2, 0}, 55: nil, 99: {4}} {
		var got []int
		for st := range newTimeline(steps).at(time.Unix(second, 0)) {
			got = append(got, st.index)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %d: got %v, want %v", second, got, want)
		}
	}
}
