package dataset

import (
	"cmp"
	"errors"
	"slices"
	"unicode/utf16"

	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/fidelity/store"
)

// skillfidAgent is the only agent that skillfid drives, and so the one that knows its models' names.
const skillfidAgent = "copilot"

// loadSkillfid reads a dataset of skillfid's as one of ours with the same ID. It has no Calibrations:
// skillfid's are checked by its own rules, and nothing else reads them.
func loadSkillfid(dir string) (*Dataset, error) {
	theirs, err := skillfid.ReadDataset(dir)
	if altered, ok := errors.AsType[*skillfid.Altered](err); ok {
		return nil, store.AlteredError(altered.Path, altered.Why)
	}
	if err != nil {
		return nil, err
	}
	d := convert(theirs)
	d.Dir = dir
	if err := d.verifyChain(); err != nil {
		return nil, store.AlteredError(dir, err.Error())
	}
	return d, nil
}

func convert(theirs *skillfid.Dataset) *Dataset {
	d := &Dataset{Manifest: convertManifest(theirs.Manifest), notes: []string{skillfid.Unhashed}}
	for _, document := range theirs.Documents {
		d.Documents = append(d.Documents, corpus.Document{Path: document.Path, Text: document.Content})
	}
	d.Evidence = convertEvidence(theirs)
	d.Items = convertItems(theirs.Items)
	for _, q := range theirs.Questions {
		d.Questions = append(d.Questions, convertQuestion(q))
	}
	d.Coverage.Items = questionsByItem(d.Questions)
	d.deriveSections()
	return d
}

func convertManifest(m skillfid.Manifest) Manifest {
	return Manifest{
		Header:   store.Header{ID: m.ID},
		SourceID: m.SourceID,
		Settings: keptjob.Settings{
			Agent:           skillfidAgent,
			Model:           m.Calibration.Model,
			JudgeModel:      m.Calibration.JudgeModel,
			ReasoningEffort: m.Calibration.ReasoningEffort,
		},
	}
}

// convertEvidence gives each quote its offsets in bytes, and its line. One that starts outside its document
// is left out. skillfid's IDs do not tell equal documents apart, so the first of those gets all their quotes.
func convertEvidence(theirs *skillfid.Dataset) []Evidence {
	quotes := map[string][]skillfid.Evidence{}
	for _, e := range theirs.Evidence {
		quotes[e.Document] = append(quotes[e.Document], e)
	}
	firstWith := map[string]string{}
	var converted []Evidence
	for _, document := range theirs.Documents {
		path := cmp.Or(firstWith[document.Revision], document.Path)
		firstWith[document.Revision] = path
		pending := quotes[document.Path]
		slices.SortStableFunc(pending, func(a, b skillfid.Evidence) int { return cmp.Compare(a.Start, b.Start) })
		units := 0
		line := 1
		for offset, r := range document.Content {
			for len(pending) > 0 && pending[0].Start <= units {
				e := pending[0]
				pending = pending[1:]
				converted = append(converted, Evidence{
					ID: e.ID, Document: path, Line: line, Start: offset, End: offset + len(e.Quote), Quote: e.Quote,
				})
			}
			units += utf16.RuneLen(r)
			if r == '\n' {
				line++
			}
		}
	}
	return converted
}

// convertItems keeps each item once; equal documents can repeat one. skillfid gives an item a single quote.
func convertItems(theirs []skillfid.Item) []Item {
	seen := map[string]bool{}
	var items []Item
	for _, item := range theirs {
		if seen[item.ID] {
			continue
		}
		seen[item.ID] = true
		converted := Item{ID: item.ID, Kind: item.Kind, Statement: item.Statement, Importance: item.Importance}
		if len(item.EvidenceIDs) > 0 {
			converted.EvidenceID = item.EvidenceIDs[0]
		}
		items = append(items, converted)
	}
	return items
}

func convertQuestion(q skillfid.Question) Question {
	wording := Wording{Question: q.Question, Type: q.Type, Difficulty: q.Difficulty}
	for _, c := range q.Rubric {
		wording.Rubric = append(wording.Rubric, Criterion(c))
	}
	return Question{ID: q.ID, Wording: wording}
}
