package submission

import (
	"errors"
	"io/fs"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// ErrAbsent means that the agent has not delivered yet.
var ErrAbsent = errors.New("nothing has been delivered")

// maxProblems bounds a message; a record can have any number of faults.
const maxProblems = 50

// Rejection is a submission that has to be corrected. It wraps the retryable
// contract.CodeDeliver error for the caller, which says to resume afterwards.
type Rejection struct {
	// Faults says only what is wrong, for a driven agent, which must not resume the job.
	Faults string

	forCaller *contract.Error
}

func (r *Rejection) Error() string { return r.forCaller.Error() }

func (r *Rejection) Unwrap() error { return r.forCaller }

// read returns the text of a submitted file.
func read(path string) (string, error) {
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if known, ok := errors.AsType[*contract.Error](err); ok {
		return "", known.Retry()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", ErrAbsent
	case err != nil:
		return "", &Rejection{
			Faults:    err.Error(),
			forCaller: contract.Errorf(contract.CodeDeliver, "%w; then resume again", err).Retry(),
		}
	}
	return text, nil
}

// reject returns a *Rejection of the file at path, or nil if it has no problems.
func reject(path string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	if len(problems) > maxProblems {
		problems = append(problems[:maxProblems], "and more")
	}
	list := tty.Bullets(problems)
	return &Rejection{
		Faults: path + " was not accepted:" + list.Error(),
		forCaller: contract.Errorf(contract.CodeDeliver,
			"%s was not accepted; correct it and resume again:%w", path, list).Retry(),
	}
}
