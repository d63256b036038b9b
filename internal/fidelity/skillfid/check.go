package skillfid

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"

	"skill-publish-verify/internal/sys/digest"
)

// Unhashed says what ReadDataset cannot vouch for.
const Unhashed = "skillfid's hashes cover the .jsonl files; the others agree with those, " +
	"but no hash covers their dates, settings and remarks"

func (d *Dataset) checkRevisions(dir string) error {
	revisions := map[string]string{}
	for _, document := range d.Documents {
		if digest.Bytes([]byte(document.Content)) != document.Revision {
			return &Altered{filepath.Join(dir, documentsFile), document.Path + " does not match its revision"}
		}
		revisions[document.Path] = document.Revision
	}
	if !maps.Equal(revisions, d.Manifest.DocumentRevisions) {
		return disagreement(dir, manifestFile, documentsFile)
	}
	return nil
}

func (d *Dataset) checkCalibrations(dir string) error {
	stands := map[string]bool{}
	for _, c := range d.calibrations {
		stands[c.QuestionID] = c.stands()
	}
	for _, q := range d.Questions {
		if !stands[q.ID] {
			return &Altered{dir, fmt.Sprintf("question %s has no stable, perfect calibration", q.ID)}
		}
		delete(stands, q.ID) // so that a second question with this ID has none
	}
	return nil
}

// stands counts the votes, and does not trust the stored consensus. It takes 3 of 3, or 4 of 5.
func (c calibration) stands() bool {
	votes := 0
	for _, j := range c.Judgments {
		if j.isPerfect() {
			votes++
		}
	}
	panel := len(c.Judgments)
	return c.isPerfect() && (panel == 0 || panel == 3 && votes == 3 || panel == 5 && votes >= 4)
}

func (j judgment) isPerfect() bool { return j.Score == 1 && j.Integrity.Passed }

func (d *Dataset) checkCoverage(dir string) error {
	type counts struct {
		AcceptedItems, CoveredItems, InformationalSections int
		Coverage                                           float64
	}
	var stored counts
	if err := readJSON(dir, coverageFile, &stored); err != nil {
		return err
	}
	sections := map[string]bool{}
	for _, item := range d.Items {
		sections[item.SectionID] = true
	}
	items := len(d.Items)
	want := counts{AcceptedItems: items, CoveredItems: items, InformationalSections: len(sections), Coverage: 1}
	if stored != want {
		return disagreement(dir, coverageFile, knowledgeFile)
	}
	return nil
}

func (d *Dataset) checkAudit(dir string) error {
	var audit struct{ Sections []struct{ Passed bool } }
	if err := readJSON(dir, auditFile, &audit); err != nil {
		return err
	}
	for _, section := range audit.Sections {
		if !section.Passed {
			return &Altered{filepath.Join(dir, auditFile), "it has a section that did not pass"}
		}
	}
	return nil
}

func (d *Dataset) checkVerifications(dir string) error {
	var verifications map[string]json.RawMessage
	if err := readJSON(dir, verificationsFile, &verifications); err != nil {
		return err
	}
	// A recalibration keeps the verifications of its source, beside new calibrations.
	if d.Manifest.SourceID != "" {
		return nil
	}
	for _, c := range d.calibrations {
		var stored bytes.Buffer
		_ = json.Compact(&stored, verifications[c.QuestionID]) // one that is missing stays blank
		if c.Verification != nil && !bytes.Equal(stored.Bytes(), c.Verification) {
			return disagreement(dir, verificationsFile, calibrationsFile)
		}
	}
	return nil
}

func disagreement(dir, name, hashed string) error {
	return &Altered{filepath.Join(dir, name), "it does not agree with " + hashed}
}
