package flow

import (
	"context"
	"crypto/rand"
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

// lockWait outlasts the moment for which a status call holds a job's lock.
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

// newLock locks the directory itself: a lock file would reappear after cleanup.
func newLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

func create(root string, r record) (*Job, error) {
	job, err := createIn(root, r)
	if err != nil {
		return nil, contract.Errorf(contract.CodeIsolate, "cannot create a job in %s: %w; choose a writable place with free space through --work-root", root, err)
	}
	return job, nil
}

func createIn(root string, r record) (*Job, error) {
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
	var id [3]byte
	_, _ = rand.Read(id[:]) // it never fails
	dir := filepath.Join(root, fmt.Sprintf("%s-%s-%x", r.Flow, time.Now().UTC().Format("060102-150405"), id))

	job := &Job{dir: scrap, lock: newLock(scrap), record: r}
	err = errors.Join(job.lock.Lock(), os.Mkdir(PrivateDir(scrap), 0o700))
	if err == nil {
		err = job.save()
	}
	if err == nil {
		err = os.Rename(scrap, dir)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scrap), job.Close())
	}
	job.dir = dir
	return job, nil
}

// Open locks the unfinished job in dir. It changes nothing in a directory that
// it refuses.
func Open(ctx context.Context, dir string) (*Job, error) { return open(ctx, dir, readUnfinished) }

func open(ctx context.Context, given string, read func(string) (record, error)) (*Job, error) {
	dir, err := disk.Real(given)
	if err != nil {
		return nil, notAJob(given)
	}
	// Reading first keeps the lock off anything that is no job.
	if _, err := read(dir); err != nil {
		return nil, err
	}
	job := &Job{dir: dir, lock: newLock(dir)}
	wait, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockWait)
	defer cancel()
	switch locked, err := job.lock.TryLockContext(wait, 5*time.Millisecond); {
	case locked:
	case errors.Is(err, context.DeadlineExceeded):
		return nil, contract.Errorf(contract.CodeLocked, "another process is running the job in %s; wait for it to stop, then try again", dir).Retry()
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
	return j.save()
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
		return j.save()
	}
	// One rename takes the state away whole.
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
	next.Node, next.Phase, next.State = node, p, data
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

func (j *Job) save() error { return disk.WriteJSON(statePath(j.dir), j.record) }
