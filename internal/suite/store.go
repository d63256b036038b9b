package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/digest"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/excerpt"
	"skill-publish-verify/internal/lazy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/stored"
)

// formatVersion covers everything in a store.
const formatVersion = 1

const (
	resultFile  = "result.json"
	dossierFile = "dossier.json"
	reportFile  = "report.md"
)

// store is the directory of --out: a folder for each case, and a manifest for
// each shard that has run to its end. Shards write to different files, so they
// can share one store with no lock, and stores can be copied over each other.
type store string

// result is a case's result.json. One with no verdict marks a job that has begun.
type result struct {
	stored.Header
	Key     string `json:"key"`
	Content string `json:"content"`
	// Suite is the job of the suite that ran the case.
	Suite  string              `json:"suite_job"`
	Result contract.CaseResult `json:"result"`
}

// manifest says what a shard did, and what it took the whole suite to be.
type manifest struct {
	stored.Header
	Shard    Shard              `json:"shard"`
	Finished int64              `json:"finished_unix_ms"`
	Settings settings           `json:"settings"`
	Agent    *contract.AgentUse `json:"agent,omitempty"`
	Cases    []listed           `json:"cases"`
}

// listed is a case of the whole suite. Key is set for those of the shard.
type listed struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Content string `json:"content"`
	Key     string `json:"key,omitempty"`
	Cached  bool   `json:"cached,omitempty"`
}

// create makes the store. A new one tells git to ignore it, so that it does not become part of a skill around it.
func (s store) create() error {
	isNew := !disk.Exists(string(s))
	err := os.MkdirAll(filepath.Join(string(s), "cases"), 0o755)
	if err == nil && isNew {
		err = os.WriteFile(filepath.Join(string(s), ".gitignore"), []byte("*\n"), 0o644)
	}
	if err != nil {
		return contract.Errorf(contract.CodeInput, "cannot keep results in %s: %w; give --out a directory that can be written", s, err).Retry()
	}
	return nil
}

var unsafeInName = lazy.Regexp(`[^\w.-]+`)

func (s store) path(id, file string) string {
	name := excerpt.Head(unsafeInName().ReplaceAllString(filepath.Base(id), "_"), 60)
	return filepath.Join(string(s), "cases", fmt.Sprintf("%s-%.10s", name, digest.Of(id)), file)
}

func (s store) load(id string) (r result, err error) {
	if err = stored.Read(s.path(id, resultFile), formatVersion, &r); r.Result.ReportPath != "" {
		r.Result.ReportPath = s.path(id, reportFile)
	}
	return r, err
}

// save stores a result, with its report and dossier if it has them. The result
// goes last, and an earlier one first, so that none is ever beside another's report.
func (s store) save(id string, r result, d *report.Dossier) error {
	if err := errors.Join(disk.RemoveAll(s.path(id, resultFile)), disk.RemoveAll(s.path(id, "")), os.MkdirAll(s.path(id, ""), 0o755)); err != nil {
		return err
	}
	if d != nil {
		text, err := os.ReadFile(r.Result.ReportPath)
		if err != nil {
			return err
		}
		if err := errors.Join(disk.WriteFile(s.path(id, reportFile), text, 0o644), disk.WriteJSON(s.path(id, dossierFile), d)); err != nil {
			return err
		}
		r.Result.ReportPath = reportFile
	}
	r.Format = formatVersion
	return disk.WriteJSON(s.path(id, resultFile), r)
}

// whole reports whether a result still has its report and dossier.
func (s store) whole(id string) bool {
	return disk.Exists(s.path(id, reportFile)) && disk.Exists(s.path(id, dossierFile))
}

func (s store) dossier(id string) (*report.Dossier, error) {
	d := new(report.Dossier)
	switch err := disk.ReadJSON(s.path(id, dossierFile), d); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, contract.Errorf(contract.CodeInput, "a stored result is damaged (%w); delete that folder, and run the suite again", err).Retry()
	}
	return d, nil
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
		if err := stored.Read(path, formatVersion, new(manifest)); errors.Is(err, stored.ErrNewer) {
			return err
		}
		if err := disk.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
