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
	"slices"
	"syscall"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/progress"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/tty"
)

func main() {
	// The runtime ends a fatal error with status 2, which here means "waiting
	// for an agent". This makes it abort instead.
	debug.SetTraceback("crash")
	// A closed stdout is then an error to handle. Ignoring the signal would pass on to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	// Work that cannot be cancelled, such as parsing, must not outlast a signal. A job survives an exit at any point.
	context.AfterFunc(ctx, func() {
		time.Sleep(5 * time.Second)
		fmt.Fprintf(os.Stderr, "interrupted; %s status shows how to resume a job\n", contract.Tool)
		os.Exit(contract.ExitRuntime)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// asksForNoColour looks for --no-color before the parser does, so that it holds for the parser's errors too.
func asksForNoColour(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--no-color") || slices.Contains(args, "--no-color=true")
}

// run runs one command and returns its exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) (code int) {
	if asksForNoColour(args) {
		tty.DisableColour()
	}
	out := &console{stdout: stdout, stderr: stderr, began: time.Now(), json: true}
	out.setProgress(progress.Auto)
	defer func() {
		if r := recover(); r != nil {
			code = out.exit(fmt.Errorf("this is a bug; please report it: %v%w", r, tty.LinesOf(string(debug.Stack()))))
		}
	}()

	if command, ok := plainExec(args); ok {
		return out.exit(command.Run(ctx, out))
	}
	var options cli
	answered := false // by --help or --version
	parsed, err := newParser(&options, args, stdout, stderr, func(int) { answered = true }).Parse(args)
	if answered {
		return contract.ExitOK
	}
	if err != nil {
		return out.exit(out.usage(args, err))
	}
	out.setProgress(options.Progress)
	out.root = options.WorkRoot
	ctx, end := source.Scope(ctx, out.workRoot)
	defer end()
	parsed.BindTo(out.log.WithContext(ctx), (*context.Context)(nil))
	return out.exit(source.NamedError(ctx, parsed.Run(out)))
}
