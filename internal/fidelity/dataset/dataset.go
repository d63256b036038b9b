// Package dataset turns documents into questions whose answers can be graded
// reliably, each of which traces through knowledge items to quotes in the source.
//
// A build lists the knowledge in each section, has questions written until they need every item, and
// calibrates each question: an oracle answers it from the source, and a panel of judges must give that
// answer full marks. A section that yields no such questions is "unsettled", and then nothing is published.
package dataset

import (
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/store"
)

// Dataset is one that has been published, or is being built.
type Dataset struct {
	Manifest     Manifest
	Documents    []corpus.Document
	Items        []Item
	Evidence     []Evidence
	Questions    []Question
	Calibrations []Calibration
	Coverage     Coverage

	// Dir is where it is published, if it is.
	Dir string
	// loaded has the files as Load read them.
	loaded map[string][]byte
	// notes say what Load could not check.
	notes []string
}

// Manifest is manifest.json.
type Manifest struct {
	store.Header
	// SourceID is the dataset that this one is a recalibration of.
	SourceID string `json:"sourceDatasetId,omitempty"`
	// Settings are those of the calibration.
	Settings keptjob.Settings `json:"settings"`
}

// Item is one thing that the source says.
type Item struct {
	ID         string `json:"id"`
	SectionID  string `json:"section_id"`
	Kind       string `json:"kind"`
	Statement  string `json:"statement"`
	Importance string `json:"importance"`
	EvidenceID string `json:"evidence_id"`
}

// Evidence is a quote. Start and End are its byte offsets in the document's text.
type Evidence struct {
	ID       string `json:"id"`
	Document string `json:"document"`
	Line     int    `json:"line"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Quote    string `json:"quote"`
}

// Question is a question on one section, with what a right answer must say.
type Question struct {
	ID        string `json:"id"`
	SectionID string `json:"section_id"`
	Wording
}

// Wording is a question as a model writes it.
type Wording struct {
	Question   string      `json:"question"`
	Type       string      `json:"type,omitempty"`
	Difficulty string      `json:"difficulty,omitempty"`
	Rubric     []Criterion `json:"rubric"`
}

// Criterion is part of a rubric, whose weights add up to 1.
type Criterion struct {
	Criterion string   `json:"criterion"`
	Weight    float64  `json:"weight"`
	ItemIDs   []string `json:"item_ids"`
}

// ItemIDs returns the items that the rubric needs, each once.
func (w Wording) ItemIDs() []string {
	var ids []string
	for _, c := range w.Rubric {
		for _, id := range c.ItemIDs {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func (w Wording) needs(item Item) bool { return slices.Contains(w.ItemIDs(), item.ID) }

// JudgeRubric returns the rubric as a judge gets it, without the items.
func (w Wording) JudgeRubric() []judge.Criterion {
	var rubric []judge.Criterion
	for _, c := range w.Rubric {
		rubric = append(rubric, judge.Criterion{Criterion: c.Criterion, Weight: c.Weight})
	}
	return rubric
}

// JudgeInput returns what a judge gets for an answer, in a calibration and in an evaluation alike.
func (w Wording) JudgeInput(source corpus.Section, answer string) judge.Input {
	return judge.Input{Question: w.Question, Answer: answer, Rubric: w.JudgeRubric(), Source: source.Text}
}

// Coverage shows that every item is tested, and how the build got there.
type Coverage struct {
	Sections []CoveredSection `json:"sections"`
	// Items has the IDs of the questions that need each item, by the item's ID.
	Items map[string][]string `json:"items"`
	// Rejected are the questions that were rewritten.
	Rejected contract.List[Rejected] `json:"rejected"`
}

// CoveredSection is a section as it is stored. Start and End are its byte offsets in the document's text.
type CoveredSection struct {
	corpus.Section
	Start  int `json:"start"`
	End    int `json:"end"`
	Passes int `json:"inventory_passes"`
}

// Rejected is a question that did not pass its calibration.
type Rejected struct {
	Question    Question    `json:"question"`
	Calibration Calibration `json:"calibration"`
}

// Sections returns the sections, with their text, by ID. One that lies outside its document is left out.
func (d *Dataset) Sections() map[string]corpus.Section {
	texts := map[string]string{}
	for _, document := range d.Documents {
		texts[document.Path] = document.Text
	}
	sections := map[string]corpus.Section{}
	for _, covered := range d.Coverage.Sections {
		text := texts[covered.Document]
		if covered.Start < 0 || covered.Start > covered.End || covered.End > len(text) {
			continue
		}
		section := covered.Section
		section.Start = covered.Start
		section.Text = text[covered.Start:covered.End]
		sections[section.ID] = section
	}
	return sections
}

// Quotes returns the evidence of each item, by the item's ID.
func (d *Dataset) Quotes() map[string]Evidence {
	evidence := map[string]Evidence{}
	for _, e := range d.Evidence {
		evidence[e.ID] = e
	}
	quotes := map[string]Evidence{}
	for _, item := range d.Items {
		if e, ok := evidence[item.EvidenceID]; ok {
			quotes[item.ID] = e
		}
	}
	return quotes
}

// Summary describes the dataset.
func (d *Dataset) Summary() contract.Dataset {
	return contract.Dataset{
		ID:        d.Manifest.ID,
		Path:      d.Dir,
		SourceID:  d.Manifest.SourceID,
		Documents: len(d.Documents),
		Sections:  len(d.Coverage.Sections),
		Items:     len(d.Items),
		Questions: len(d.Questions),
		Notes:     d.notes,
	}
}
