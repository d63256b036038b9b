// Package submission checks what an agent hands in: the run record with its
// artifacts, and the report.
package submission

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
)

// Run is a valid run record.
type Run struct {
	Record contract.RunRecord
	// Artifacts are the record's, relative to the job and without repeats.
	Artifacts []string
	// Keep is what cleanup must spare for them to stay usable, links included.
	Keep []string
}

// ReadRun reads and checks the run record at path, which lies in the job's
// directory. No artifact may be, or lie below, one of the job's reserved names.
func ReadRun(ctx context.Context, path string, reserved []string) (Run, error) {
	var run Run
	text, err := read(path)
	if err != nil {
		return run, err
	}
	problems, warnings := contract.Decode(text, &run.Record)
	for _, warning := range warnings[:min(len(warnings), 10)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", filepath.Base(path), warning)
	}
	if envelope := run.Record.Envelope; len(envelope) > 0 && envelope[0] != '{' {
		problems = append(problems, "envelope must be the JSON object that the skill printed, not text about it; "+
			"leave it out if there was none")
	}
	nonStrings := nonStringArtifacts(text)
	seen := map[string]bool{}
	for i, listed := range run.Record.Artifacts {
		if listed == "" && nonStrings[i] {
			continue // Decode has reported it
		}
		name, keep, err := locate(filepath.Dir(path), listed, reserved)
		if err != nil {
			problems = append(problems, fmt.Sprintf("artifact %q %v", listed, err))
		} else if !seen[name] {
			seen[name] = true
			run.Artifacts = append(run.Artifacts, name)
			run.Keep = append(run.Keep, keep...)
		}
		if len(problems) > 2*maxProblems {
			break
		}
	}
	return run, reject(path, problems)
}

// nonStringArtifacts returns the positions at which a record lists something other than a string.
func nonStringArtifacts(record string) map[int]bool {
	var raw struct {
		Artifacts []json.RawMessage `json:"artifacts"`
	}
	_ = json.Unmarshal([]byte(record), &raw) // Decode has reported any fault
	positions := map[int]bool{}
	for i, entry := range raw.Artifacts {
		if entry[0] != '"' {
			positions[i] = true
		}
	}
	return positions
}
