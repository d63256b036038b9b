package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/self"
)

// launch is one start of a CLI. It has a home of its own, so that none of the
// user's skills, memory or instructions apply; only the login is let in.
type launch struct {
	agent.Task
	preset      *preset
	program     string
	args, env   []string
	home, cache string
	logins      []login
	// service has the settings, other than variables, that choose the model or its server.
	service []string
}

// newLaunch returns a configured launch. It has none of the user's variables but those that the CLI needs.
func newLaunch(p *preset, task agent.Task, home string) (*launch, error) {
	program, err := exec.LookPath(p.program)
	if err != nil {
		return nil, agent.Failf(agent.Refused, "%s is not on PATH; install it (%s)", p.program, p.install)
	}
	l := &launch{Task: task, preset: p, program: program, home: home, env: jobenv.HostVars()}
	l.cache = sharedCache(p.name, home)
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
	if err := p.configure(l); err != nil {
		return nil, err
	}
	return l, nil
}

// sharedCache spares a CLI that unpacks itself on first use from doing so for each task.
func sharedCache(name, home string) string {
	if base := self.ProgramCacheDir(); base != "" {
		if dir := filepath.Join(base, "agents", name); os.MkdirAll(dir, 0o700) == nil {
			return dir
		}
	}
	return filepath.Join(home, ".cache")
}

func (l *launch) add(args ...string) { l.args = append(l.args, args...) }

// option adds a flag with its value, if there is one.
func (l *launch) option(flag, value string) {
	if value != "" {
		l.add(flag, value)
	}
}

func (l *launch) set(name, value string) { l.env = append(l.env, name+"="+value) }

func (l *launch) get(name string) string {
	for _, variable := range slices.Backward(l.env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// pass gives the CLI one more of the user's variables, which its settings name.
func (l *launch) pass(name string) {
	if value := os.Getenv(name); value != "" {
		l.Keys.Learn(value)
		l.set(name, value)
	}
}

func (l *launch) path(name string) string { return filepath.Join(l.home, name) }

// write puts a file in the home.
func (l *launch) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(l.path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(l.path(name), data, 0o600)
}

func (l *launch) writeJSON(name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return l.write(name, data)
}

// sandbox returns the task's, opened up for what the CLI itself needs.
func (l *launch) sandbox() proc.Sandbox {
	s := l.Sandbox
	if s.Kind == "" || s.Kind == proc.SandboxOff {
		return s
	}
	s.Writable = slices.Concat(s.Writable, []string{l.home, l.cache})
	for _, in := range l.logins {
		s.Writable = append(s.Writable, in.original)
	}
	credentials := []string{l.get("GOOGLE_APPLICATION_CREDENTIALS"), l.get("GH_CONFIG_DIR")}
	s.Readable = slices.Concat(s.Readable, jobenv.ProgramFiles(l.program), credentials)
	s.Readable = slices.DeleteFunc(s.Readable, func(path string) bool { return path == "" })
	return s
}
