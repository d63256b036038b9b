package report

import (
	"cmp"
	"io"
	"slices"

	"skill-publish-verify/contract"
)

// skillRow is a skill as its template sees it.
type skillRow struct {
	caseRow
	// Linted is set if the skill was only read.
	Linted bool
	// Reach sums up the Commands.
	Reach    string
	Commands []commandRow
	// OtherSteps are those of no listed command, such as the set-up.
	OtherSteps []Step
}

type commandRow struct {
	contract.TriedCommand
	Place string
	// Tone is the class that colours Reached.
	Tone string
	// Observed is nil if the command was not run, or the details had no room for it.
	Observed *Step
	// Lengthy is set if the line that was run has a whole program in it, as that of a loader does.
	Lengthy bool
}

const maxRunLine = 1500

var reachedTones = map[contract.Reached]contract.Verdict{
	contract.ReachedRan:      contract.VerdictPass,
	contract.ReachedAccepted: contract.VerdictPass,
	contract.ReachedFailed:   contract.VerdictFail,
}

// HTML writes one page with all skills, the gravest first.
func (s Smoke) HTML(w io.Writer) error {
	c := s.cases()
	p := c.heading()
	p.Kind = s.title()
	p.Notes = append([]string{s.totals()}, s.caveats()...)
	var loadErr error
	p.Body = func(yield func(skillRow) bool) {
		loadErr = c.eachRow(func(r caseRow) bool { return yield(s.row(r)) })
	}
	err := writePage(w, "smoke", p)
	return cmp.Or(loadErr, err)
}

func (s Smoke) row(r caseRow) skillRow {
	if s.linted {
		return skillRow{caseRow: r, Linted: true}
	}
	k := s.Skills[r.Index]
	row := skillRow{caseRow: r, Reach: reachOf(k).String()}
	var steps []Step
	if r.Details != nil {
		steps = r.Details.Steps
	}
	listed := map[int]bool{}
	for _, c := range withoutRepeats(k.Commands, k.Findings) {
		command := commandRow{TriedCommand: c, Place: commandPlace(c)}
		command.Tone = cmp.Or(string(reachedTones[c.Reached]), "note")
		if at := slices.IndexFunc(steps, func(step Step) bool { return step.Number == c.Step }); at >= 0 {
			command.Observed = &steps[at]
			command.Lengthy = len(steps[at].Command) > maxRunLine
			listed[c.Step] = true
		}
		row.Commands = append(row.Commands, command)
	}
	row.OtherSteps = slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return listed[step.Number] })
	return row
}
