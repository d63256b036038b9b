package flow

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/lazy"
)

// errDamaged marks a directory that is surely a job, of no newer format, and whose state is lost.
var errDamaged = errors.New("damaged")

var (
	formatField = lazy.Regexp(`"format_version"\s*:\s*(\d+)`)
	flowField   = lazy.Regexp(`"flow"\s*:\s*"([^"]*)"`)
)

// salvage returns the format and the flow of a state that does not parse, as far as they are still there.
func salvage(data []byte) (r record) {
	if m := formatField().FindSubmatch(data); m != nil {
		r.Format, _ = strconv.Atoi(string(m[1])) // out of range, it gives the largest int
	}
	if m := flowField().FindSubmatch(data); m != nil {
		r.Flow = string(m[1])
	}
	return r
}

// unreadable is the error for a directory whose state gave no more than salvaged.
// With the state lost, only its name and its private directory show that it is a job.
func unreadable(dir string, salvaged record, cause error) error {
	flow, ok := parseJobName(filepath.Base(dir))
	if ok && hasPrivateDir(dir) && (plainName().MatchString(flow) || flow == salvaged.Flow) {
		return resumeError("the job's state in %s is %w (%w); start a new job, and remove this one with: %s clean",
			statePath(dir), errDamaged, cause, contract.Tool)
	}
	return notAJob(dir)
}

// damaged is the error for a record whose content does not fit its flow.
func damaged(dir string, err error) error {
	return resumeError("the job's state in %s is damaged (%w); start a new job", statePath(dir), err)
}

func hasPrivateDir(dir string) bool {
	info, err := os.Lstat(PrivateDir(dir))
	return err == nil && info.IsDir()
}
