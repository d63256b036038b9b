package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/nodes"
)

type execCmd struct {
	Timeout duration `default:"${exec_timeout}" placeholder:"SECONDS" help:"End the command after this long; by default 600, and 0 for never."`
	Job     string   `arg:"" name:"JOB_DIR" help:"A job that is waiting for an agent."`
	Command []string `arg:"" name:"CMD" help:"After --, the program and its arguments. For a shell line: sh -c 'LINE'."`
}

// plainExec recognises the form of a brief's exec_cmd. An agent runs that
// hundreds of times, and building the parser would add a tenth to each.
func plainExec(args []string) (*execCmd, bool) {
	if len(args) < 4 || args[0] != "exec" || strings.HasPrefix(args[1], "-") || args[2] != "--" {
		return nil, false
	}
	return &execCmd{Timeout: duration(observe.DefaultTimeout), Job: args[1], Command: args[3:]}, true
}

func (e *execCmd) Run(ctx context.Context, out *console) error {
	if strings.HasPrefix(e.Command[0], "-") {
		return out.execFailed(fmt.Errorf("%s is no program; options of exec go before the --", e.Command[0]))
	}
	timeout := time.Duration(e.Timeout)
	command := nodes.Command{Argv: e.Command, Timeout: timeout, Stdout: out.stdout, Stderr: out.stderr}
	began := time.Now()
	status, err := nodes.Exec(ctx, disk.ExpandHome(e.Job), command)
	if err != nil {
		return out.execFailed(err)
	}
	// A command may exit with that status by itself, so the time is checked too.
	if status == proc.ExitTimeout && timeout > 0 && time.Since(began) >= timeout {
		fmt.Fprintf(out.stderr, "%s exec: ended after %s; to allow more, put --timeout SECONDS before the --\n",
			contract.Tool, timeout)
	}
	return exitStatus(status)
}
