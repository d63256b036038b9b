// Package submission checks what an agent hands in: the run record with its
// artifacts, and the report.
package submission

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
)

// ErrAbsent means that the agent has not delivered yet.
var ErrAbsent = errors.New("nothing has been delivered")

// maxProblems bounds a message; a record can have any number of faults.
const maxProblems = 50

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
		problems = append(problems, "envelope must be the JSON object that the skill printed, not text about it; leave it out if there was none")
	}
	seen := map[string]bool{}
	for i, listed := range run.Record.Artifacts {
		if listed == "" && strings.Contains(strings.Join(problems, "\n"), fmt.Sprintf("artifacts[%d] ", i)) {
			continue // not text at all, which has been said
		}
		name, keep, err := locate(filepath.Dir(path), listed, reserved)
		if err != nil {
			problems = append(problems, fmt.Sprintf("artifact %q %v", listed, err))
		} else if !seen[name] {
			seen[name] = true
			run.Artifacts, run.Keep = append(run.Artifacts, name), append(run.Keep, keep...)
		}
		if len(problems) > 2*maxProblems {
			break
		}
	}
	return run, reject(path, problems)
}

func read(path string) (string, error) {
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if known, ok := errors.AsType[*contract.Error](err); ok {
		return "", known.Retry()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", ErrAbsent
	case err != nil:
		return "", contract.Errorf(contract.CodeDeliver, "%w; then resume again", err).Retry()
	}
	return text, nil
}

func reject(path string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	if len(problems) > maxProblems {
		problems = append(problems[:maxProblems], "and more")
	}
	return contract.Errorf(contract.CodeDeliver, "%s was not accepted; correct it and resume again:\n- %s", path, strings.Join(problems, "\n- ")).Retry()
}
