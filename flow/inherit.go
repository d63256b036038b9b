package flow

import (
	"encoding/json"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/disk"
)

// Inherit returns a function that gives the job what another job of its flow, in
// the same directory, has remembered under a key, and reports whether there was
// anything. Of several, the latest job's counts. It is safe for concurrent use.
func (j *Job) Inherit() func(key string) bool {
	found := map[string]string{}
	for _, dir := range jobsIn(filepath.Dir(j.dir), j.record.Flow) {
		if _, err := readRecord(dir); err != nil || dir == j.dir { // which also refuses a newer format
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(PrivateDir(dir), callsDir))
		for _, entry := range entries {
			found[entry.Name()] = filepath.Join(PrivateDir(dir), callsDir, entry.Name())
		}
	}
	return func(key string) bool {
		var result json.RawMessage
		from, ok := found[callName(key)]
		if !ok || disk.ReadJSON(from, &result) != nil {
			return false
		}
		// With a link of its own, the job loses nothing when the other is removed.
		own := filepath.Join(PrivateDir(j.dir), callsDir, callName(key))
		return os.MkdirAll(filepath.Dir(own), 0o700) == nil && (os.Link(from, own) == nil || j.Remember(key, result) == nil)
	}
}
