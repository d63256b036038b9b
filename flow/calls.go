package flow

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/disk"
)

// callsDir, in the private directory, has a file for each finished call.
const callsDir = "calls"

func callName(key string) string { return fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(key))) }

// Remember stores the result of a call durably, so that a node with many calls
// need not repeat the finished ones. It is safe for concurrent use.
func (j *Job) Remember(key string, result any) error {
	dir := filepath.Join(PrivateDir(j.dir), callsDir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return disk.WriteJSON(filepath.Join(dir, callName(key)), result)
}

// Recall reads what Remember stored under key, and reports whether there was anything.
func (j *Job) Recall(key string, result any) (bool, error) {
	err := disk.ReadJSON(filepath.Join(PrivateDir(j.dir), callsDir, callName(key)), result)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Once returns what do returned for key in this job, and calls it only if it has not yet succeeded.
func Once[T any](j *Job, key string, do func() (T, error)) (result T, err error) {
	if found, err := j.Recall(key, &result); found || err != nil {
		return result, err
	}
	result, err = do()
	if err != nil {
		return result, err
	}
	return result, j.Remember(key, result)
}
