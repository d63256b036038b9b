package dataset

import (
	"fmt"
	"maps"
	"path/filepath"

	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/sys/disk"
)

// Files of a dataset.
const (
	documentsFile    = "documents.jsonl"
	knowledgeFile    = "knowledge.jsonl"
	evidenceFile     = "evidence.jsonl"
	questionsFile    = "questions.jsonl"
	calibrationsFile = "calibrations.jsonl"
	coverageFile     = "coverage.json"
)

// Load reads a dataset, ours or skillfid's, and verifies its bytes and its structure.
// Its errors are contract.CodeInput.
func Load(dir string) (*Dataset, error) {
	dir, err := filepath.Abs(disk.ExpandHome(dir))
	if err != nil {
		return nil, err
	}
	if theirs, _ := skillfid.Identify(dir); theirs.Schema == skillfid.Schema {
		return loadSkillfid(dir)
	}
	d := new(Dataset)
	stored, err := store.Open(dir, store.Dataset, &d.Manifest)
	if err != nil {
		return nil, err
	}
	d.Dir = stored.Dir
	d.loaded = stored.Files
	if err := d.decode(stored); err != nil {
		return nil, err
	}
	if err := d.verify(); err != nil {
		return nil, store.AlteredError(d.Dir, err.Error())
	}
	return d, nil
}

// Reload reads the dataset that a job began with.
func Reload(dir, id string) (*Dataset, error) {
	d, err := Load(dir)
	if err != nil {
		return nil, store.NeededError(id, err)
	}
	if d.Manifest.ID != id {
		return nil, store.NeededError(id, fmt.Errorf("%s now holds another dataset", dir))
	}
	return d, nil
}

func (d *Dataset) decode(stored *store.Result) error {
	if err := store.Decode(stored, documentsFile, &d.Documents); err != nil {
		return err
	}
	if err := store.Decode(stored, knowledgeFile, &d.Items); err != nil {
		return err
	}
	if err := store.Decode(stored, evidenceFile, &d.Evidence); err != nil {
		return err
	}
	if err := store.Decode(stored, questionsFile, &d.Questions); err != nil {
		return err
	}
	if err := store.Decode(stored, calibrationsFile, &d.Calibrations); err != nil {
		return err
	}
	var coverage []Coverage
	if err := store.Decode(stored, coverageFile, &coverage); err != nil {
		return err
	}
	if len(coverage) > 0 {
		d.Coverage = coverage[0]
	}
	return nil
}

// encode returns the dataset's files. One that was loaded keeps the exact bytes of all but its calibrations.
func (d *Dataset) encode() map[string][]byte {
	files := maps.Clone(d.loaded)
	if files == nil {
		files = map[string][]byte{
			documentsFile: store.JSONLines(d.Documents),
			knowledgeFile: store.JSONLines(d.Items),
			evidenceFile:  store.JSONLines(d.Evidence),
			questionsFile: store.JSONLines(d.Questions),
			coverageFile:  store.JSON(d.Coverage),
		}
	}
	files[calibrationsFile] = store.JSONLines(d.Calibrations)
	return files
}

// publish writes the dataset below parent, and sets its ID and Dir.
func (d *Dataset) publish(parent string) error {
	if err := d.verify(); err != nil {
		return fmt.Errorf("this is a bug; please report it: the dataset is not sound: %w", err)
	}
	dir, err := store.Publish(parent, store.Dataset, &d.Manifest, d.encode())
	if err != nil {
		return err
	}
	d.Dir = dir
	return nil
}
