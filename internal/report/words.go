package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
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
	text := strings.TrimSpace(a.Name+" "+a.Model) + ", " + count(a.Usage.Calls, "call")
	if usage := took(a.Usage); usage != "" {
		text += ", " + usage
	}
	return text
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

// shorten is tty.Fit with an ellipsis where it cuts.
func shorten(text string, columns int) string {
	if cut := tty.Fit(text, columns); cut != text {
		return cut + "…"
	}
	return text
}

// percent has a decimal where it needs one, and never rounds a loss up to 100%.
func percent(share float64) string {
	tenths := math.Round(1000 * share)
	if share < 1 {
		tenths = min(tenths, 999)
	}
	return strconv.FormatFloat(tenths/10, 'f', -1, 64) + "%"
}

// uplift words a difference with its interval.
func uplift(u contract.Uplift) string {
	return fmt.Sprintf("%+.1f points (95%% interval %+.1f to %+.1f)", u.Value, u.Low, u.High)
}
