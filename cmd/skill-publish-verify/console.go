package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/progress"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/tty"
)

// console is where a command's result goes. It is the one place where errors
// become envelopes and exit codes.
type console struct {
	stdout, stderr io.Writer
	progress       *progress.Display
	log            zerolog.Logger
	began          time.Time
	// json says whether stdout gets an envelope, or text for people.
	json bool
	// echo sends the text for people to stderr when stdout gets an envelope.
	echo bool
	// github adds annotations to the result.
	github bool
	mode   progress.Mode
	root   string
}

// exitStatus is the error of a command that has already printed its outcome.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func (c *console) setProgress(mode progress.Mode) {
	c.mode = mode
	c.progress = progress.New(c.stderr, mode)
	c.log = c.progress.Logger()
}

// workRoot returns the directory that jobs live in.
func (c *console) workRoot() (string, error) {
	if c.root != "" {
		return disk.ExpandHome(c.root), nil
	}
	return flow.DefaultRoot()
}

// textOnStderr reports whether the progress mode allows plain text on stderr.
func (c *console) textOnStderr() bool { return c.mode != progress.Quiet && c.mode != progress.JSON }

// line prints v as one line of JSON.
func (c *console) line(v any) error {
	c.progress.Close()
	return contract.Encode(c.stdout, v)
}

// handOff prints the brief of a job that waits for an agent. Its result is that of conclude.
func (c *console) handOff(brief any, resumeCmd string) error {
	if err := c.line(brief); err != nil {
		return err
	}
	c.log.Info().Msgf("waiting for an agent to follow the brief; then run: %s", resumeCmd)
	return exitStatus(contract.ExitToAgent)
}

// conclude prints how a command ended: its data, its failure, or both. For
// people, text prints the data. The result is the command's exitStatus, or an
// error if stdout could not be written.
func (c *console) conclude(data any, failure error, text func(io.Writer) error) error {
	c.progress.Close()
	envelope := c.envelope(data, failure)
	if c.github && data != nil {
		text = c.annotate(data, text)
	}
	err := c.print(envelope, text)
	if failure != nil && data == nil { // with data, the failure is a negative verdict, which has been shown
		c.printError(envelope.Error)
	}
	switch {
	case err != nil:
		return fmt.Errorf("writing to stdout: %w", err)
	case failure != nil:
		return exitStatus(envelope.Error.Code.ExitCode())
	default:
		return exitStatus(contract.ExitOK)
	}
}

func (c *console) envelope(data any, failure error) contract.Envelope[any] {
	envelope := contract.Envelope[any]{
		OK: failure == nil,
		Meta: contract.Meta{
			SchemaVersion: contract.SchemaVersion,
			Tool:          contract.Tool,
			ElapsedMS:     time.Since(c.began).Milliseconds(),
		},
	}
	if data != nil {
		envelope.Data = &data
	}
	if errors.Is(failure, context.Canceled) {
		envelope.Error = contract.Errorf(contract.CodeInterrupted, "interrupted; run the command again").Retry()
	} else if failure != nil {
		envelope.Error = contract.AsError(failure)
	}
	return envelope
}

// print writes the envelope or the text to stdout.
func (c *console) print(envelope contract.Envelope[any], text func(io.Writer) error) error {
	if !c.json {
		if text == nil {
			return nil
		}
		return text(c.stdout)
	}
	if text != nil && c.echo && c.textOnStderr() {
		_ = text(c.stderr) // the envelope says the same
	}
	return c.line(envelope)
}

// printError says why a command failed. Even a quiet one does, unless its envelope has the reason.
func (c *console) printError(err error) {
	if c.mode != progress.Quiet || !c.json {
		c.progress.Error(err)
	}
}

// execFailed reports a failure of exec itself. Its stdout is the command's, so no envelope goes there.
func (c *console) execFailed(err error) exitStatus {
	fmt.Fprintf(c.stderr, "%s exec: %s\n", contract.Tool, tty.Message(err))
	return contract.ExitExecFailed
}

// exit turns what a command returned into the exit code, reporting it if need be.
func (c *console) exit(err error) int {
	if err == nil {
		return contract.ExitOK
	}
	if status, printed := errors.AsType[exitStatus](err); printed {
		return int(status)
	}
	if status, printed := errors.AsType[exitStatus](c.conclude(nil, err, nil)); printed {
		return int(status)
	}
	return contract.ExitRuntime
}

// usage reports a command line that could not be parsed, in the form that its command would use.
func (c *console) usage(args []string, err error) error {
	help := contract.Tool
	if command := selectedCommand(err); command != nil && command.Path() != "verify" {
		if command.Name == "exec" {
			return c.execFailed(fmt.Errorf("%w; the form is: exec [--timeout SECONDS] JOB_DIR -- CMD ARG", err))
		}
		c.json = slices.Contains(args, "--json")
		help += " " + command.Path()
	}
	// kong has no type for this error.
	if strings.Contains(err.Error(), "unknown flag --resume") {
		return contract.Errorf(contract.CodeUsage,
			"a job of any command is resumed with no command's name: %s --resume JOB_DIR", contract.Tool)
	}
	return contract.Errorf(contract.CodeUsage, "%s; see %s --help", git.HideCredentials(err.Error()), help)
}

// selectedCommand returns the command that the parser had reached when it failed, if any.
func selectedCommand(err error) *kong.Node {
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil {
		return parse.Context.Selected()
	}
	return nil
}
