package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"skill-publish-verify/contract"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, int(d.Seconds())))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}

// seconds words a duration to a tenth of a second, or in minutes if it is long.
func seconds(ms int64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%d ms", ms)
	case ms < 120_000:
		return fmt.Sprintf("%.1f s", float64(ms)/1000)
	default:
		return fmt.Sprintf("%.1f min", float64(ms)/60_000)
	}
}

func size(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return count(int(bytes), "byte")
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
}

// spent says who the agent was and what it took.
func spent(a contract.AgentUse) string {
	a.Usage.DurationMS = 0 // a sum over calls that ran side by side would mislead
	return strings.TrimSuffix(strings.TrimSpace(a.Name+" "+a.Model)+", "+count(a.Usage.Calls, "call")+", "+took(a.Usage), ", ")
}

// took words as much of a usage as was reported.
func took(u contract.Usage) string {
	var parts []string
	if u.DurationMS > 0 {
		parts = append(parts, seconds(u.DurationMS))
	}
	if tokens := u.InputTokens + u.OutputTokens; tokens > 0 {
		parts = append(parts, count(int(tokens), "token"))
	}
	if u.CostUSD > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", max(u.CostUSD, 0.01)))
	}
	return strings.Join(parts, ", ")
}

var verdicts = []contract.Verdict{contract.VerdictPass, contract.VerdictFail, contract.VerdictInconclusive}

// tally words how many have each verdict: "3 pass, 1 fail".
func tally(colours palette, of func(contract.Verdict) int) string {
	var parts []string
	for _, v := range verdicts {
		if n := of(v); n > 0 {
			parts = append(parts, colours.paint(verdictStyles[v], fmt.Sprintf("%d %s", n, v)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to do")
}

// shorten is fit with an ellipsis where it cuts.
func shorten(text string, columns int) string {
	if cut := fit(text, columns); cut != text {
		return cut + "…"
	}
	return text
}
