package flow

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/shell"
)

const (
	privateDir = generated.JobFolder
	stateFile  = "state.json"
	// formatVersion covers everything in privateDir. Raise it, and migrate in
	// readRecord, when an older release could misread what a newer one writes.
	formatVersion = 1
)

type phase string

const (
	phaseActive   phase = "active"   // Node is to be run
	phaseWaiting  phase = "waiting"  // Node waits for an agent
	phaseDriving  phase = "driving"  // Node has started an agent of its own
	phaseClosing  phase = "closing"  // the outcome is settled but has not been reported
	phaseFinished phase = "finished" // the outcome has been reported
)

// record is the content of the state file.
type record struct {
	Format  int             `json:"format_version"`
	Flow    string          `json:"flow"`
	Node    string          `json:"node"`
	Phase   phase           `json:"phase"`
	Keep    bool            `json:"keep"`
	Failure *contract.Error `json:"failure,omitempty"`
	State   json.RawMessage `json:"state"`
	// Executable is the program that resumes the job. Empty means the running one.
	Executable string `json:"executable,omitempty"`
}

func (r record) executable() string {
	if r.Executable != "" {
		return r.Executable
	}
	return self.Path()
}

func (r record) resumeCmd(dir string) string {
	return shell.Join([]string{r.executable(), "--resume", dir})
}

func (r record) handedOver() bool { return r.Phase == phaseWaiting || r.Phase == phaseDriving }

func statePath(dir string) string { return filepath.Join(dir, privateDir, stateFile) }

// readRecord reads the state of the job in dir. A finished job may have none left; see Job.Finish.
func readRecord(dir string) (record, error) {
	var r record
	data, err := os.ReadFile(statePath(dir))
	switch {
	case errors.Is(err, fs.ErrNotExist) && !hasPrivateDir(dir):
		flow, ok := parseJobName(filepath.Base(dir))
		if ok && plainName().MatchString(flow) && disk.Exists(dir) {
			return record{Flow: flow, Phase: phaseFinished}, nil
		}
		return r, notAJob(dir)
	case errors.Is(err, syscall.ENOTDIR):
		return r, notAJob(dir)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.EISDIR):
		return r, unreadable(dir, r, errors.New("the file is missing"))
	case err != nil:
		return r, resumeError("cannot read the job: %w; run as the user who started it", err)
	}
	// A newer format may not fit record, so its version is looked at first.
	if err = json.Unmarshal(data, &r); err != nil {
		r = salvage(data)
	}
	switch {
	case r.Format > formatVersion:
		return r, resumeError("%s has job format %d, and this release reads up to %d; upgrade %s",
			dir, r.Format, formatVersion, contract.Tool)
	case err != nil:
		return r, unreadable(dir, r, err)
	case r.Format < 1 || r.Flow == "":
		return r, unreadable(dir, r, errors.New("it names no format or no flow"))
	}
	return r, nil
}

// readUnfinished is readRecord for a job that is about to be acted on.
func readUnfinished(dir string) (record, error) {
	// A state names programs to run, so another user's is not to be trusted.
	if info, err := os.Stat(statePath(dir)); err == nil && !ownedByUser(info) {
		return record{}, resumeError("%s belongs to another user; run as the user who started it", dir)
	}
	r, err := readRecord(dir)
	if err == nil && r.Phase == phaseFinished {
		err = resumeError("the job in %s has finished; to start another, give its command again", dir)
	}
	return r, err
}

// PrivateDir returns the directory where the runner keeps the state of the job
// in dir. Nodes may keep files of their own there.
func PrivateDir(dir string) string { return filepath.Join(dir, privateDir) }

func ownedByUser(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

func resumeError(format string, args ...any) error {
	return contract.Errorf(contract.CodeResume, format, args...)
}

func notAJob(dir string) error {
	return resumeError("%s is not a job directory; use the work_dir of a brief, or list jobs with: %s status",
		dir, contract.Tool)
}
