package skillfid

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Altered is the error for a dataset that is not as it was published.
type Altered struct{ Path, Why string }

func (a *Altered) Error() string { return a.Path + ": " + a.Why }

// ReadDataset reads the dataset of schema 6 in dir, and checks its hashes, its calibrations and its summaries.
// It does not follow questions to their quotes. Its errors are *Altered.
func ReadDataset(dir string) (*Dataset, error) {
	d := new(Dataset)
	if err := readJSON(dir, manifestFile, &d.Manifest); err != nil {
		return nil, err
	}
	if err := d.readRecords(dir); err != nil {
		return nil, err
	}
	for _, check := range []func(string) error{
		d.checkRevisions, d.checkCalibrations, d.checkCoverage, d.checkAudit, d.checkVerifications,
	} {
		if err := check(dir); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// readRecords decodes the .jsonl files, and checks them against the ID.
//
// The ID is a hash of one compact JSON object with sorted keys, which has each file as an array. The files'
// lines are in that same form, so they are hashed as they stand, and a change of spelling shows too.
func (d *Dataset) readRecords(dir string) error {
	arrays := map[string][]byte{}
	for _, file := range []struct {
		name    string
		records any
	}{
		{calibrationsFile, &d.calibrations},
		{documentsFile, &d.Documents},
		{evidenceFile, &d.Evidence},
		{knowledgeFile, &d.Items},
		{questionsFile, &d.Questions},
	} {
		array, err := readAsArray(dir, file.name)
		if err != nil {
			return err
		}
		arrays[file.name] = array
		if err := decode(dir, file.name, array, file.records); err != nil {
			return err
		}
	}
	hash := sha256.New()
	fmt.Fprintf(hash,
		`{"calibrations":%s,"corpusRevision":%q,"documents":%s,"evidence":%s,"knowledge":%s,"questions":%s}`,
		arrays[calibrationsFile], d.Manifest.CorpusRevision, arrays[documentsFile],
		arrays[evidenceFile], arrays[knowledgeFile], arrays[questionsFile])
	if fmt.Sprintf("ds_%.8x", hash.Sum(nil)) != d.Manifest.ID {
		return &Altered{dir, "its .jsonl files do not match the datasetId and corpusRevision of its manifest"}
	}
	return nil
}

// readAsArray joins the lines of a .jsonl file. They may end in CRLF, since skillfid opens such a checkout too.
func readAsArray(dir, name string) ([]byte, error) {
	data, err := readFile(dir, name)
	if err != nil {
		return nil, err
	}
	var records [][]byte
	for line := range bytes.Lines(data) {
		record, ended := bytes.CutSuffix(line, []byte("\n"))
		if !ended || !json.Valid(record) {
			why := fmt.Sprintf("line %d is not a whole line of JSON in plain UTF-8", len(records)+1)
			return nil, &Altered{filepath.Join(dir, name), why}
		}
		records = append(records, bytes.TrimSuffix(record, []byte("\r")))
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(records, []byte(","))), nil
}

func readJSON(dir, name string, v any) error {
	data, err := readFile(dir, name)
	if err != nil {
		return err
	}
	return decode(dir, name, data, v)
}

func readFile(dir, name string) ([]byte, error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, &Altered{path, "it cannot be read"}
	}
	return data, nil
}

func decode(dir, name string, data []byte, v any) error {
	if err := json.Unmarshal(data, v); err != nil {
		return &Altered{filepath.Join(dir, name), fmt.Sprintf("it is not JSON as skillfid writes it (%v)", err)}
	}
	return nil
}
