package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// What the reports of check and gate share.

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
			if s.Passed {
				continue
			}
			if at := slices.IndexFunc(all, func(f shortfall) bool { return f.Name == s.Name }); at >= 0 {
				all[at].Failed++
			} else {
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

// shortfallsCell lists shortfalls in one cell of a Markdown table.
func shortfallsCell(all []shortfall) string {
	var parts []string
	for _, s := range all {
		parts = append(parts, markdown(s.String()))
	}
	return strings.Join(parts, "; ")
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
	type cell struct{ arm, name string }
	c := new(comparison)
	tried := map[string]int{}
	met := map[cell]int{}
	for _, t := range trials {
		tried[t.Arm]++
		if tried[t.Arm] == 1 {
			c.Arms = append(c.Arms, t.Arm)
		}
		counted := map[string]bool{} // two checks may have one name
		for _, s := range slices.Concat(t.Checks, t.Criteria) {
			if !slices.ContainsFunc(c.Rows, func(r comparisonRow) bool { return r.Name == s.Name }) {
				c.Rows = append(c.Rows, comparisonRow{Name: s.Name})
			}
			if s.Passed && !counted[s.Name] {
				met[cell{t.Arm, s.Name}]++
			}
			counted[s.Name] = true
		}
	}
	for i, r := range c.Rows {
		for _, arm := range c.Arms {
			c.Rows[i].Met = append(c.Rows[i].Met, fmt.Sprintf("%d/%d", met[cell{arm, r.Name}], tried[arm]))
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
			fmt.Fprintf(w, "    %s, trial %d: %s\n", t.Arm, t.Trial, tty.Line(t.Workspace))
			fmt.Fprintf(w, "        transcript: %s\n", tty.Line(t.Transcript))
		}
	}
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
