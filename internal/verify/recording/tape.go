package recording

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/observe"
)

// maxFileBytes is the largest file that a recording holds.
const maxFileBytes = 1 << 20

// Tape notes how a job's files change, so that what the agent wrote between
// its commands can be told from what the commands wrote.
type Tape struct {
	// Dir is the tape's own directory.
	Dir string
	Env *jobenv.Env
	// Reserved are the names in the job that belong to the runner.
	Reserved []string
}

// tapeEntry is what happened to the job's files around one step.
type tapeEntry struct {
	Before Changes `json:"before"`
	// During are the paths that were written or removed while the step ran.
	During []string `json:"during,omitempty"`
	// Made are the sorted paths of the files that were written and the directories that appeared while it ran.
	Made []string `json:"made,omitempty"`
	// Chmodded are the files that became executable while it ran.
	Chmodded []string `json:"chmodded,omitempty"`
}

func (t Tape) snapshotPath() string { return filepath.Join(t.Dir, "snapshot.json") }

func (t Tape) entryPath(id string) string { return filepath.Join(t.Dir, id+".json") }

// Start begins the tape at the job's present state.
func (t Tape) Start() error {
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return err
	}
	return disk.WriteJSON(t.snapshotPath(), scan(t.Env.Dir, t.Reserved))
}

// Around runs a step, noting what changed before it and during it. The step is
// noted under the ID given, even if it never ends.
func (t Tape) Around(id string, run func() error) error {
	before, err := t.advance(t.changesWithText)
	if err != nil {
		return err
	}
	entry := tapeEntry{Before: before}
	if err := disk.WriteJSON(t.entryPath(id), entry); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	during, err := t.advance(t.changes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the job ended and was removed while the step ran
	}
	if err != nil {
		return err
	}
	entry.During = slices.Concat(during.Unsaved, during.Removed)
	entry.Made = during.made()
	entry.Chmodded = during.Executables
	return disk.WriteJSON(t.entryPath(id), entry)
}

// entry returns what Around noted for a step. It is empty for a step that was not taped.
func (t Tape) entry(id string) (tapeEntry, error) {
	var entry tapeEntry
	err := disk.ReadJSON(t.entryPath(id), &entry)
	if errors.Is(err, fs.ErrNotExist) {
		return tapeEntry{}, nil
	}
	return entry, err
}

// advance returns the changes that compare finds, and stores the snapshot that the next call starts from.
// Steps may overlap, so it locks the tape.
func (t Tape) advance(compare func() (Changes, observe.Snapshot, error)) (Changes, error) {
	lock := disk.DirLock(t.Dir)
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return Changes{}, err
	}
	c, now, err := compare()
	if err != nil {
		return Changes{}, err
	}
	return c, disk.WriteJSON(t.snapshotPath(), now)
}

// changes returns what has changed since the stored snapshot, and the job's present state.
func (t Tape) changes() (Changes, observe.Snapshot, error) {
	var before observe.Snapshot
	if err := disk.ReadJSON(t.snapshotPath(), &before); err != nil {
		return Changes{}, nil, err
	}
	now := scan(t.Env.Dir, t.Reserved)
	return diff(before, now), now, nil
}

// changesWithText is changes with the text files read in, and their secrets redacted.
func (t Tape) changesWithText() (Changes, observe.Snapshot, error) {
	c, now, err := t.changes()
	if err != nil {
		return Changes{}, nil, err
	}
	secrets := t.Env.Redactor()
	var unsaved []string
	for _, name := range c.Unsaved {
		if text, ok := t.readText(name, now[name]); ok {
			c.Files = append(c.Files, File{Path: name, Text: secrets.Replace(text)})
		} else {
			unsaved = append(unsaved, name)
		}
	}
	c.Unsaved = unsaved
	return c, now, nil
}

// readText returns a file's content, if it is text that a recording can hold.
func (t Tape) readText(name string, file observe.File) (string, bool) {
	if !file.Mode.IsRegular() || file.Size > maxFileBytes {
		return "", false
	}
	data, err := os.ReadFile(filepath.Join(t.Env.Dir, name))
	if err != nil || !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		return "", false
	}
	return string(data), true
}
