package contract

import (
	"errors"
	"fmt"
)

// Exit codes of every command but exec.
const (
	ExitOK         = 0
	ExitRuntime    = 1
	ExitToAgent    = 2
	ExitValidation = 3
)

// Code classifies an Error.
type Code string

// Codes that exit with ExitValidation.
const (
	CodeUsage   Code = "usage_error"
	CodeCase    Code = "case_error"
	CodeResume  Code = "resume_error"
	CodeDeliver Code = "deliver_error"
	CodeInput   Code = "input_error"
	CodeLimit   Code = "limit_exceeded"
)

// Codes that exit with ExitRuntime.
const (
	CodeLocked      Code = "job_locked"
	CodeIsolate     Code = "isolate_error"
	CodeCopy        Code = "copy_error"
	CodePreflight   Code = "preflight_error"
	CodeWrite       Code = "write_error"
	CodeAgent       Code = "agent_error"
	CodeInterrupted Code = "interrupted"
	CodeUnexpected  Code = "unexpected"
	// CodeNotPassed means that the work finished and its verdict is negative.
	CodeNotPassed Code = "not_passed"
)

// ExitCode returns the exit status that goes with c.
func (c Code) ExitCode() int {
	switch c {
	case CodeUsage, CodeCase, CodeResume, CodeDeliver, CodeInput, CodeLimit:
		return ExitValidation
	default:
		return ExitRuntime
	}
}

// Error is a failure as users see it. Its message names the file, the cause
// and the remedy.
type Error struct {
	Code      Code   `json:"code"`
	Message   string `json:"message"`
	Retryable bool   `json:"retryable" jsonschema_description:"The job is intact: remove the cause, then resume it."`

	cause error
}

// Errorf returns an Error that is not retryable. The %w verb wraps a cause.
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: err}
}

// AsError returns the Error in err's chain, or else err as CodeUnexpected.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(CodeUnexpected, "%w", err)
}

// Retry returns a copy of e that is retryable.
func (e *Error) Retry() *Error {
	retryable := *e
	retryable.Retryable = true
	return &retryable
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }
