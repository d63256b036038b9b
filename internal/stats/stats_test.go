package stats

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestPermutationAgreesWithTryingEveryShuffle(t *testing.T) {
	scores := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 1}), 1, 3)
	seeded.Check(t, func(t *rapid.T) {
		var strata []Stratum
		sums := []float64{0}
		observed := 0.0
		for range rapid.IntRange(1, 3).Draw(t, "strata") {
			s := Stratum{scores.Draw(t, "a"), scores.Draw(t, "b")}
			strata = append(strata, s)
			observed += Sum(s.B)
			all := slices.Concat(s.A, s.B)
			var next []float64
			for pick := range uint(1) << len(all) {
				var sum float64
				for i, v := range all {
					sum += v * float64(pick>>i&1)
				}
				for _, before := range sums {
					if bits.OnesCount(pick) == len(s.B) {
						next = append(next, before+sum)
					}
				}
			}
			sums = next
		}
		var atMost, atLeast float64
		for _, sum := range sums {
			side := float64(cmp.Compare(sum, observed))
			atMost += (1 - side) / 2 / float64(len(sums))
			atLeast += (1 + side) / 2 / float64(len(sums))
		}
		if lower, higher := Permutation(strata...); math.Abs(lower-atMost) > 1e-9 || math.Abs(higher-atLeast) > 1e-9 {
			t.Fatalf("got %v and %v, want %v and %v", lower, higher, atMost, atLeast)
		}
	})
}

func TestRateDifferenceCoversTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(n int, p float64) (successes int) {
		for range n {
			if random.Float64() < p {
				successes++
			}
		}
		return successes
	}
	for _, n := range []int{5, 10, 50} {
		for _, rates := range [][2]float64{{0.5, 0.5}, {0.1, 0.9}, {0.6, 0.95}} {
			covered := 0
			for range 2000 {
				e := RateDifference(draw(n, rates[0]), draw(n, rates[1]), n)
				if e.Low <= rates[1]-rates[0] && rates[1]-rates[0] <= e.High {
					covered++
				}
			}
			if covered < 1800 {
				t.Errorf("%d tries at %v: covered %d times in 2000", n, rates, covered)
			}
		}
	}
}

func TestPairedDifferenceCoversTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{5, 10, 100} {
		for _, gained := range []float64{0.05, 0.5, 0.95} {
			covered := 0
			for range 2000 {
				without := make([]float64, n)
				with := make([]float64, n)
				for i := range with {
					if random.Float64() < gained {
						with[i] = 1
					}
				}
				if e := PairedDifference(without, with); e.Low <= gained && gained <= e.High {
					covered++
				}
			}
			if covered < 1850 {
				t.Errorf("%d pairs at %v: covered %d times in 2000", n, gained, covered)
			}
		}
	}
}
