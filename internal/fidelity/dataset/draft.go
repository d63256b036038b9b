package dataset

import (
	"errors"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/corpus"
)

// draft is what a build has made of one section so far. Each node saves the drafts for the next.
type draft struct {
	Passes    int                  `json:"passes"`
	Items     []Item               `json:"items"`
	Evidence  []Evidence           `json:"evidence"`
	Questions []Question           `json:"questions"`
	Unsettled []contract.Unsettled `json:"unsettled"`

	// section is not saved, since the corpus gives it again.
	section corpus.Section
	// outcome is what calibration made of Questions. The last node sets it.
	outcome outcome
}

// newDrafts returns an empty draft for each section.
func newDrafts(documents []corpus.Document) []draft {
	drafts := []draft{}
	for _, document := range documents {
		for _, section := range document.Sections() {
			drafts = append(drafts, draft{section: section})
		}
	}
	return drafts
}

// draftsKey is stored in paused jobs, so it must not change.
func draftsKey(node string) string { return "parts after " + node }

func saveDrafts(job *flow.Job, node string, drafts []draft) error {
	return job.Remember(draftsKey(node), drafts)
}

// loadDrafts returns the drafts as a node saved them.
func loadDrafts(job *flow.Job, node string, documents []corpus.Document) ([]draft, error) {
	empty := newDrafts(documents)
	drafts := make([]draft, len(empty))
	if _, err := job.Recall(draftsKey(node), &drafts); err != nil {
		return nil, err
	}
	if len(drafts) != len(empty) {
		return nil, errors.New("this release splits the corpus otherwise than the one that began the job; " +
			"run the command again with --fresh")
	}
	for i := range drafts {
		drafts[i].section = empty[i].section
	}
	return drafts, nil
}

// assemble makes a dataset of calibrated drafts, and returns what was given up on the way.
func assemble(documents []corpus.Document, drafts []draft) (*Dataset, []contract.Unsettled) {
	set := &Dataset{Documents: documents}
	var unsettled []contract.Unsettled
	seen := map[string]bool{} // two rewrites may have led to the same question
	for _, d := range drafts {
		set.Items = append(set.Items, d.Items...)
		set.Evidence = append(set.Evidence, d.Evidence...)
		for _, c := range d.outcome.passed {
			if !seen[c.question.ID] {
				seen[c.question.ID] = true
				set.Questions = append(set.Questions, c.question)
				set.Calibrations = append(set.Calibrations, c.calibration)
			}
		}
		set.Coverage.Sections = append(set.Coverage.Sections, CoveredSection{
			Section: d.section,
			Start:   d.section.Start,
			End:     d.section.Start + len(d.section.Text),
			Passes:  d.Passes,
		})
		set.Coverage.Rejected = append(set.Coverage.Rejected, d.outcome.rejected...)
		unsettled = append(unsettled, d.Unsettled...)
		unsettled = append(unsettled, d.outcome.unsettled...)
	}
	set.Coverage.Items = questionsByItem(set.Questions)
	return set, unsettled
}
