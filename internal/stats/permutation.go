// Package stats has the tests and intervals behind verdicts, as pure functions.
// All are exact or closed in form, so the same scores always give the same result.
package stats

import (
	"math"
	"slices"
)

// levels is how finely scores are told apart, as steps of the widest spread among them.
const levels = 24

// Stratum is the scores of one task under two conditions.
type Stratum struct{ A, B []float64 }

// Permutation tests whether B's scores are lower than A's, or higher, beyond
// what shuffling them within each stratum gives. It returns both one-sided mid-p
// values, in which a shuffle that ties with the observed sum counts half: with
// few trials, whole ties would make the test far stricter than its level.
// For one stratum of passes and failures it is Fisher's test.
func Permutation(strata ...Stratum) (lower, higher float64) {
	var spread float64
	for _, s := range strata {
		if all := slices.Concat(s.A, s.B); len(all) > 0 {
			spread = max(spread, slices.Max(all)-slices.Min(all))
		}
	}
	if spread < 1e-9 {
		return 0.5, 0.5
	}
	chances := []float64{1} // of each sum of B's steps
	observed := 0
	for _, s := range strata {
		all := slices.Concat(s.B, s.A)
		if len(all) == 0 {
			continue
		}
		least := slices.Min(all)
		steps := make([]int, len(all))
		for i, score := range all {
			steps[i] = int(math.Round((score - least) / spread * levels))
			if i < len(s.B) {
				observed += steps[i]
			}
		}
		chances = convolve(chances, subsetSums(steps, len(s.B)))
	}
	tie := chances[observed] / 2
	return Sum(chances[:observed]) + tie, Sum(chances[observed+1:]) + tie
}

// subsetSums returns the chance of each sum of k of the values, drawn at random.
func subsetSums(values []int, k int) []float64 {
	ways := make([][]float64, k+1) // by how many are drawn, and their sum
	for i := range ways {
		ways[i] = make([]float64, i*slices.Max(values)+1)
	}
	ways[0][0] = 1
	for seen, value := range values {
		for drawn := min(k, seen+1); drawn > 0; drawn-- {
			for sum, n := range ways[drawn-1] {
				ways[drawn][sum+value] += n
			}
		}
	}
	total := Sum(ways[k])
	for sum := range ways[k] {
		ways[k][sum] /= total
	}
	return ways[k]
}

func convolve(a, b []float64) []float64 {
	result := make([]float64, len(a)+len(b)-1)
	for j, y := range b {
		if y == 0 { // as most are
			continue
		}
		for i, x := range a {
			result[i+j] += x * y
		}
	}
	return result
}
