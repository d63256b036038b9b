package stats

import (
	"math"

	"skill-publish-verify/contract"
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959964

// Estimate is a value with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// Sum adds values up.
func Sum(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// Mean is 0 for no values.
func Mean(values []float64) float64 { return Sum(values) / float64(max(1, len(values))) }

// Round drops the digits that are only the noise of floating point. Adding 0 turns -0 into 0.
func Round(v float64) float64 { return math.Round(v*1e9)/1e9 + 0 }

// RateDifference estimates how much more often B succeeds than A, from n tries
// of each. The interval is Newcombe's, which holds up at rates of 0 and 1.
func RateDifference(successesA, successesB, n int) Estimate {
	a := wilson(successesA, n)
	b := wilson(successesB, n)
	d := b.Value - a.Value
	return Estimate{
		Value: d,
		Low:   d - math.Hypot(b.Value-b.Low, a.High-a.Value),
		High:  d + math.Hypot(b.High-b.Value, a.Value-a.Low),
	}
}

// wilson estimates a rate, with Wilson's score interval.
func wilson(successes, tries int) Estimate {
	n := float64(tries)
	p := float64(successes) / n
	z2 := z95 * z95
	centre := (p + z2/(2*n)) / (1 + z2/n)
	half := z95 * math.Sqrt(p*(1-p)/n+z2/(4*n*n)) / (1 + z2/n)
	return Estimate{p, centre - half, centre + half}
}

// Points returns the estimate of a difference between two shares in points, out of 100.
func (e Estimate) Points() contract.Uplift {
	points := func(v float64) float64 { return Round(100 * max(-1, min(1, v))) }
	return contract.Uplift{Value: points(e.Value), Low: points(e.Low), High: points(e.High)}
}

// PairedDifference estimates the mean of b[i] - a[i], for scores from 0 to 1. The
// interval is Agresti and Min's: it adds two imagined pairs, of which a quarter
// fall by 1 and a quarter rise by 1, so that a few pairs that all agree do not give it a width of 0.
func PairedDifference(a, b []float64) Estimate {
	var sum, squares float64
	for i := range a {
		d := b[i] - a[i]
		sum += d
		squares += d * d
	}
	n := float64(len(a) + 2)
	value := sum / float64(max(1, len(a)))
	centre := sum / n
	half := z95 * math.Sqrt(((squares+1)/n-centre*centre)/n)
	return Estimate{value, min(value, centre-half), max(value, centre+half)}
}
