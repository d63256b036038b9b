package agent

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// preset is what sets one agent CLI apart from the others.
type preset struct {
	name      string
	program   string
	skillsDir string
	priced    bool
	// install and login are remedies, for messages.
	install, login string
	// vars are the user's variables that it gets, as patterns for filepath.Match.
	vars []string
	// configure gives a launch its arguments, settings and login.
	configure func(*launch) error
	// read takes one line of the event stream, and conclude, if set, whatever else the CLI left.
	read     func(t *trace, line []byte)
	conclude func(t *trace, l *launch, exitCode int)
}

func (p *preset) Traits() Traits {
	return Traits{Name: p.name, SkillsDir: p.skillsDir, Traced: true, Priced: p.priced}
}

func (p *preset) locate() (string, error) {
	program, err := exec.LookPath(p.program)
	if err != nil {
		return "", fail(refused, "%s is not on PATH; install it (%s)", p.program, p.install)
	}
	return program, nil
}

func (p *preset) Identity(ctx context.Context) (Identity, error) {
	home, err := os.MkdirTemp("", "agent-home-")
	if err != nil {
		return Identity{}, err
	}
	defer func() { _ = disk.RemoveAll(home) }()
	l, err := p.newLaunch(Task{}, home)
	if err == nil {
		err = p.configure(l)
	}
	if err != nil {
		return Identity{}, err
	}
	result, err := proc.Check(ctx, proc.Command{Argv: []string{l.program, "--version"}, Dir: home, Env: l.env, Timeout: time.Minute})
	if err != nil && ctx.Err() == nil {
		return Identity{}, fail(refused, "%v; install it again (%s)", err, p.install)
	}
	id := Identity{}
	id.Version, _, _ = strings.Cut(strings.TrimSpace(result.Stdout.String()), "\n")
	for _, variable := range l.env {
		if name, _, _ := strings.Cut(variable, "="); p.takes(name) && serviceVariable().MatchString(name) {
			l.service = append(l.service, variable)
		}
	}
	if l.service = slices.DeleteFunc(l.service, func(s string) bool { return s == "" }); len(l.service) > 0 {
		slices.Sort(l.service)
		id.Service = digest.Of(l.service)[:12]
	}
	return id, err
}

var serviceVariable = lazy.Regexp(`MODEL|BASE_URL|_USE_`)

func (p *preset) Do(ctx context.Context, task Task) (Reply, error) {
	home := filepath.Join(task.Dir, "home")
	if err := errors.Join(task.save(), disk.RemoveAll(home), os.MkdirAll(home, 0o700)); err != nil {
		return Reply{}, err
	}
	defer func() { _ = disk.RemoveAll(home) }() // the next attempt, or cleanup, tries again
	l, err := p.newLaunch(task, home)
	if err == nil {
		err = p.configure(l)
	}
	if err != nil {
		return Reply{}, err
	}
	defer l.returnLogins(ctx)
	unfence, err := l.fence()
	defer unfence()
	if err != nil {
		return Reply{}, err
	}
	return p.run(ctx, l)
}

func (p *preset) run(ctx context.Context, l *launch) (Reply, error) {
	transcript, err := os.OpenFile(l.Transcript(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return Reply{}, err
	}
	defer transcript.Close()
	running, stop := context.WithCancel(ctx)
	defer stop()
	var t trace
	// The task's own secrets may be as plain as "1234", and replacing those could leave no JSON to read.
	keys, secrets := secret.NewRedactor(), l.redactor()
	events := &lineWriter{each: func(line []byte) {
		_, _ = transcript.WriteString(secrets.Replace(string(line)) + "\n") // the run is worth more than its transcript
		if p.read(&t, []byte(keys.Replace(string(line)))); l.budget > 0 && t.Usage.CostUSD > l.budget && !t.finished {
			t.overBudget = true
			stop()
		}
	}}
	result, err := proc.Run(running, proc.Command{
		Argv: append([]string{l.program}, l.args...), Dir: l.Workspace, Env: l.env, Stdin: l.Prompt, Stdout: events,
		Timeout: l.Timeout, Ledger: l.Ledger, Tethered: true, Sandbox: l.sandbox(),
	})
	if events.flush(); p.conclude != nil {
		p.conclude(&t, l, result.ExitCode)
	}
	t.Usage.Calls, t.Usage.ToolCalls, t.Usage.DurationMS = 1, len(t.Tools), result.Duration.Milliseconds()
	switch {
	case err != nil && (ctx.Err() != nil || !t.overBudget):
		return t.Reply, err
	case t.overBudget:
		return t.Reply, fail(failed, "%s was stopped at its budget of $%g for one call; allow more with --budget", p.name, l.budget)
	case result.TimedOut:
		return t.Reply, fail(timedOut, "%s did not finish within %s", p.name, l.Timeout)
	case t.finished && t.problem == nil && result.ExitCode == 0:
		return t.Reply, nil
	}
	if t.problem != nil {
		t.problem.message = secrets.Replace(t.problem.message)
	}
	return t.Reply, p.explain(t.problem, result.ExitCode, secrets.Output(result.Stderr))
}

// Transcript returns the file that has a CLI's events, of every attempt.
func (t Task) Transcript() string { return filepath.Join(t.Dir, "transcript.jsonl") }

// newLaunch returns a launch with an empty home, and none of the user's variables but those that the CLI needs.
func (p *preset) newLaunch(task Task, home string) (*launch, error) {
	program, err := p.locate()
	if err != nil {
		return nil, err
	}
	l := &launch{Task: task, program: program, home: home, cache: sharedCache(p.name, home), env: jobenv.HostVars()}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.Contains(task.Pass, name) || p.takes(name) {
			l.env = append(l.env, variable)
		}
	}
	l.set("PATH", strings.TrimPrefix(task.Path+":"+os.Getenv("PATH"), ":"))
	l.set("HOME", home)
	l.set("PWD", task.Workspace)
	l.set("XDG_CACHE_HOME", l.cache)
	l.set("TERM", "dumb")
	l.set("NO_COLOR", "1")
	return l, nil
}

func (p *preset) takes(variable string) bool {
	return slices.ContainsFunc(p.vars, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, variable)
		return matched
	})
}
