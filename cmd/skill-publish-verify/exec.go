package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/nodes"
)

type execCmd struct {
	Timeout *duration `placeholder:"SECONDS" help:"End the command after this long; 0 for never. By default 600, or what the brief says."`
	Job     string    `arg:"" name:"JOB_DIR" help:"A job that is waiting for an agent."`
	Command []string  `arg:"" name:"CMD" help:"After --, the program and its arguments. For a shell line: sh -c 'LINE'."`
}

// plainExec recognises the form of a brief's exec_cmd. An agent runs that
// hundreds of times, and building the parser would add a tenth to each.
func plainExec(args []string) (*execCmd, bool) {
	if len(args) < 4 || args[0] != "exec" || strings.HasPrefix(args[1], "-") || args[2] != "--" {
		return nil, false
	}
	return &execCmd{Job: args[1], Command: args[3:]}, true
}

func (e *execCmd) Run(ctx context.Context, out *console) error {
	if strings.HasPrefix(e.Command[0], "-") {
		return out.execFailed(fmt.Errorf("%s is no program; options of exec go before the --", e.Command[0]))
	}
	command := nodes.Command{Argv: e.Command, TimeoutMode: nodes.TimeoutOfJob, Stdout: out.stdout, Stderr: out.stderr}
	if e.Timeout != nil {
		command.Timeout = time.Duration(*e.Timeout)
		command.TimeoutMode = nodes.TimeoutExact
	}
	command.OnTimeout = func(limit time.Duration) {
		fmt.Fprintf(out.stderr, "%s exec: ended after %s; to allow more, put --timeout SECONDS before the --\n",
			contract.Tool, limit)
	}
	status, err := nodes.Exec(ctx, disk.ExpandHome(e.Job), command)
	if err != nil {
		return out.execFailed(err)
	}
	return exitStatus(status)
}
