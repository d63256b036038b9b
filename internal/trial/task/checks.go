package task

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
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

// Name words a check.
func (c Check) Name() string {
	switch {
	case c.Kind == KindFileExists:
		return c.Path + " exists"
	case c.Kind == KindFileContains:
		return fmt.Sprintf("%s contains %q", c.Path, c.Substring)
	case c.wantsZero():
		return "`" + c.Cmd + "` succeeds"
	}
	return "`" + c.Cmd + "` fails"
}

func (c Check) wantsZero() bool { return c.ExpectExitZero == nil || *c.ExpectExitZero }

func scored(name string, passed bool, detail string) contract.Scored {
	if passed {
		return contract.Scored{Name: name, Passed: true, Score: 1}
	}
	return contract.Scored{Name: name, Detail: detail}
}

// expected looks for each of the strings in the answer, and returns that too.
func expected(workspace string, want []string) (results []contract.Scored, answer string) {
	detail := AnswerFile + " does not have it"
	f, err := open(workspace, AnswerFile)
	if err == nil {
		_ = f.Close()
		answer, err = contract.ReadText(f.Name(), contract.MaxDeliveryBytes)
	}
	if err != nil && !errors.Is(err, contract.ErrEncoding) {
		detail = strings.ReplaceAll(err.Error(), workspace+"/", "")
	}
	folded := strings.ToLower(answer)
	for _, text := range want {
		results = append(results, scored(text, strings.Contains(folded, strings.ToLower(text)), detail))
	}
	return results, answer
}

// open opens a regular file that lies in the workspace, whatever links lead to it.
func open(workspace, name string) (*os.File, error) {
	path, err := inside(workspace, name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New(name + " is not a regular file")
	}
	return os.Open(path)
}

func inside(workspace, name string) (string, error) {
	path, err := disk.Real(filepath.Join(workspace, name))
	switch {
	case err != nil:
		return "", errors.New("there is no " + name)
	case !disk.Within(workspace, path):
		return "", errors.New(name + " is a link that leaves the workspace")
	}
	return path, nil
}

// contains searches a file of any size.
func contains(workspace, name, text string) error {
	f, err := open(workspace, name)
	if err != nil {
		return err
	}
	defer f.Close()
	window := make([]byte, len(text)+1<<16)
	for kept := 0; ; {
		n, err := io.ReadFull(f, window[kept:])
		if bytes.Contains(window[:kept+n], []byte(text)) {
			return nil
		}
		if err != nil {
			return errors.New(name + " does not have it")
		}
		kept = copy(window, window[len(window)-len(text):])
	}
}

// checkResult is the outcome of a check, as the job stores it.
type checkResult struct {
	contract.Scored
	// ExitCode is set for a command that ended in time.
	ExitCode *int `json:"exit_code,omitempty"`
}

// lacksProgram reports whether the check failed because the shell did not find its program.
func (c checkResult) lacksProgram() bool {
	if c.ExitCode != nil {
		return *c.ExitCode == proc.ExitNotFound
	}
	// Jobs that were paused by a release without ExitCode have the status only at the start of the detail.
	return strings.HasPrefix(c.Detail, "exit 127")
}

// runChecks runs a task's checks in order. What a command leaves running lasts until the last has ended.
func (r *Runner) runChecks(ctx context.Context, t Task, workspace string) (results []checkResult, err error) {
	scratch := workspace + ".checks"
	ledger := proc.Ledger(filepath.Join(scratch, "groups"))
	ledger.Reap() // those of a run that was killed
	if slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Cmd != "" }) {
		if err := preserve(workspace); err != nil {
			return nil, err
		}
	}
	defer func() {
		ledger.Reap()
		err = errors.Join(err, disk.RemoveAll(scratch))
	}()
	for _, c := range t.Checks {
		var fault error
		switch c.Kind {
		case KindFileExists:
			_, fault = inside(workspace, c.Path)
		case KindFileContains:
			fault = contains(workspace, c.Path, c.Substring)
		default:
			result, err := r.runCommand(ctx, t, c, workspace, filepath.Join(scratch, "tmp"), ledger)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
			continue
		}
		results = append(results, checkResult{Scored: scored(c.Name(), fault == nil, fmt.Sprint(fault))})
	}
	return results, nil
}

// runCommand runs code that an agent may have written, so it is confined, and has none of the user's keys.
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
	taskDir := filepath.Dir(t.File)
	sandbox := r.batch.Sandbox(workspace, tmp)
	sandbox.Hidden = slices.DeleteFunc(slices.Clone(sandbox.Hidden), func(dir string) bool { return dir == taskDir })
	sandbox.Readable = append(slices.Clone(sandbox.Readable), taskDir, r.stage.testsOf(t))
	result, err := proc.Run(ctx, proc.Command{
		Argv: []string{"/bin/sh", "-c", c.Cmd}, Dir: workspace, Timeout: r.checkTimeout, Sandbox: sandbox, Ledger: ledger, Linger: true,
		Env: append(jobenv.HostVars(), "PATH="+os.Getenv("PATH"), "HOME="+tmp, "TMPDIR="+tmp, "TERM=dumb", "CI=1", taskDirVariable+"="+r.stage.testsOf(t)),
	})
	if result.TimedOut {
		detail := fmt.Sprintf("it was ended after %s; --check-timeout allows more", r.checkTimeout)
		return checkResult{Scored: scored(c.Name(), false, detail)}, err
	}
	secrets := r.batch.Keys().Redactor()
	output := strings.ReplaceAll(secrets.Output(result.Stdout)+secrets.Output(result.Stderr), workspace+"/", "")
	detail := strings.TrimSpace(fmt.Sprintf("exit %d\n%s", result.ExitCode, excerpt.Ends(excerpt.LastLines(output, 15), 1500)))
	// A program that could not be started has not failed in the way that a check wants.
	ran := result.ExitCode != proc.ExitNotFound && result.ExitCode != proc.ExitCannotRun
	passed := ran && (result.ExitCode == 0) == c.wantsZero()
	return checkResult{Scored: scored(c.Name(), passed, detail), ExitCode: &result.ExitCode}, err
}
