package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/fidelity/corpus"
)

// verify returns the first break in the chain from questions through items to quotes, or in a calibration.
func (d *Dataset) verify() error {
	if err := d.verifyCalibrations(); err != nil {
		return err
	}
	return d.verifyChain()
}

func (d *Dataset) verifyChain() error {
	if len(d.Questions) == 0 {
		return errors.New("it has no questions")
	}
	if err := d.verifyQuotes(); err != nil {
		return err
	}
	if err := d.verifyQuestions(); err != nil {
		return err
	}
	return d.verifyCoverage()
}

func (d *Dataset) verifyQuotes() error {
	sections := d.Sections()
	quotes := d.Quotes()
	for _, item := range d.Items {
		if !quotes[item.ID].isIn(sections[item.SectionID]) {
			return fmt.Errorf("the quote of item %s is not in its section", item.ID)
		}
	}
	return nil
}

// isIn reports whether the section has the quote at the offsets given for it.
func (e Evidence) isIn(s corpus.Section) bool {
	start := e.Start - s.Start
	end := e.End - s.Start
	if e.Document != s.Document || start < 0 || start >= end || end > len(s.Text) {
		return false
	}
	return s.Text[start:end] == e.Quote
}

func (d *Dataset) verifyQuestions() error {
	sectionOfItem := map[string]string{}
	for _, item := range d.Items {
		sectionOfItem[item.ID] = item.SectionID
	}
	for _, q := range d.Questions {
		if err := q.verifyRubric(sectionOfItem); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dataset) verifyCalibrations() error {
	calibrations := map[string]Calibration{}
	for _, c := range d.Calibrations {
		calibrations[c.QuestionID] = c
	}
	for _, q := range d.Questions {
		if !calibrations[q.ID].passes(q) {
			return fmt.Errorf("question %s has no stable, perfect calibration", q.ID)
		}
		delete(calibrations, q.ID) // so that a second question with this ID has none
	}
	return nil
}

func (q Question) verifyRubric(sectionOfItem map[string]string) error {
	isForeign := func(itemID string) bool { return q.SectionID == "" || sectionOfItem[itemID] != q.SectionID }
	for _, c := range q.Rubric {
		if len(c.ItemIDs) == 0 || c.Weight < 0 || slices.ContainsFunc(c.ItemIDs, isForeign) {
			return fmt.Errorf("a criterion of question %s does not trace to an item of its section", q.ID)
		}
	}
	if math.Abs(totalWeight(q.Rubric)-1) > 1e-6 {
		return fmt.Errorf("the weights of question %s do not add up to 1", q.ID)
	}
	return nil
}

// passes works the consensus out from the judgments, and does not trust the stored one.
func (c Calibration) passes(q Question) bool {
	misfits := func(g contract.Grade) bool { return !judge.Fits(g, len(q.Rubric)) }
	return !slices.ContainsFunc(c.Judgments, misfits) && consensusOf(c.Judgments) == passed
}

func (d *Dataset) verifyCoverage() error {
	questions := questionsByItem(d.Questions)
	for _, item := range d.Items {
		if len(questions[item.ID]) == 0 || !slices.Equal(questions[item.ID], d.Coverage.Items[item.ID]) {
			return fmt.Errorf("item %s is not covered as %s says", item.ID, coverageFile)
		}
	}
	return nil
}

// questionsByItem returns the IDs of the questions that need each item.
func questionsByItem(questions []Question) map[string][]string {
	byItem := map[string][]string{}
	for _, q := range questions {
		for _, id := range q.ItemIDs() {
			byItem[id] = append(byItem[id], q.ID)
		}
	}
	return byItem
}
