// Package store publishes and reads results that must not change: datasets, baselines and runs.
// A result is a directory of read-only files with a manifest, and is named by a digest of its content.
package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"time"

	"skill-publish-verify/internal/sys/disk"
)

const (
	// formatVersion covers every kind of result, with all its files.
	formatVersion = 1
	manifestFile  = "manifest.json"
	origin        = "Its questions, answers and judgments are model-written."
)

// Kind says what a result is, and starts its ID.
type Kind string

// The kinds of result.
const (
	Dataset  Kind = "dataset"
	Baseline Kind = "baseline"
	Run      Kind = "run"
)

// Header is the part of a manifest that all kinds share. Publish fills it in, but for Created.
type Header struct {
	disk.Header
	Kind Kind `json:"kind"`
	// ID is the kind and a digest of the manifest's bytes, with ID and Created blanked.
	ID      string `json:"id"`
	Created string `json:"created_at,omitempty"`
	Origin  string `json:"origin"`
	// Files has the SHA-256 of each file but the manifest, by name.
	Files map[string]string `json:"files"`
}

// Manifest is a pointer to a struct that embeds a Header.
type Manifest interface{ header() *Header }

func (h *Header) header() *Header { return h }

// Stamp sets Created to the present time. That is the only part of a result that can change without its ID.
func (h *Header) Stamp() { h.Created = time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// computeID returns the ID that belongs to manifest, which is the file that h is the header of.
func (h *Header) computeID(manifest []byte) string {
	for _, value := range []string{h.ID, h.Created} {
		if value != "" {
			manifest = bytes.Replace(manifest, []byte(`"`+value+`"`), []byte(`""`), 1)
		}
	}
	return fmt.Sprintf("%s-%.8x", h.Kind, sha256.Sum256(manifest))
}
