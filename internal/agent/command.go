package agent

import (
	"context"
	"errors"
	"os"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
)

// exitTempFail is EX_TEMPFAIL of sysexits.h, by which a command reports a rate limit.
const exitTempFail = 75

// command is the shell line of --agent-cmd.
type command string

func (command) Traits() Traits { return Traits{Name: "command", SkillsDir: defaultSkillsDir} }

// Identity is a digest, since the line itself may hold a key.
func (c command) Identity(context.Context) (Identity, error) {
	return Identity{Version: digest.Of(c)[:12]}, nil
}

func (c command) Do(ctx context.Context, task Task) (Reply, error) {
	task = task.spelledOut()
	if err := task.save(); err != nil {
		return Reply{}, err
	}
	if !task.Delivers {
		_ = os.Remove(task.OutputFile) // an earlier attempt's, if any
	}
	var stdout boundedText
	result, err := proc.Run(ctx, proc.Command{
		Argv: []string{"/bin/sh", "-c", string(c)}, Dir: task.Workspace, Stdin: task.Prompt, Stdout: &stdout, Timeout: task.Timeout, Ledger: task.Ledger, Tethered: true,
		Env: append(os.Environ(), "PWD="+task.Workspace, "SKILL_VERIFY_TASK="+task.File(), "SKILL_VERIFY_MODEL="+task.model, "SKILL_VERIFY_REASONING_EFFORT="+task.effort),
	})
	if err != nil {
		return Reply{}, err
	}
	secrets := task.redactor()
	reply := Reply{Usage: contract.Usage{Calls: 1, DurationMS: result.Duration.Milliseconds()}}
	said := lastWords(secrets.Output(result.Stderr))
	switch code := result.ExitCode; {
	case result.TimedOut:
		return reply, fail(timedOut, "--agent-cmd did not finish within %s", task.Timeout)
	case stdout.overflowed:
		return reply, fail(failed, "--agent-cmd printed more than %d MiB; it should print only its reply", contract.MaxDeliveryBytes>>20)
	case code == exitTempFail:
		return reply, fail(busy, "--agent-cmd asked to be tried later (exit %d)%s", code, said)
	case code != 0 && (code == proc.ExitNotFound || strings.Contains(said, "can't open") || strings.Contains(said, "cannot open") || strings.Contains(said, "Cannot find module")):
		return reply, fail(failed, "--agent-cmd exited with %d%s; it runs in the task's workspace, so its paths must be absolute. A job keeps its line, so to correct that, give the whole command again", code, said)
	case code != 0:
		return reply, fail(failed, "--agent-cmd exited with %d%s", code, said)
	}
	reply.Text = strings.ToValidUTF8(stdout.text.String(), "\ufffd")
	if !task.Delivers && strings.TrimSpace(reply.Text) == "" {
		reply.Text, _ = contract.ReadText(task.OutputFile, contract.MaxDeliveryBytes) // as in a hand-off
	}
	reply.Text = secrets.Replace(reply.Text)
	return reply, nil
}

// lastWords returns the end of a program's output, to be put after a message.
func lastWords(output string) string {
	if strings.TrimSpace(output) == "" {
		return ""
	}
	return ": " + excerpt.Clip(strings.Join(strings.Fields(excerpt.LastLines(output, 4)), " "), 500)
}

// boundedText collects a reply, and refuses one that is too long.
type boundedText struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedText) Write(p []byte) (int, error) {
	if b.overflowed = b.text.Len()+len(p) > contract.MaxDeliveryBytes; b.overflowed {
		return 0, errors.New("the reply is too long")
	}
	return b.text.Write(p)
}
