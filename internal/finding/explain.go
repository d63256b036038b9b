package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"skill-publish-verify/contract"
)

var activityNames = []struct {
	activity Activity
	name     string
}{
	{FromLint, "lint"},
	{FromRun, "run"},
	{FromReplay, "replay"},
	{FromConfig, "gate"},
	{FromConditions, "conditions"},
}

// Explain returns the kind as explain prints it.
func (k *Kind) Explain() contract.ExplainedKind {
	explained := contract.ExplainedKind{
		Kind:      k.Name,
		Severity:  k.Severity,
		ErrorWhen: k.ErrorWhen,
		Summary:   k.Summary,
		Example:   k.Example,
		Fix:       k.Fix,
	}
	for _, a := range activityNames {
		if k.From&a.activity != 0 {
			explained.FoundBy = append(explained.FoundBy, a.name)
		}
	}
	return explained
}

// Nearest returns the kinds that a mistaken name may mean: those that contain it, or else the one spelt most like it.
func Nearest(name string) []contract.Kind {
	all := contract.Kinds()
	containing := slices.DeleteFunc(slices.Clone(all), func(k contract.Kind) bool {
		return !strings.Contains(string(k), name)
	})
	if len(containing) > 0 {
		return containing
	}
	distance := func(k contract.Kind) (n int) {
		for _, edit := range udiff.Strings(name, string(k)) {
			n += edit.End - edit.Start + len(edit.New)
		}
		return n
	}
	closer := func(a, b contract.Kind) int { return cmp.Compare(distance(a), distance(b)) }
	return []contract.Kind{slices.MinFunc(all, closer)}
}
