package agent

import (
	"errors"
	"fmt"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

// ErrWaiting means that the task is with the caller, who has not replied yet.
var ErrWaiting = errors.New("waiting for an agent")

// FailureKind says how an attempt failed, and so what to do next.
type FailureKind int

// The kinds of Failure.
const (
	TaskFailed FailureKind = iota + 1 // this task only; another may go well
	TimedOut                          // worth a fresh attempt
	Busy                              // a rate limit or an outage: worth waiting out
	Refused                           // no task will go well until the user acts
)

// Failure is an error of the agent's. It says nothing about the skill.
type Failure struct {
	Kind    FailureKind
	Message string
}

// Failf returns a *Failure.
func Failf(kind FailureKind, format string, args ...any) error {
	return &Failure{kind, fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Message }

// Fatal returns the Failure in err, as users see it, if every further task would meet
// it as well: a refused key, a lasting rate limit or a spent budget. Otherwise it returns nil.
func Fatal(err error) error {
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.Kind != Refused && failure.Kind != Busy {
		return nil
	}
	return forUser(failure)
}

// forUser turns a Failure into a retryable contract.CodeAgent error, and leaves any other as it is.
func forUser(err error) error {
	if _, ok := errors.AsType[*Failure](err); !ok {
		return err
	}
	return contract.Errorf(contract.CodeAgent, "%w", err).Retry()
}

// Reject returns the error by which Request.Accept finds fault with a reply.
func Reject(problems ...string) error {
	return contract.Errorf(contract.CodeDeliver, "%s", strings.Join(problems, "; ")).Retry()
}

// OutputSuffix returns the end of a program's output as ": text", to follow a Failure's message, or "" if it is blank.
func OutputSuffix(output string) string {
	if strings.TrimSpace(output) == "" {
		return ""
	}
	words := strings.Fields(excerpt.LastLines(output, 4))
	return ": " + excerpt.Clip(strings.Join(words, " "), 500)
}
