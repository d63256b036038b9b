package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

// preset is what sets one agent CLI apart from the others. It implements agent.Agent.
type preset struct {
	name        string
	program     string
	skillsDir   string
	reportsCost bool
	// install and login are remedies, for messages.
	install, login string
	// vars are the user's variables that it gets, as patterns for filepath.Match.
	vars []string
	// configure gives a launch its arguments, settings and login.
	configure func(*launch) error
	// readEvent takes one line of the event stream.
	readEvent func(t *trace, line []byte)
	// afterExit, if set, adds what the CLI tells in no event.
	afterExit func(t *trace, l *launch, exitCode int)
}

func (p *preset) Info() agent.Info {
	return agent.Info{Name: p.name, SkillsDir: p.skillsDir, ReportsTools: true, ReportsCost: p.reportsCost}
}

// takes reports whether the CLI gets the user's variable of that name.
func (p *preset) takes(variable string) bool {
	return slices.ContainsFunc(p.vars, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, variable)
		return matched
	})
}

func (p *preset) Identity(ctx context.Context, keys *secret.Keyring) (agent.Identity, error) {
	home, err := os.MkdirTemp("", "agent-home-")
	if err != nil {
		return agent.Identity{}, err
	}
	defer func() { _ = disk.RemoveAll(home) }()
	l, err := newLaunch(p, agent.Task{Keys: keys}, home)
	if err != nil {
		return agent.Identity{}, err
	}
	command := proc.Command{Argv: []string{l.program, "--version"}, Dir: home, Env: l.env, Timeout: time.Minute}
	result, err := proc.Check(ctx, command)
	if err != nil && ctx.Err() != nil {
		return agent.Identity{}, err
	}
	if err != nil {
		return agent.Identity{}, agent.Failf(agent.Refused, "%v; install it again (%s)", err, p.install)
	}
	version, _, _ := strings.Cut(strings.TrimSpace(result.Stdout.String()), "\n")
	return agent.Identity{Version: version, Service: l.serviceDigest()}, nil
}

var serviceVariable = lazy.Regexp(`MODEL|BASE_URL|_USE_`)

// serviceDigest covers the settings and variables that choose the model or its server. It is "" if there are none.
func (l *launch) serviceDigest() string {
	choices := slices.DeleteFunc(slices.Clone(l.service), func(setting string) bool { return setting == "" })
	for _, variable := range l.env {
		name, _, _ := strings.Cut(variable, "=")
		if l.preset.takes(name) && serviceVariable().MatchString(name) {
			choices = append(choices, variable)
		}
	}
	if len(choices) == 0 {
		return ""
	}
	slices.Sort(choices)
	return digest.Of(choices)[:12]
}

func (p *preset) Do(ctx context.Context, task agent.Task) (agent.Reply, error) {
	if err := task.Save(); err != nil {
		return agent.Reply{}, err
	}
	home := filepath.Join(task.Dir, "home")
	if err := disk.RemoveAll(home); err != nil {
		return agent.Reply{}, err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return agent.Reply{}, err
	}
	defer func() { _ = disk.RemoveAll(home) }() // the next attempt, or cleanup, tries again
	l, err := newLaunch(p, task, home)
	if err != nil {
		return agent.Reply{}, err
	}
	defer l.saveRefreshedLogins(ctx)
	undo, err := l.markGitRoot()
	defer undo()
	if err != nil {
		return agent.Reply{}, err
	}
	return l.run(ctx)
}
