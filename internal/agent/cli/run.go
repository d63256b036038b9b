package cli

import (
	"bytes"
	"context"
	"os"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/proc"
)

// run starts the CLI, and follows its events until it exits or passes its budget.
func (l *launch) run(ctx context.Context) (agent.Reply, error) {
	transcript, err := os.OpenFile(l.Transcript(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return agent.Reply{}, err
	}
	defer transcript.Close()
	running, stop := context.WithCancel(ctx)
	defer stop()

	var t trace
	secrets := l.Redactor()
	// Events are parsed with only the keys redacted: a task's secret may be as plain
	// as "1234", and replacing that could break the JSON.
	keys := l.Keys.Redactor()
	events := &lineWriter{each: func(line []byte) {
		_, _ = transcript.WriteString(secrets.Replace(string(line)) + "\n") // the run is worth more than its transcript
		l.preset.readEvent(&t, []byte(keys.Replace(string(line))))
		if l.Budget > 0 && t.Usage.CostUSD > l.Budget && !t.finished {
			t.overBudget = true
			stop()
		}
	}}
	result, err := proc.Run(running, proc.Command{
		Argv:     append([]string{l.program}, l.args...),
		Dir:      l.Workspace,
		Env:      l.env,
		Stdin:    l.Prompt,
		Stdout:   events,
		Timeout:  l.Timeout,
		Ledger:   l.Ledger,
		Tethered: true,
		Sandbox:  l.sandbox(),
	})
	events.flush()
	if l.preset.afterExit != nil {
		l.preset.afterExit(&t, l, result.ExitCode)
	}
	t.Usage.Calls = 1
	t.Usage.ToolCalls = len(t.Tools)
	t.Usage.DurationMS = result.Duration.Milliseconds()

	switch {
	case err != nil && (ctx.Err() != nil || !t.overBudget):
		return t.Reply, err
	case t.overBudget:
		return t.Reply, agent.Failf(agent.TaskFailed,
			"%s was stopped at its budget of $%g for one call; allow more with --budget", l.preset.name, l.Budget)
	case result.TimedOut:
		return t.Reply, agent.Failf(agent.TimedOut, "%s did not finish within %s", l.preset.name, l.Timeout)
	case t.finished && t.problem == nil && result.ExitCode == 0:
		return t.Reply, nil
	}
	if t.problem != nil {
		t.problem.message = secrets.Replace(t.problem.message)
	}
	return t.Reply, l.preset.classify(t.problem, result.ExitCode, secrets.Output(result.Stderr))
}

// maxLine bounds the memory that one event can take. A longer one is skipped.
const maxLine = 64 << 20

// lineWriter calls each for every line that is written to it.
type lineWriter struct {
	each    func(line []byte)
	line    []byte
	tooLong bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if len(w.line)+len(part) > maxLine {
			w.tooLong = true
		}
		if !w.tooLong {
			w.line = append(w.line, part...)
		}
		if part[len(part)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if line := bytes.TrimSpace(w.line); len(line) > 0 && !w.tooLong {
		w.each(line)
	}
	w.line = w.line[:0]
	w.tooLong = false
}
