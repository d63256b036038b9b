package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
)

// How much of its output a failed command's result shows.
const (
	maxOutputLines = 15
	maxOutputChars = 1500
)

// checkResult is the outcome of a check, as the job stores it.
type checkResult struct {
	contract.Scored
	// ExitCode is set for a command that ended in time.
	ExitCode *int `json:"exit_code,omitempty"`
}

func passed(name string) contract.Scored { return contract.Scored{Name: name, Passed: true, Score: 1} }

func failed(name, detail string) contract.Scored { return contract.Scored{Name: name, Detail: detail} }

// lacksProgram reports whether the check failed because the shell did not find its program.
func (c checkResult) lacksProgram() bool {
	if c.ExitCode != nil {
		return *c.ExitCode == proc.ExitNotFound
	}
	// Jobs that were paused by a release without ExitCode have the status only at the start of the detail.
	return strings.HasPrefix(c.Detail, "exit 127")
}

// runChecks runs a task's checks in order.
// A process that one leaves in the background, such as a server, lives until the last check has ended.
func (r *Runner) runChecks(ctx context.Context, t Task, workspace string) (results []checkResult, err error) {
	scratch := workspace + ".checks"
	ledger := r.batch.Ledger(workspace)
	ledger.Reap() // a run that was killed may have left processes
	if slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Cmd != "" }) {
		if err := backUpOrRestore(workspace); err != nil {
			return nil, err
		}
	}
	defer func() {
		ledger.Reap()
		err = errors.Join(err, disk.RemoveAll(scratch))
	}()
	for _, c := range t.Checks {
		if c.Kind == kindFileExists || c.Kind == kindFileContains {
			results = append(results, checkResult{Scored: checkFile(c, workspace)})
			continue
		}
		result, err := r.runCommand(ctx, t, c, workspace, filepath.Join(scratch, "tmp"), ledger)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// runCommand runs the command of a check.
// That may run code which the agent wrote, so it is confined and gets none of the user's keys.
func (r *Runner) runCommand(
	ctx context.Context, t Task, c Check, workspace, tmp string, ledger proc.Ledger,
) (checkResult, error) {
	if err := os.MkdirAll(tmp, 0o700); err != nil {
		return checkResult{}, err
	}
	if err := r.commands.Acquire(ctx, 1); err != nil {
		return checkResult{}, err
	}
	defer r.commands.Release(1)
	result, err := proc.Run(ctx, proc.Command{
		Argv:    []string{"/bin/sh", "-c", c.Cmd},
		Dir:     workspace,
		Env:     r.commandEnv(t, tmp),
		Timeout: r.checkTimeout,
		Sandbox: r.commandSandbox(t, workspace, tmp),
		Ledger:  ledger,
		Linger:  true,
	})
	if err != nil {
		return checkResult{}, err
	}
	return r.scoreCommand(c, result, workspace), nil
}

func (r *Runner) commandEnv(t Task, tmp string) []string {
	return append(jobenv.HostVars(),
		"PATH="+os.Getenv("PATH"),
		"HOME="+tmp,
		"TMPDIR="+tmp,
		"TERM=dumb",
		"CI=1",
		taskDirVariable+"="+r.stage.testsDir(t),
	)
}

// commandSandbox is the agent's sandbox, except that the task's directory and tests can be read.
func (r *Runner) commandSandbox(t Task, workspace, tmp string) proc.Sandbox {
	taskDir := filepath.Dir(t.File)
	sandbox := r.batch.Sandbox(workspace, tmp)
	sandbox.Hidden = slices.DeleteFunc(slices.Clone(sandbox.Hidden), func(dir string) bool { return dir == taskDir })
	sandbox.Readable = append(slices.Clone(sandbox.Readable), taskDir, r.stage.testsDir(t))
	return sandbox
}

func (r *Runner) scoreCommand(c Check, result proc.Result, workspace string) checkResult {
	if result.TimedOut {
		detail := fmt.Sprintf("it was ended after %s; --check-timeout allows more", r.checkTimeout)
		return checkResult{Scored: failed(c.Name(), detail)}
	}
	if c.acceptsExit(result.ExitCode) {
		return checkResult{Scored: passed(c.Name()), ExitCode: &result.ExitCode}
	}
	redactor := r.batch.Keys().Redactor()
	output := trimWorkspace(redactor.Output(result.Stdout)+redactor.Output(result.Stderr), workspace)
	tail := excerpt.Ends(excerpt.LastLines(output, maxOutputLines), maxOutputChars)
	detail := strings.TrimSpace(fmt.Sprintf("exit %d\n%s", result.ExitCode, tail))
	return checkResult{Scored: failed(c.Name(), detail), ExitCode: &result.ExitCode}
}
