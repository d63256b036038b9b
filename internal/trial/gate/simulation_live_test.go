//go:build live

package gate

import "testing"

// TestLiveErrorRates gives the table in docs/measurements.md; run it with -v. It is behind the tag for its length.
func TestLiveErrorRates(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.simulate(t, 2000, 0)
		})
	}
}
