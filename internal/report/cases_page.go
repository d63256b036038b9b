package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/tty"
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
	Scope
	Steps []Step `json:"steps,omitempty"`
	// StepsOmitted were cut from the middle of a long run.
	StepsOmitted int           `json:"steps_omitted,omitempty"`
	Unobserved   []string      `json:"unobserved_commands,omitempty"`
	Previews     []Preview     `json:"previews,omitempty"`
	Images       []ImageChange `json:"images,omitempty"`
	// Report is the agent's own Markdown.
	Report string `json:"report,omitempty"`
}

// ImageChange has the thumbnails, as PNG, of an image that a replay made otherwise.
type ImageChange struct {
	Name   string `json:"name"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// Step is an observed command, counted from 1.
type Step struct {
	Number int `json:"number"`
	contract.ObservedStep
	// Tree is set if the step failed. Unlisted counts the processes that the trace had no room for.
	Tree     *Tree `json:"tree,omitempty"`
	Unlisted int   `json:"unlisted,omitempty"`
	// HiddenFailure says what failed, if the step's own status is 0.
	HiddenFailure string `json:"hidden_failure,omitempty"`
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
	// Index is its place in the suite.
	Index        int
	Details      *Details
	Open, Framed bool
	Warnings     int
	// Trimmed is set if the page had no room left for all of the details.
	Trimmed bool
}

// Why returns the first error, or else the verdict's reason.
func (r caseRow) Why() string {
	faults := finding.Group(r.Findings)
	if r.Verdict != contract.VerdictFail || len(faults) == 0 {
		return r.Reason
	}
	why := faults[0].Message + excerpt.AndMore(countFaults(faults, contract.SeverityError)-1)
	if len(faults[0].Places) > 0 {
		why = placeName("", faults[0].Places[0]) + ": " + why
	}
	return why
}

// HTML writes one page with all cases, the gravest first.
func (c Cases) HTML(w io.Writer) error {
	p := c.heading()
	var loadErr error
	p.Body = func(yield func(caseRow) bool) { loadErr = c.eachRow(yield) }
	err := writePage(w, "cases", p)
	return cmp.Or(loadErr, err)
}

func (c Cases) notPassed() int { return len(c.Cases) - c.Count(contract.VerdictPass) }

// heading returns the page without its body.
func (c Cases) heading() page {
	p := page{
		Kind:    "Skill verification",
		Title:   count(len(c.Cases), c.noun()),
		Tone:    contract.VerdictPass,
		Summary: c.summary(tty.Palette{}),
		Grid:    c.grid(),
		Notes:   slices.Clip(c.notes()),
	}
	for _, v := range []contract.Verdict{contract.VerdictFail, contract.VerdictInconclusive, contract.VerdictPass} {
		n := c.Count(v)
		p.Filters = append(p.Filters, filter{v, string(v), n})
		if n > 0 && p.Tone == contract.VerdictPass {
			p.Tone = v
		}
	}
	p.Verdict = string(p.Tone)
	if len(c.Cases) == 1 {
		p.Title = cmp.Or(c.Cases[0].Skill, c.Cases[0].Case)
		p.Summary = c.Cases[0].Reason
	} else if c.notPassed() > 0 {
		p.Title = fmt.Sprintf("%d of %d %ss did not pass", c.notPassed(), len(c.Cases), c.noun())
	}
	if c.usedAgent() && len(c.Cases) > 1 {
		p.Notes = append(p.Notes, "Agent: "+spent(*c.Agent))
	}
	return p
}

// eachRow loads the cases one at a time, and gives each to yield.
func (c Cases) eachRow(yield func(caseRow) bool) error {
	left := room{previews: pageRoom, output: pageRoom}
	// If several did not pass, an open one would push the others out of sight.
	openFirst := len(c.Cases) == 1 || c.notPassed() == 1
	for place, i := range c.gravestFirst() {
		details, err := c.Details(i)
		if err != nil {
			return err
		}
		r := caseRow{
			CaseResult: c.Cases[i],
			Index:      i,
			Details:    details,
			Open:       place == 0 && openFirst,
			Framed:     place < framedRows,
		}
		if details != nil {
			r.Findings = details.Findings
			r.Trimmed = left.fit(details)
		}
		r.Warnings = warnings(r.Findings)
		if !yield(r) {
			break
		}
	}
	return nil
}

// room is how many more bytes a page can hold.
type room struct{ previews, output int }

// fit makes room for each preview and each step's output and tree, or else drops it from d.
// It reports whether it dropped anything.
func (r *room) fit(d *Details) (trimmed bool) {
	d.Previews = slices.Clone(d.Previews)
	for i, p := range d.Previews {
		need := len(p.Image)*4/3 + len(p.Page) + len(p.Text) // an image is written in base64
		if need <= r.previews {
			r.previews -= need
			continue
		}
		d.Previews[i] = Preview{Name: p.Name, Type: p.Type, Size: p.Size}
		trimmed = true
	}
	d.Steps = slices.Clone(d.Steps)
	for i, step := range d.Steps {
		need := len(step.Stdout) + len(step.Stderr) + step.Tree.size()
		if need <= r.output {
			r.output -= need
			continue
		}
		d.Steps[i].Stdout = ""
		d.Steps[i].Stderr = ""
		d.Steps[i].Tree = nil
		trimmed = true
	}
	return trimmed
}
