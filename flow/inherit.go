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
		if _, err := readRecord(dir); err != nil || dir == j.dir { // an error includes a newer format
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
		// A hard link, or else a copy, outlasts the removal of the other job.
		own := filepath.Join(PrivateDir(j.dir), callsDir, callName(key))
		if os.MkdirAll(filepath.Dir(own), 0o700) != nil {
			return false
		}
		return os.Link(from, own) == nil || j.Remember(key, result) == nil
	}
}
