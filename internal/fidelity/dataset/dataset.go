// Package dataset turns documents into questions whose answers can be graded
// reliably, each of which traces through knowledge items to quotes in the source.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/fidelity/bundle"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/sys/disk"
)

const kind = "dataset"

// Files of a dataset.
const (
	documentsFile    = "documents.jsonl"
	knowledgeFile    = "knowledge.jsonl"
	evidenceFile     = "evidence.jsonl"
	questionsFile    = "questions.jsonl"
	calibrationsFile = "calibrations.jsonl"
	coverageFile     = "coverage.json"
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

	// Dir and files are set by Load.
	Dir   string `json:"-"`
	files bundle.Files
}

// Manifest is manifest.json.
type Manifest struct {
	bundle.Header
	SourceID string `json:"sourceDatasetId,omitempty"`
	// Settings are those of the calibration.
	Settings study.Settings `json:"settings"`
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

// Evidence is a quote, which stands from Start to End, in bytes, of its document's text.
type Evidence struct {
	ID       string `json:"id"`
	Document string `json:"document"`
	Line     int    `json:"line"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Quote    string `json:"quote"`
}

// Question is one, with what a right answer must say.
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

// ForJudge returns the rubric without its items.
func (w Wording) ForJudge() (rubric []judge.Criterion) {
	for _, c := range w.Rubric {
		rubric = append(rubric, judge.Criterion{Criterion: c.Criterion, Weight: c.Weight})
	}
	return rubric
}

// Coverage shows that every item is tested, and how the build got there.
type Coverage struct {
	Sections []CoveredSection `json:"sections"`
	// Items has the questions that need each item.
	Items map[string][]string `json:"items"`
	// Rejected are the questions that were rewritten.
	Rejected contract.List[Rejected] `json:"rejected"`
}

// CoveredSection is a section, which stands from Start to End, in bytes, of its document's text.
type CoveredSection struct {
	corpus.Section
	Start  int `json:"start"`
	End    int `json:"end"`
	Passes int `json:"inventory_passes"`
}

// Rejected is a question that did not stand.
type Rejected struct {
	Question    Question    `json:"question"`
	Calibration Calibration `json:"calibration"`
}

// Sections returns the sections by their IDs, with their text.
func (d *Dataset) Sections() map[string]corpus.Section {
	texts := map[string]string{}
	for _, doc := range d.Documents {
		texts[doc.Path] = doc.Text
	}
	sections := map[string]corpus.Section{}
	for _, s := range d.Coverage.Sections {
		if text := texts[s.Document]; 0 <= s.Start && s.Start <= s.End && s.End <= len(text) {
			s.Section.Start, s.Text = s.Start, text[s.Start:s.End]
			sections[s.ID] = s.Section
		}
	}
	return sections
}

// Quotes returns the evidence of each item, by the item's ID.
func (d *Dataset) Quotes() map[string]Evidence {
	byID, ofItem := map[string]Evidence{}, map[string]Evidence{}
	for _, e := range d.Evidence {
		byID[e.ID] = e
	}
	for _, item := range d.Items {
		if e, ok := byID[item.EvidenceID]; ok {
			ofItem[item.ID] = e
		}
	}
	return ofItem
}

// Summary describes the dataset.
func (d *Dataset) Summary() contract.Dataset {
	return contract.Dataset{
		ID: d.Manifest.ID, Path: d.Dir, SourceID: d.Manifest.SourceID,
		Documents: len(d.Documents), Sections: len(d.Coverage.Sections), Items: len(d.Items), Questions: len(d.Questions),
	}
}

// Load reads a dataset, and verifies its bytes and its structure. Its errors are contract.CodeInput.
func Load(dir string) (*Dataset, error) {
	d := new(Dataset)
	var err error
	if d.Dir, err = filepath.Abs(disk.ExpandHome(dir)); err != nil {
		return nil, err
	}
	if d.files, err = bundle.Open(d.Dir, kind, &d.Manifest); err != nil {
		return nil, err
	}
	var coverage []Coverage
	if err := cmp.Or(
		bundle.Decode(d.files, documentsFile, &d.Documents), bundle.Decode(d.files, knowledgeFile, &d.Items), bundle.Decode(d.files, evidenceFile, &d.Evidence),
		bundle.Decode(d.files, questionsFile, &d.Questions), bundle.Decode(d.files, calibrationsFile, &d.Calibrations), bundle.Decode(d.files, coverageFile, &coverage),
	); err != nil {
		return nil, err
	}
	if len(coverage) > 0 {
		d.Coverage = coverage[0]
	}
	if err := d.check(); err != nil {
		return nil, bundle.Altered(d.Dir, err.Error())
	}
	return d, nil
}

// Reload reads the dataset that a job began with.
func Reload(dir, id string) (*Dataset, error) {
	d, err := Load(dir)
	if err == nil && d.Manifest.ID != id {
		err = errors.New(dir + " now holds another dataset")
	}
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "the job needs %s back where it was: %w", id, err).Retry()
	}
	return d, nil
}

// publish writes the dataset below parent. One that was loaded keeps the very bytes of all but its calibrations.
func (d *Dataset) publish(parent string) (err error) {
	if err := d.check(); err != nil {
		return fmt.Errorf("this is a bug; please report it: the dataset is not sound: %w", err)
	}
	files := d.files.Data
	if files == nil {
		files = map[string][]byte{
			documentsFile: bundle.Lines(d.Documents), knowledgeFile: bundle.Lines(d.Items), evidenceFile: bundle.Lines(d.Evidence),
			questionsFile: bundle.Lines(d.Questions), coverageFile: bundle.Document(d.Coverage),
		}
	}
	files[calibrationsFile] = bundle.Lines(d.Calibrations)
	d.Dir, err = bundle.Write(parent, kind, &d.Manifest, files)
	return err
}
