package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// scrapPrefix starts the names of a job that is being created and of a state
// that is being discarded. A kill can leave either behind for Sweep.
const scrapPrefix = ".job-scrap-"

// lockWait is how long Open waits for the lock, which Status holds briefly too.
const lockWait = 150 * time.Millisecond

// Job is a job directory that this process has locked.
type Job struct {
	dir    string
	lock   *flock.Flock
	record record
	ended  bool

	progress Progress
	log      *zerolog.Logger
}

// create builds a job under a temporary name and renames it, so that it appears whole.
func create(root string, r record) (*Job, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	root, err := disk.Real(root)
	if err != nil {
		return nil, err
	}
	scrap, err := os.MkdirTemp(root, scrapPrefix)
	if err != nil {
		return nil, err
	}
	job := &Job{dir: scrap, lock: disk.DirLock(scrap), record: r}
	if err := job.publish(filepath.Join(root, newJobName(r.Flow))); err != nil {
		return nil, errors.Join(err, os.RemoveAll(scrap), job.Close())
	}
	return job, nil
}

// publish locks a new job, writes its first state and moves it to dir.
func (j *Job) publish(dir string) error {
	if err := j.lock.Lock(); err != nil {
		return err
	}
	if err := os.Mkdir(PrivateDir(j.dir), 0o700); err != nil {
		return err
	}
	if err := j.store(j.record); err != nil {
		return err
	}
	if err := os.Rename(j.dir, dir); err != nil {
		return err
	}
	j.dir = dir
	return nil
}

// Open locks the unfinished job in dir. It changes nothing in a directory that
// it refuses.
func Open(ctx context.Context, dir string) (*Job, error) { return open(ctx, dir, readUnfinished) }

func open(ctx context.Context, given string, read func(string) (record, error)) (*Job, error) {
	dir, err := disk.Real(given)
	if err != nil {
		return nil, notAJob(given)
	}
	// Read before locking, so that a directory that is not a job is never locked.
	if _, err := read(dir); err != nil {
		return nil, err
	}
	job := &Job{dir: dir, lock: disk.DirLock(dir)}
	wait, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockWait)
	defer cancel()
	switch locked, err := job.lock.TryLockContext(wait, 5*time.Millisecond); {
	case locked:
	case errors.Is(err, context.DeadlineExceeded):
		return nil, contract.Errorf(contract.CodeLocked,
			"another process is running the job in %s; wait for it to stop, then try again", dir).Retry()
	case errors.Is(err, fs.ErrNotExist):
		return nil, notAJob(dir)
	default:
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if job.record, err = read(dir); err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}

// Dir returns the job's directory: absolute, with links resolved.
func (j *Job) Dir() string { return j.dir }

// Flow returns the name of the flow that the job runs.
func (j *Job) Flow() string { return j.record.Flow }

// Node returns the name of the node that runs or waits.
func (j *Job) Node() string { return j.record.Node }

// Waiting reports whether the current node has already given its work to an agent.
func (j *Job) Waiting() bool { return j.record.handedOver() }

// Drive saves state, and notes that the current node is starting an agent itself.
func (j *Job) Drive(state any) error { return j.advance(j.record.Node, phaseDriving, state) }

// ResumeCmd returns a shell line that continues the job from any directory.
func (j *Job) ResumeCmd() string { return j.record.resumeCmd(j.dir) }

// Executable returns the program that ResumeCmd names.
func (j *Job) Executable() string { return j.record.executable() }

// SetExecutable makes ResumeCmd and Status name the program at path in place of
// the running one, in this call and every later one. A name without a slash is
// left for the shell to find, and an empty path means the running program.
func (j *Job) SetExecutable(path string) error {
	if strings.Contains(path, "/") {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		path = absolute
	}
	if path == j.record.Executable {
		return nil
	}
	next := j.record
	next.Executable = path
	return j.store(next)
}

// Kept reports whether Keep has been called.
func (j *Job) Kept() bool { return j.record.Keep }

// Keep spares the job's directory from cleanup, in this call and every later one.
func (j *Job) Keep() error {
	if j.record.Keep {
		return nil
	}
	j.record.Keep = true
	return j.store(j.record)
}

// Finish marks a job that has ended as finished, and does nothing to any other.
// Call it once the outcome has been reported: until then, a resume reports the
// outcome again, so no kill can lose it.
func (j *Job) Finish() error {
	if !j.ended {
		return nil
	}
	if j.record.Keep {
		j.record.Phase = phaseFinished
		return j.store(j.record)
	}
	if entries, _ := os.ReadDir(j.dir); len(entries) > 1 && !plainName().MatchString(j.record.Flow) {
		// Files of the job stay, and without a record nothing would show that they are a job's.
		return j.store(record{Format: formatVersion, Flow: j.record.Flow, Phase: phaseFinished})
	}
	// Renaming first means that a kill cannot leave half of the state behind.
	scrap := filepath.Join(filepath.Dir(j.dir), scrapPrefix+filepath.Base(j.dir))
	if os.Rename(PrivateDir(j.dir), scrap) != nil {
		scrap = PrivateDir(j.dir)
	}
	err := disk.RemoveAll(scrap)
	_ = os.Remove(j.dir) // succeeds only if the job left nothing
	return err
}

// Close releases the lock.
func (j *Job) Close() error { return j.lock.Close() }

func (j *Job) advance(node string, p phase, state any) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	next := j.record
	next.Node = node
	next.Phase = p
	next.State = data
	return j.store(next)
}

// store replaces the job's record, on disk first.
func (j *Job) store(next record) error {
	if err := disk.WriteJSON(statePath(j.dir), next); err != nil {
		return err
	}
	j.record = next
	return nil
}
