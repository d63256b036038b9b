package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	resultFile  = "result.json"
	begunFile   = "job.json"
	detailsFile = "dossier.json"
	reportFile  = "report.md"
	// scratchDir has the recording of an agent's run, until its result is confirmed.
	scratchDir = "scratch"
)

// result is a case's result.json.
type result struct {
	disk.Header
	Key string `json:"key"`
	// Suite is the job of the suite that ran the case.
	Suite string `json:"suite_job"`
	// Setup is set if a step timed out or an install failed.
	// It is a digest of the time limit and the indexes, either of which could change that.
	Setup string `json:"conditions,omitempty"`
	// Unconfirmed is set while another case may be to blame for the result. Such a result is never reused.
	Unconfirmed bool                `json:"unconfirmed,omitempty"`
	Result      contract.CaseResult `json:"result"`
	// Commands are those that smoke tried.
	Commands []contract.TriedCommand `json:"commands,omitempty"`
	Policy   policy.Outcome          `json:"policy,omitzero"`
}

// verdict returns the one that counts, or "" while there is none.
func (r result) verdict() contract.Verdict {
	if r.Unconfirmed {
		return ""
	}
	return r.Result.Verdict
}

var unsafeInName = lazy.Regexp(`[^\w.-]+`)

// folder is where a store has one case's files.
type folder string

func (s store) folder(id string, settings settings) folder {
	name := excerpt.Head(unsafeInName().ReplaceAllString(filepath.Base(id), "_"), 60)
	return folder(filepath.Join(string(s), "cases", fmt.Sprintf("%s-%.10s", name, digest.Of(id, settings.slot()))))
}

func (f folder) path(file string) string { return filepath.Join(string(f), file) }

// begun is a case's job.json, which leads a later run to the job that this one began.
type begun struct {
	disk.Header
	Key     string  `json:"key"`
	Suite   string  `json:"suite_job"`
	WorkDir string  `json:"work_dir"`
	Company company `json:"company,omitempty"`
}

func (f folder) begin(b begun) error {
	b.Format = formatVersion
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	return disk.WriteJSON(f.path(begunFile), b)
}

func (f folder) begun() (b begun) {
	_ = disk.ReadVersioned(f.path(begunFile), formatVersion, &b) // without it, the case starts anew
	return b
}

func (f folder) load() (r result, err error) {
	err = disk.ReadVersioned(f.path(resultFile), formatVersion, &r)
	if r.Result.ReportPath != "" {
		r.Result.ReportPath = f.path(reportFile)
	}
	return r, err
}

// save stores a result, with its report and details if it has them. An earlier result is removed
// first and the new one written last, so that neither is ever beside the other's report.
func (f folder) save(r result, d *report.Details) error {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	if err := disk.RemoveAll(f.path(resultFile)); err != nil {
		return err
	}
	keep := []string{begunFile}
	if r.Unconfirmed {
		keep = append(keep, scratchDir)
	}
	if err := disk.Prune(string(f), keep); err != nil {
		return err
	}
	if r.Result.ReportPath != "" {
		text, err := os.ReadFile(r.Result.ReportPath)
		if err != nil {
			return err
		}
		if err := disk.WriteFile(f.path(reportFile), text, 0o644); err != nil {
			return err
		}
		r.Result.ReportPath = reportFile
	}
	if d != nil {
		if err := disk.WriteJSON(f.path(detailsFile), d); err != nil {
			return err
		}
	}
	r.Format = formatVersion
	return disk.WriteJSON(f.path(resultFile), r)
}

// confirm stores again a result that load returned, now that it stands.
func (f folder) confirm(r result) error {
	r.Result.ReportPath = reportFile
	if err := disk.WriteJSON(f.path(resultFile), r); err != nil {
		return err
	}
	return disk.RemoveAll(f.path(scratchDir))
}

// whole reports whether a result still has its report and details.
func (f folder) whole(r result) bool {
	return (r.Result.ReportPath == "" || disk.Exists(r.Result.ReportPath)) && disk.Exists(f.path(detailsFile))
}

func (f folder) details() (*report.Details, error) {
	d := new(report.Details)
	switch err := disk.ReadJSON(f.path(detailsFile), d); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, contract.Errorf(contract.CodeInput,
			"a stored result is damaged (%w); delete that folder, and run the suite again", err).Retry()
	}
	return d, nil
}
