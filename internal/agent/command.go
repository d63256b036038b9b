package agent

import (
	"context"
	"errors"
	"os"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// exitTempFail is EX_TEMPFAIL of sysexits.h, by which a command reports a rate limit.
const exitTempFail = 75

// Command is the Agent that runs a shell line, that of --agent-cmd, for each task.
type Command string

// Info implements Agent.
func (Command) Info() Info { return Info{Name: "command", SkillsDir: DefaultSkillsDir} }

// Identity is a digest, since the line itself may hold a key.
func (c Command) Identity(context.Context, *secret.Keyring) (Identity, error) {
	return Identity{Version: digest.Of(c)[:12]}, nil
}

// Do runs the line in the task's workspace, with the prompt on stdin.
func (c Command) Do(ctx context.Context, task Task) (Reply, error) {
	task = task.WithSkillInPrompt()
	if err := task.Save(); err != nil {
		return Reply{}, err
	}
	if !task.WritesOutput {
		_ = os.Remove(task.OutputFile) // an earlier attempt's, if any
	}
	var stdout boundedText
	result, err := proc.Run(ctx, proc.Command{
		Argv: []string{"/bin/sh", "-c", string(c)},
		Dir:  task.Workspace,
		Env: append(os.Environ(),
			"PWD="+task.Workspace,
			"SKILL_VERIFY_TASK="+task.File(),
			"SKILL_VERIFY_MODEL="+task.Model,
			"SKILL_VERIFY_REASONING_EFFORT="+task.Effort),
		Stdin:    task.Prompt,
		Stdout:   &stdout,
		Timeout:  task.Timeout,
		Ledger:   task.Ledger,
		Tethered: true,
	})
	if err != nil {
		return Reply{}, err
	}
	secrets := task.Redactor()
	reply := Reply{Usage: contract.Usage{Calls: 1, DurationMS: result.Duration.Milliseconds()}}
	switch {
	case result.TimedOut:
		return reply, Failf(TimedOut, "--agent-cmd did not finish within %s", task.Timeout)
	case stdout.overflowed:
		return reply, Failf(TaskFailed, "--agent-cmd printed more than %d MiB; it should print only its reply",
			contract.MaxDeliveryBytes>>20)
	case result.ExitCode != 0:
		return reply, exitFailure(result.ExitCode, OutputSuffix(secrets.Output(result.Stderr)))
	}
	text := strings.ToValidUTF8(stdout.text.String(), "\ufffd")
	if !task.WritesOutput && strings.TrimSpace(text) == "" {
		text, _ = contract.ReadText(task.OutputFile, contract.MaxDeliveryBytes) // as in a hand-off
	}
	reply.Text = secrets.Replace(text)
	return reply, nil
}

// scriptNotFound matches what Python, sh and Node say about a script that is not there.
var scriptNotFound = lazy.Regexp(`can't open|cannot open|Cannot find module`)

func exitFailure(code int, stderr string) error {
	switch {
	case code == exitTempFail:
		return Failf(Busy, "--agent-cmd asked to be tried later (exit %d)%s", code, stderr)
	case code == proc.ExitNotFound || scriptNotFound().MatchString(stderr):
		return Failf(TaskFailed, "--agent-cmd exited with %d%s; "+
			"it runs in the task's workspace, so its paths must be absolute. "+
			"A job keeps its line, so to correct that, give the whole command again", code, stderr)
	}
	return Failf(TaskFailed, "--agent-cmd exited with %d%s", code, stderr)
}

// boundedText collects a reply, and refuses one that is too long.
type boundedText struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedText) Write(p []byte) (int, error) {
	b.overflowed = b.text.Len()+len(p) > contract.MaxDeliveryBytes
	if b.overflowed {
		return 0, errors.New("the reply is too long")
	}
	return b.text.Write(p)
}
