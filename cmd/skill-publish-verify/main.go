// Command skill-publish-verify tells the author of an agent skill whether it
// works for a new user.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/evidence"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/self"
)

type cli struct {
	Progress string           `enum:"auto,human,agent,json,quiet" default:"auto" placeholder:"MODE" help:"What goes to stderr: auto, human, agent, json or quiet."`
	WorkRoot string           `env:"SKILL_VERIFY_WORK_ROOT" placeholder:"DIR" help:"Where jobs live; by default /tmp/skill-publish-verify"`
	Version  kong.VersionFlag `help:"Print the version."`

	Verify  verifyCmd  `cmd:"" default:"withargs" help:"Start or resume the verification of a case. This is the default command: its name may be left out."`
	Exec    execCmd    `cmd:"" help:"Run a command in a job as the new user, and record it as evidence."`
	Lint    lintCmd    `cmd:"" help:"Find faults by reading skills, with no agent and without running them."`
	Suite   suiteCmd   `cmd:"" help:"Verify many cases, unattended."`
	Merge   mergeCmd   `cmd:"" help:"Join the results of a suite's shards."`
	Check   checkCmd   `cmd:"" help:"Give an agent one skill and tasks with known answers."`
	Gate    gateCmd    `cmd:"" help:"Gate a change to an agent's configuration."`
	Dataset datasetCmd `cmd:"" help:"Make questions from the documents that a skill was written from."`
	Eval    evalCmd    `cmd:"" help:"Measure how faithfully a skill carries those documents."`
	Status  statusCmd  `cmd:"" help:"List jobs, or show one."`
	Clean   cleanCmd   `cmd:"" help:"Remove abandoned jobs."`

	Completion completionCmd `cmd:"" help:"Print a shell's completion script."`
	Complete   completeCmd   `cmd:"" hidden:""`
}

func main() {
	// The runtime ends a fatal error with status 2, which here means "waiting
	// for an agent". This makes it abort instead.
	debug.SetTraceback("crash")
	// A closed stdout is then an error to handle. Ignoring the signal would pass on to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	// Work that cannot be cancelled, such as parsing, must not outlast a signal. Ending anywhere is safe.
	context.AfterFunc(ctx, func() {
		time.Sleep(5 * time.Second)
		fmt.Fprintf(os.Stderr, "interrupted; %s status shows how to resume a job\n", contract.Tool)
		os.Exit(contract.ExitRuntime)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run runs one command and returns its exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) (code int) {
	out := &console{stdout: stdout, stderr: stderr, began: time.Now(), json: true}
	out.setProgress(report.ModeAuto)
	defer func() {
		if r := recover(); r != nil {
			code = out.exit(fmt.Errorf("this is a bug; please report it: %v\n%s", r, debug.Stack()))
		}
	}()

	if command, ok := plainExec(args); ok {
		return out.exit(command.Run(ctx, out))
	}
	var options cli
	answered := false // by --help or --version
	parsed, err := newParser(&options, stdout, stderr, func(int) { answered = true }).Parse(args)
	if answered {
		return contract.ExitOK
	}
	if err != nil {
		return out.usage(args, err)
	}
	out.setProgress(options.Progress)
	out.root = options.WorkRoot
	parsed.BindTo(out.log.WithContext(ctx), (*context.Context)(nil))
	return out.exit(parsed.Run(out))
}

func newParser(options *cli, stdout, stderr io.Writer, exit func(int)) *kong.Kong {
	return kong.Must(options,
		kong.Name(contract.Tool), kong.Description(description), kong.Help(printHelp), kong.Writers(stdout, stderr),
		kong.Vars{"work_dir": defaultWorkDir, "concurrency": "4", "version": contract.Tool + " " + self.Version(), "exec_timeout": evidence.DefaultTimeout.String()},
		kong.Exit(exit))
}
