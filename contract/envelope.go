// Package contract defines everything that crosses the process boundary: the
// files that users and agents write, the briefs and envelopes that the tool
// prints, their JSON Schemas, and the decoder for hand-written files.
//
// Fields are only ever added, so readers must ignore the ones they do not know.
package contract

import (
	"bytes"
	"encoding/json"
	"io"
)

const (
	// Tool is the name of the program.
	Tool = "skill-publish-verify"
	// SchemaVersion is the version of the envelope and of the briefs.
	SchemaVersion = "1.1.0"
)

// Envelope is the one line that a command prints when it ends. Data is null
// on every error but CodeNotPassed.
type Envelope[T any] struct {
	OK    bool   `json:"ok"`
	Data  *T     `json:"data" jsonschema:"nullable"`
	Error *Error `json:"error" jsonschema:"nullable"`
	Meta  Meta   `json:"meta"`
}

// Meta says who wrote an envelope.
type Meta struct {
	SchemaVersion string `json:"schema_version"`
	Tool          string `json:"tool"`
	ElapsedMS     int64  `json:"elapsed_ms" jsonschema_description:"Duration of this call, not of the whole job."`
}

// List is a slice that is written as [] when it is empty, never as null.
type List[T any] []T

// MarshalJSON implements json.Marshaler.
func (l List[T]) MarshalJSON() ([]byte, error) {
	if len(l) == 0 {
		return []byte("[]"), nil
	}
	var b bytes.Buffer
	err := Encode(&b, []T(l))
	return b.Bytes(), err
}

// Encode writes v as one line of JSON, leaving <, > and & readable.
func Encode(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
