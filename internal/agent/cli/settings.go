package cli

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/disk"
)

// userPath returns a path below the directory that a variable names, or else below a default one.
func userPath(variable, otherwise string, name ...string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), disk.ExpandHome(otherwise)), filepath.Join(name...))
}

// readSettings fills v from one of the user's settings files,
// which is JSON that may have comments. It is no error if there is none.
func (l *launch) readSettings(path string, v any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = l.decodeSettings(data, v)
	}
	if err != nil {
		return agent.Failf(agent.Refused, "cannot take the login from %s: %v; repair that file", path, err)
	}
	return nil
}

// decodeSettings also learns the keys in data.
func (l *launch) decodeSettings(data []byte, v any) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil
	}
	data, err := hujson.Standardize(append(data, '\n'))
	if err != nil {
		return err
	}
	l.Keys.LearnFrom(data)
	return decodeLoosely(data, v)
}
