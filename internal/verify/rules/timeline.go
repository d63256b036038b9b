package rules

import (
	"iter"
	"math"
	"slices"
	"sort"
	"time"
)

// timeline finds the steps in which the skill's code was running at some instant. It is in the order of their starts.
type timeline []period

type period struct {
	step *step
	// end is in Unix nanoseconds. A step that left a process behind has none.
	end int64
	// outer is the index of the last earlier period that ends later, or -1.
	outer int
}

func newTimeline(steps []*step) (t timeline) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(st *step) bool {
		return len(st.calls) == 0 || st.Started.IsZero()
	})
	slices.SortStableFunc(steps, func(a, b *step) int { return a.Started.Compare(b.Started) })
	for i, st := range steps {
		p := period{step: st, end: st.End().UnixNano(), outer: i - 1}
		if st.Lingering {
			p.end = math.MaxInt64
		}
		for p.outer >= 0 && t[p.outer].end <= p.end {
			p.outer = t[p.outer].outer
		}
		t = append(t, p)
	}
	return t
}

// clockTick is how far a file's time may lag behind the clock that times the steps.
const clockTick = 4 * time.Millisecond

// at yields the steps that were running at an instant, the latest first.
func (t timeline) at(when time.Time) iter.Seq[*step] {
	return func(yield func(*step) bool) {
		i := sort.Search(len(t), func(i int) bool { return t[i].step.Started.After(when.Add(clockTick)) }) - 1
		for i >= 0 {
			if t[i].end < when.UnixNano() {
				i = t[i].outer
				continue
			}
			if !yield(t[i].step) {
				return
			}
			i--
		}
	}
}
