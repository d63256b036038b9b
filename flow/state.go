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
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/shell"
)

const (
	privateDir = ".job"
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
	phaseFinished phase = "finished" // only a kept job still has a state by then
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

// jobName matches the directories that create makes; the group is the flow.
var jobName = lazy.Regexp(`^([a-z_]+)-\d{6}-\d{6}-[0-9a-f]{6}$`)

func statePath(dir string) string { return filepath.Join(dir, privateDir, stateFile) }

// readRecord reads the state of the job in dir. Cleanup leaves a finished job
// no state, so such a job is known by its name alone.
func readRecord(dir string) (record, error) {
	var r record
	data, err := os.ReadFile(statePath(dir))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if m := jobName().FindStringSubmatch(filepath.Base(dir)); m != nil && errors.Is(err, fs.ErrNotExist) && disk.Exists(dir) {
			return record{Flow: m[1], Phase: phaseFinished}, nil
		}
		return r, notAJob(dir)
	}
	if err != nil {
		return r, contract.Errorf(contract.CodeResume, "cannot read the job: %w; run as the user who started it", err)
	}
	// A newer format may not fit record, so its version is looked at first.
	err = json.Unmarshal(data, &r)
	switch {
	case r.Format > formatVersion:
		return r, contract.Errorf(contract.CodeResume, "%s has job format %d, and this release reads up to %d; upgrade %s", dir, r.Format, formatVersion, contract.Tool)
	case err != nil:
		return r, damaged(dir, err)
	case r.Format < 1 || r.Flow == "":
		return r, notAJob(dir)
	}
	return r, nil
}

// readUnfinished is readRecord for a job that is about to be acted on.
func readUnfinished(dir string) (record, error) {
	// A state names programs to run, so another user's is not to be trusted.
	if info, err := os.Stat(statePath(dir)); err == nil && !ownedByUser(info) {
		return record{}, contract.Errorf(contract.CodeResume, "%s belongs to another user; run as the user who started it", dir)
	}
	r, err := readRecord(dir)
	if err == nil && r.Phase == phaseFinished {
		err = contract.Errorf(contract.CodeResume, "the job in %s has finished; to start another, give its command again", dir)
	}
	return r, err
}

// Snapshot is an unfinished job as it stood at one moment.
type Snapshot[S any] struct {
	State *S
	// Dir is the job's directory, with links resolved.
	Dir string
	// WithAgent is the node whose work is with an agent, if any.
	WithAgent string
}

// Peek reads the unfinished job in dir without taking its lock, for work that goes on beside the runner.
func (f Flow[S]) Peek(dir string) (s Snapshot[S], err error) {
	if s.Dir, err = disk.Real(dir); err != nil {
		return s, notAJob(dir)
	}
	r, err := readUnfinished(s.Dir)
	if err != nil {
		return s, err
	}
	if r.Flow != f.Name {
		return s, contract.Errorf(contract.CodeResume, "%s is a %s job, not a %s job", dir, r.Flow, f.Name)
	}
	if s.State = new(S); r.handedOver() {
		s.WithAgent = r.Node
	}
	if err := json.Unmarshal(r.State, s.State); err != nil {
		return s, damaged(s.Dir, err)
	}
	return s, nil
}

// PrivateDir returns the directory where the runner keeps the state of the job
// in dir. Nodes may keep files of their own there.
func PrivateDir(dir string) string { return filepath.Join(dir, privateDir) }

func ownedByUser(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

func notAJob(dir string) error {
	return contract.Errorf(contract.CodeResume, "%s is not a job directory; use the work_dir of a brief, or list jobs with: %s status", dir, contract.Tool)
}

func damaged(dir string, err error) error {
	return contract.Errorf(contract.CodeResume, "the job's state in %s is damaged (%w); start a new job", statePath(dir), err)
}
