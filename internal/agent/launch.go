package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/sys/self"
)

// launch is one start of a CLI. It has a home of its own, so that none of the
// user's skills, memory or instructions apply; only the login is let in.
type launch struct {
	Task
	program     string
	args, env   []string
	home, cache string
	logins      []login
	// service has the settings, other than variables, that choose the model or its server.
	service []string
}

// login is a file of the user's that is linked into the home.
type login struct {
	link, original string
	content        []byte
}

// sharedCache spares a CLI that unpacks itself on first use from doing so for each task.
func sharedCache(name, home string) string {
	if base := self.CacheDir(); base != "" {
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
		secret.Learn(value)
		l.set(name, value)
	}
}

func (l *launch) path(name string) string { return filepath.Join(l.home, name) }

// write puts a file in the home.
func (l *launch) write(name string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(l.path(name)), 0o700), os.WriteFile(l.path(name), data, 0o600))
}

func (l *launch) writeJSON(name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return l.write(name, data)
}

// link makes a stored login of the user's, if there is one, appear in the home.
// A copy would not do: refreshing a token there would void the user's own.
func (l *launch) link(name, original string) error {
	original, err := disk.Real(original)
	if err != nil {
		return nil // the user has no such login
	}
	content, _ := os.ReadFile(original) // it may be a directory
	secret.LearnFrom(content)
	l.logins = append(l.logins, login{l.path(name), original, content})
	return errors.Join(os.MkdirAll(filepath.Dir(l.path(name)), 0o700), os.Symlink(original, l.path(name)))
}

// linkKeychain lets in the logins that macOS keeps.
func (l *launch) linkKeychain() error {
	return l.link("Library/Keychains", disk.ExpandHome("~/Library/Keychains"))
}

// returnLogins gives the user a refreshed login that the CLI saved over the link, not through it.
func (l *launch) returnLogins(ctx context.Context) {
	for _, in := range l.logins {
		refreshed, _ := os.ReadFile(in.link)
		secret.LearnFrom(refreshed)
		if info, err := os.Lstat(in.link); err != nil || !info.Mode().IsRegular() || !json.Valid(refreshed) {
			continue
		}
		if current, _ := os.ReadFile(in.original); bytes.Equal(current, in.content) && !bytes.Equal(current, refreshed) {
			if err := disk.WriteFile(in.original, refreshed, 0o600); err != nil {
				zerolog.Ctx(ctx).Warn().Msgf("cannot save the refreshed login, so you may have to log in again: %v", err)
			}
		}
	}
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
	s.Readable = slices.Concat(s.Readable, jobenv.ProgramFiles(l.program), []string{l.get("GOOGLE_APPLICATION_CREDENTIALS"), l.get("GH_CONFIG_DIR")})
	s.Readable = slices.DeleteFunc(s.Readable, func(path string) bool { return path == "" })
	return s
}
