package store

import (
	"bytes"
	"encoding/json"
	"path/filepath"

	"skill-publish-verify/contract"
)

// JSONLines encodes records, one to a line.
func JSONLines[T any](records []T) []byte {
	var b bytes.Buffer
	for _, record := range records {
		if err := contract.Encode(&b, record); err != nil {
			panic(err) // a record that JSON cannot hold is a bug in the caller
		}
	}
	return b.Bytes()
}

// JSON encodes one value, indented.
func JSON(v any) []byte {
	var b bytes.Buffer
	_ = json.Indent(&b, JSONLines([]any{v}), "", "  ") // it is valid JSON
	return b.Bytes()
}

// Decode appends the values in one of a result's files to records. It reads what JSONLines or JSON wrote.
func Decode[T any](r *Result, name string, records *[]T) error {
	data, listed := r.Files[name]
	if !listed {
		return AlteredError(filepath.Join(r.Dir, manifestFile), "it does not list "+name)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.More() {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return AlteredError(filepath.Join(r.Dir, name), err.Error())
		}
		*records = append(*records, record)
	}
	return nil
}
