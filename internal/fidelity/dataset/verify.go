package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
)

// check returns the first break in the chain from questions through items to quotes, or in a calibration.
func (d *Dataset) check() error {
	if len(d.Questions) == 0 {
		return errors.New("it has no questions")
	}
	sections, quotes := d.Sections(), d.Quotes()
	sectionOf := map[string]string{}
	for _, item := range d.Items {
		s, e := sections[item.SectionID], quotes[item.ID]
		if start, end := e.Start-s.Start, e.End-s.Start; e.Document != s.Document || start < 0 || start >= end || end > len(s.Text) || s.Text[start:end] != e.Quote {
			return fmt.Errorf("the quote of item %s is not in its section", item.ID)
		}
		sectionOf[item.ID] = item.SectionID
	}
	calibrations := map[string]Calibration{}
	for _, c := range d.Calibrations {
		calibrations[c.QuestionID] = c
	}
	for _, q := range d.Questions {
		var weights float64
		for _, c := range q.Rubric {
			weights += c.Weight
			if len(c.ItemIDs) == 0 || c.Weight < 0 || slices.ContainsFunc(c.ItemIDs, func(id string) bool { return sectionOf[id] != q.SectionID || q.SectionID == "" }) {
				return fmt.Errorf("a criterion of question %s does not trace to an item of its section", q.ID)
			}
		}
		if math.Abs(weights-1) > 1e-6 {
			return fmt.Errorf("the weights of question %s do not add up to 1", q.ID)
		}
		c := calibrations[q.ID]
		delete(calibrations, q.ID) // so that a second question with this ID has none
		if slices.ContainsFunc(c.Judgments, func(g contract.Grade) bool { return !judge.Fits(g, len(q.Rubric)) }) || consensusOf(c.Judgments) != stands {
			return fmt.Errorf("question %s has no stable, perfect calibration", q.ID)
		}
	}
	needed := neededBy(d.Questions)
	for _, item := range d.Items {
		if len(needed[item.ID]) == 0 || !slices.Equal(needed[item.ID], d.Coverage.Items[item.ID]) {
			return fmt.Errorf("item %s is not covered as %s says", item.ID, coverageFile)
		}
	}
	return nil
}

// neededBy returns the questions that need each item.
func neededBy(questions []Question) map[string][]string {
	needed := map[string][]string{}
	for _, q := range questions {
		for _, id := range q.ItemIDs() {
			needed[id] = append(needed[id], q.ID)
		}
	}
	return needed
}

// ItemIDs returns the items that the rubric needs, each once.
func (w Wording) ItemIDs() (ids []string) {
	for _, c := range w.Rubric {
		for _, id := range c.ItemIDs {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
