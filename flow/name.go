package flow

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"skill-publish-verify/internal/sys/lazy"
)

// maxNameBytes leaves room for a job's suffix and scrapPrefix in a file name of 255 bytes.
const maxNameBytes = 200

// jobSuffix matches what newJobName puts after the name of the flow.
var jobSuffix = lazy.Regexp(`-\d{6}-\d{6}-[0-9a-f]{6}$`)

// plainName matches the flows whose finished jobs are known by the name of their directory alone.
// Were that true of any name, old-verify-..., which a user has set aside, would pass for a job.
var plainName = lazy.Regexp(`^[a-z_]+$`)

// checkName returns why a flow's name cannot start the name of a job directory.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("it is empty")
	case strings.HasPrefix(name, "."): // as scrapPrefix does
		return errors.New("it starts with a dot")
	case strings.Contains(name, "/"):
		return errors.New("it has a slash")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("it is not printable text")
	case len(name) > maxNameBytes:
		return fmt.Errorf("it is longer than %d bytes", maxNameBytes)
	}
	return nil
}

// newJobName returns a name for the directory of a new job of a flow.
func newJobName(flow string) string {
	var id [3]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%s-%s-%x", flow, time.Now().UTC().Format("060102-150405"), id)
}

// parseJobName returns the flow that newJobName could have made name for.
func parseJobName(name string) (flow string, ok bool) {
	suffix := jobSuffix().FindString(name)
	flow = strings.TrimSuffix(name, suffix)
	return flow, suffix != "" && checkName(flow) == nil
}
