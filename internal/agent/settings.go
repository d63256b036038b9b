package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
)

// userPath returns a path below the directory that a variable names, or else below a default one.
func userPath(variable, otherwise string, name ...string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), disk.ExpandHome(otherwise)), filepath.Join(name...))
}

// readSettings reads what v has room for from one of the user's settings files,
// which is JSON that may have comments. It is no error if there is none.
func readSettings(path string, v any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = decodeSettings(data, v)
	}
	if err != nil {
		return fail(refused, "cannot take the login from %s: %v; repair that file", path, err)
	}
	return nil
}

func decodeSettings(data []byte, v any) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil
	}
	data, err := hujson.Standardize(append(data, '\n'))
	if err != nil {
		return err
	}
	secret.LearnFrom(data)
	// A setting of another type than expected is one to do without.
	if err := json.Unmarshal(data, v); err != nil {
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); !mismatch {
			return err
		}
	}
	return nil
}
