package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
)

// What the reports of check and gate share.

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

func passOrFail(passed bool) contract.Verdict {
	if passed {
		return contract.VerdictPass
	}
	return contract.VerdictFail
}

// shortfall is something that trials of one arm failed, with how often, and the first reason.
type shortfall struct {
	Name, Detail  string
	Failed, Tried int
}

func shortfalls(trials []contract.Trial, arm string) (all []shortfall) {
	tried := 0
	for _, t := range trials {
		if t.Arm != arm {
			continue
		}
		tried++
		for _, s := range slices.Concat(t.Checks, t.Criteria) {
			if at := slices.IndexFunc(all, func(f shortfall) bool { return f.Name == s.Name }); !s.Passed && at >= 0 {
				all[at].Failed++
			} else if !s.Passed {
				all = append(all, shortfall{Name: s.Name, Detail: s.Detail, Failed: 1})
			}
		}
	}
	for i := range all {
		all[i].Tried = tried
	}
	return all
}

func (s shortfall) String() string {
	text := s.Name
	if s.Tried > 1 {
		text += fmt.Sprintf(" (in %d of %d)", s.Failed, s.Tried)
	}
	if s.Detail != "" {
		text += ": " + shorten(strings.Join(strings.Fields(s.Detail), " "), 200)
	}
	return text
}

// comparison has, for each check and criterion, how often each arm met it.
type comparison struct {
	Arms []string
	Rows []comparisonRow
}

type comparisonRow struct {
	Name string
	Met  []string
}

// compare is nil for a single trial, which needs no summary.
func compare(trials []contract.Trial) *comparison {
	if len(trials) < 2 {
		return nil
	}
	c, tried, met := new(comparison), map[string]int{}, map[[2]string]int{}
	for _, t := range trials {
		if tried[t.Arm]++; tried[t.Arm] == 1 {
			c.Arms = append(c.Arms, t.Arm)
		}
		counted := map[string]bool{} // two checks may have one name
		for _, s := range slices.Concat(t.Checks, t.Criteria) {
			if !slices.ContainsFunc(c.Rows, func(r comparisonRow) bool { return r.Name == s.Name }) {
				c.Rows = append(c.Rows, comparisonRow{Name: s.Name})
			}
			if s.Passed && !counted[s.Name] {
				met[[2]string{t.Arm, s.Name}]++
			}
			counted[s.Name] = true
		}
	}
	for i, r := range c.Rows {
		for _, arm := range c.Arms {
			c.Rows[i].Met = append(c.Rows[i].Met, fmt.Sprintf("%d/%d", met[[2]string{arm, r.Name}], tried[arm]))
		}
	}
	return c
}

func totalMS(trials []contract.Trial) (ms millis) {
	for _, t := range trials {
		ms += millis(t.Usage.DurationMS)
	}
	return ms
}

// printKept says where each trial's files are, under --keep.
func printKept(w io.Writer, trials []contract.Trial) {
	for _, t := range trials {
		if t.Workspace != "" {
			fmt.Fprintf(w, "    %s, trial %d: %s\n        transcript: %s\n", t.Arm, t.Trial, Line(t.Workspace), Line(t.Transcript))
		}
	}
}

func printNotes(w io.Writer, notes []string, agent contract.AgentUse) {
	for _, note := range notes {
		fmt.Fprintln(w, paletteFor(w).paint(yellow, "note:"), Line(note))
	}
	fmt.Fprintln(w, "agent:", Line(spent(agent)))
}

func markdownNotes(w io.Writer, notes []string, agent contract.AgentUse) {
	fmt.Fprintln(w)
	for _, note := range notes {
		fmt.Fprintf(w, "- Note: %s\n", markdown(note))
	}
	fmt.Fprintf(w, "- Agent: %s\n", markdown(spent(agent)))
}

func pageNotes(notes []string, agent contract.AgentUse) (all []string) {
	for _, note := range notes {
		all = append(all, "Note: "+note)
	}
	return append(all, "Agent: "+spent(agent))
}
