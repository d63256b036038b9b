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
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/tty"
)

// console is where a command's result goes. It is the one place where errors
// become envelopes and exit codes.
type console struct {
	stdout, stderr io.Writer
	progress       *report.Progress
	log            zerolog.Logger
	began          time.Time
	// json says whether stdout gets an envelope, or text for people.
	json bool
	mode string
	root string
}

// exitStatus is the error of a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func (c *console) setProgress(mode string) {
	c.mode, c.progress = mode, report.NewProgress(c.stderr, mode)
	c.log = c.progress.Logger()
}

// workRoot returns the directory that jobs live in.
func (c *console) workRoot() (string, error) {
	if c.root != "" {
		return disk.ExpandHome(c.root), nil
	}
	return flow.DefaultRoot()
}

// watched reports whether stderr is for people, or for an agent that reads as they do.
func (c *console) watched() bool { return c.mode != report.ModeQuiet && c.mode != report.ModeJSON }

// line prints v as one line of JSON.
func (c *console) line(v any) error {
	c.progress.Close()
	return contract.Encode(c.stdout, v)
}

// conclude prints how a command ended: its data, its failure, or both. For
// people, text prints the data. The result is the command's exitStatus, or an
// error if stdout could not be written.
func (c *console) conclude(data any, failure error, text func(io.Writer) error) error {
	c.progress.Close()
	envelope := contract.Envelope[any]{OK: failure == nil, Meta: contract.Meta{
		SchemaVersion: contract.SchemaVersion, Tool: contract.Tool, ElapsedMS: time.Since(c.began).Milliseconds(),
	}}
	if data != nil {
		envelope.Data = &data
	}
	code := contract.ExitOK
	if failure != nil {
		if envelope.Error = contract.AsError(failure); errors.Is(failure, context.Canceled) {
			envelope.Error = contract.Errorf(contract.CodeInterrupted, "interrupted; run the command again").Retry()
		}
		code = envelope.Error.Code.ExitCode()
	}
	var err error
	if c.json {
		err = c.line(envelope)
	} else if text != nil {
		err = text(c.stdout)
	}
	switch {
	case failure == nil, data != nil: // a negative verdict has been shown
	case c.mode == report.ModeQuiet && !c.json:
		fmt.Fprintln(c.stderr, "error:", tty.Plain(envelope.Error.Message))
	default:
		c.log.Error().Msg(envelope.Error.Message)
	}
	if err != nil {
		return fmt.Errorf("writing to stdout: %w", err)
	}
	return exitStatus(code)
}

// exit turns what a command returned into the exit code, reporting it if need be.
func (c *console) exit(err error) int {
	if err == nil {
		return contract.ExitOK
	}
	status, reported := errors.AsType[exitStatus](err)
	if !reported {
		if status, reported = errors.AsType[exitStatus](c.conclude(nil, err, nil)); !reported {
			return contract.ExitRuntime
		}
	}
	return int(status)
}

// usage reports a command line that could not be parsed, in the form that its command would use.
func (c *console) usage(args []string, err error) int {
	help := contract.Tool
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil {
		if command := parse.Context.Selected(); command != nil && command.Path() != "verify" {
			if command.Name == "exec" {
				return int(c.execFailed(fmt.Errorf("%w; the form is: exec [--timeout SECONDS] JOB_DIR -- CMD ARG", err)))
			}
			c.json, help = slices.Contains(args, "--json"), help+" "+command.Path()
		}
	}
	if strings.Contains(err.Error(), "unknown flag --resume") {
		return c.exit(contract.Errorf(contract.CodeUsage, "a job of any command is resumed with no command's name: %s --resume JOB_DIR", contract.Tool))
	}
	return c.exit(contract.Errorf(contract.CodeUsage, "%w; see %s --help", err, help))
}
