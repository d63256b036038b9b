package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
)

// formatVersion covers everything in a store.
const formatVersion = 1

// store is the directory of --out: a folder for each case, and a manifest for
// each shard that has run to its end. Shards write to different files, so they
// can share one store with no lock, and stores can be copied over each other.
type store string

// manifest says what a shard did, and what it took the whole suite to be.
type manifest struct {
	disk.Header
	Shard    Shard              `json:"shard"`
	Finished int64              `json:"finished_unix_ms"`
	Settings settings           `json:"settings"`
	Agent    *contract.AgentUse `json:"agent,omitempty"`
	Cases    []listed           `json:"cases"`
	Notes    []string           `json:"notes,omitempty"`
	// WithoutCase is as in state.
	WithoutCase []string `json:"without_case,omitempty"`
}

// listed is a case of the whole suite. Key is set for those of the shard.
type listed struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Content string `json:"content"`
	Key     string `json:"key,omitempty"`
	Cached  bool   `json:"cached,omitempty"`
}

func (s store) create() error {
	cases := filepath.Join(string(s), "cases")
	err := generated.MakeDir(string(s))
	if err == nil && !generated.ByUs(string(s), fs.ModeDir) { // it has files of the user's
		err = generated.MakeDir(cases)
	}
	if err == nil {
		err = os.MkdirAll(cases, 0o755)
	}
	if err != nil {
		return contract.Errorf(contract.CodeInput,
			"cannot keep results in %s: %w; give --out a directory that can be written", s, err).Retry()
	}
	return nil
}

func (s store) manifestPath(shard Shard) string {
	return filepath.Join(string(s), fmt.Sprintf("shard-%d-of-%d.json", shard.Index, shard.total()))
}

var manifestName = lazy.Regexp(`^shard-\d+-of-(\d+)\.json$`)

// manifests returns the paths of the manifests, each with its number of shards.
func (s store) manifests() map[string]string {
	found := map[string]string{}
	entries, _ := os.ReadDir(string(s))
	for _, e := range entries {
		if m := manifestName().FindStringSubmatch(e.Name()); m != nil {
			found[filepath.Join(string(s), e.Name())] = m[1]
		}
	}
	return found
}

// reopen withdraws a shard's manifest until it has run to its end again, and those of any other way of sharding.
func (s store) reopen(shard Shard) error {
	for path, total := range s.manifests() {
		if path != s.manifestPath(shard) && total == fmt.Sprint(shard.total()) {
			continue
		}
		if err := disk.ReadVersioned(path, formatVersion, new(manifest)); errors.Is(err, disk.ErrNewer) {
			return err
		}
		if err := disk.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
