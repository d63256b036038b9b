package flow

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// Status describes the job in dir, of whatever flow.
func Status(given string) (contract.JobStatus, error) {
	dir, err := disk.Real(given)
	if err != nil {
		return contract.JobStatus{}, notAJob(given)
	}
	r, err := readRecord(dir)
	if err != nil {
		return contract.JobStatus{}, err
	}
	status := contract.JobStatus{
		WorkDir:   dir,
		Flow:      r.Flow,
		Node:      r.Node,
		ResumeCmd: r.resumeCmd(dir),
		UpdatedAt: lastChange(dir),
	}
	switch {
	case r.Phase == phaseFinished:
		status.State = contract.JobFinished
		status.ResumeCmd = ""
	case locked(dir):
		status.State = contract.JobRunning
	case r.Phase == phaseWaiting:
		status.State = contract.JobWaiting
	default:
		status.State = contract.JobInterrupted
	}
	return status, nil
}

// List describes the user's jobs in root, in the order of their names. A job
// that is of a newer format, or closed to the user, is left out with a warning.
func List(ctx context.Context, root string) ([]contract.JobStatus, error) {
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, contract.Errorf(contract.CodeInput, "cannot list jobs: %w; check --work-root", err)
	}
	var jobs []contract.JobStatus
	for _, entry := range entries {
		flow, ok := parseJobName(entry.Name())
		dir := filepath.Join(root, entry.Name())
		if !ok || !entry.IsDir() || !plainName().MatchString(flow) && !disk.Exists(statePath(dir)) {
			continue
		}
		if info, err := entry.Info(); err != nil || !ownedByUser(info) {
			continue
		}
		status, err := Status(dir)
		if errors.Is(err, errDamaged) {
			status, err = damagedStatus(dir, flow)
		}
		if err != nil {
			zerolog.Ctx(ctx).Warn().Msg(err.Error())
			continue
		}
		// A job that was renamed, as to old-verify-..., has been set aside on purpose.
		if status.Flow == flow {
			jobs = append(jobs, status)
		}
	}
	return jobs, nil
}

func damagedStatus(given, flow string) (contract.JobStatus, error) {
	dir, err := disk.Real(given)
	if err != nil {
		return contract.JobStatus{}, err
	}
	status := contract.JobStatus{WorkDir: dir, Flow: flow, State: contract.JobDamaged, UpdatedAt: lastChange(dir)}
	if locked(dir) {
		status.State = contract.JobRunning
	}
	return status, nil
}

func locked(dir string) bool {
	lock := disk.DirLock(dir)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// lastChange is when the runner or an agent last touched the job, going by the
// entries of its top level and of its private directory.
func lastChange(dir string) time.Time {
	var last time.Time
	for _, d := range []string{dir, PrivateDir(dir)} {
		entries, _ := os.ReadDir(d)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.ModTime().After(last) {
				last = info.ModTime()
			}
		}
	}
	return last.UTC()
}
