package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"skill-publish-verify/contract"
)

const (
	// pageRoom is how many bytes of previews, and as many of commands' output, one page holds.
	pageRoom = 24 << 20
	// framedRows is how many cases have their frames from the start. The others get them when they are opened.
	framedRows = 20
)

// Details is what a page shows of a verification. A suite stores it with each result.
type Details struct {
	Skill    string             `json:"skill"`
	Demand   string             `json:"demand"`
	Answer   string             `json:"answer,omitempty"`
	Replay   bool               `json:"replay,omitempty"`
	Evidence contract.Evidence  `json:"evidence"`
	Sandbox  string             `json:"sandbox"`
	Findings []contract.Finding `json:"findings,omitempty"`
	Steps    []Step             `json:"steps,omitempty"`
	// StepsOmitted were cut from the middle of a long run.
	StepsOmitted int       `json:"steps_omitted,omitempty"`
	Unobserved   []string  `json:"unobserved_commands,omitempty"`
	Previews     []Preview `json:"previews,omitempty"`
	// Report is the agent's own Markdown.
	Report string `json:"report,omitempty"`
}

// Step is an observed command, counted from 1.
type Step struct {
	Number int `json:"number"`
	contract.ObservedStep
}

// Preview shows an artifact as one of an image, a page or the start of its text, if it can be shown.
type Preview struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Size     int64  `json:"size"`
	Image    []byte `json:"image,omitempty"`
	Page     string `json:"page,omitempty"`
	Text     string `json:"text,omitempty"`
	TooLarge bool   `json:"too_large,omitempty"`
}

// caseRow is a case as its template sees it.
type caseRow struct {
	contract.CaseResult
	Details      *Details
	Open, Framed bool
	Warnings     int
	// Trimmed is set if the page had no room left for all of the details.
	Trimmed bool
}

// HTML writes one page with all cases, the gravest first.
func (c Cases) HTML(w io.Writer) error {
	p := page{Kind: "Skill verification", Title: count(len(c.Cases), "case"), Tone: contract.VerdictPass, Summary: c.summary(false)}
	for _, v := range []contract.Verdict{contract.VerdictFail, contract.VerdictInconclusive, contract.VerdictPass} {
		if p.Filters = append(p.Filters, filter{v, string(v), c.Count(v)}); c.Count(v) > 0 && p.Tone == contract.VerdictPass {
			p.Tone = v
		}
	}
	notPassed := len(c.Cases) - c.Count(contract.VerdictPass)
	if p.Verdict = string(p.Tone); len(c.Cases) == 1 {
		p.Title, p.Summary = cmp.Or(c.Cases[0].Skill, c.Cases[0].Case), c.Cases[0].Reason
	} else if notPassed > 0 {
		p.Title = fmt.Sprintf("%d of %d cases did not pass", notPassed, len(c.Cases))
	}
	if c.Agent != nil && c.Agent.Usage.Calls > 0 && len(c.Cases) > 1 {
		p.Notes = append(p.Notes, "Agent: "+spent(*c.Agent))
	}
	var loadErr error
	p.Body = func(yield func(caseRow) bool) {
		previewRoom, outputRoom := pageRoom, pageRoom
		for place, i := range c.gravestFirst() {
			r := caseRow{CaseResult: c.Cases[i], Warnings: warnings(c.Cases[i].Findings)}
			// An open case would push the verdicts of others that did not pass out of sight.
			r.Open, r.Framed = len(c.Cases) == 1 || place == 0 && notPassed == 1, place < framedRows
			if r.Details, loadErr = c.Details(i); loadErr != nil {
				return
			}
			if r.Details != nil {
				r.Findings = r.Details.Findings
				r.Trimmed = r.Details.fit(&previewRoom, &outputRoom)
			}
			if !yield(r) {
				return
			}
		}
	}
	err := writePage(w, "cases", p)
	return cmp.Or(loadErr, err)
}

// fit takes what the details need from the room that is left, or else drops it, and reports whether it dropped anything.
func (d *Details) fit(previewRoom, outputRoom *int) (trimmed bool) {
	take := func(room *int, n int) bool {
		if n > *room {
			trimmed = true
			return false
		}
		*room -= n
		return true
	}
	d.Previews, d.Steps = slices.Clone(d.Previews), slices.Clone(d.Steps)
	for i, p := range d.Previews {
		if !take(previewRoom, len(p.Image)*4/3+len(p.Page)+len(p.Text)) {
			d.Previews[i] = Preview{Name: p.Name, Type: p.Type, Size: p.Size}
		}
	}
	for i, step := range d.Steps {
		if !take(outputRoom, len(step.Stdout)+len(step.Stderr)) {
			d.Steps[i].Stdout, d.Steps[i].Stderr = "", ""
		}
	}
	return trimmed
}
