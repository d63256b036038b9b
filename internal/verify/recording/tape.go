package recording

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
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

// stamp changes when a file does.
type stamp struct {
	Size int64       `json:"size"`
	Time int64       `json:"time"`
	Mode fs.FileMode `json:"mode"`
}

type snapshot map[string]stamp

// take is what happened around one step.
type take struct {
	Before Changes `json:"before"`
	// During are the paths that changed while it ran, and Chmodded those of which only the mode did.
	During   []string `json:"during,omitempty"`
	Chmodded []string `json:"chmodded,omitempty"`
}

func scan(job string, reserved []string) snapshot {
	found := snapshot{}
	_ = fs.WalkDir(os.DirFS(job), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		if slices.Contains(reserved, name) || name == jobenv.SlashTmpDir || name == ".git" || generated.IsCache(name) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if info, err := entry.Info(); err == nil && info.IsDir() {
			found[name] = stamp{Mode: fs.ModeDir}
		} else if err == nil {
			found[name] = stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
		}
		return nil
	})
	return found
}

// filesBelow counts, by extension, the files below a directory that are among some sorted names.
func (s snapshot) filesBelow(dir string, among []string) map[string]int {
	counts := map[string]int{}
	first, _ := slices.BinarySearch(among, dir+"/")
	for i := first; i < len(among) && strings.HasPrefix(among[i], dir+"/"); i++ {
		if is, ok := s[among[i]]; ok && !is.Mode.IsDir() && (i == first || among[i] != among[i-1]) {
			counts[filepath.Ext(among[i])]++
		}
	}
	return counts
}

func (t Tape) snapshotPath() string { return filepath.Join(t.Dir, "snapshot.json") }

// Start begins the tape at the job's present state.
func (t Tape) Start() error {
	return errors.Join(os.MkdirAll(t.Dir, 0o700), disk.WriteJSON(t.snapshotPath(), scan(t.Env.Dir, t.Reserved)))
}

// changes returns what has changed since the last snapshot, and the job's present state.
func (t Tape) changes() (Changes, snapshot, error) {
	var c Changes
	var before snapshot
	if err := disk.ReadJSON(t.snapshotPath(), &before); err != nil {
		return c, nil, err
	}
	now := scan(t.Env.Dir, t.Reserved)
	arrived := map[stamp]bool{} // a file that is moved keeps its stamp
	for name, is := range now {
		arrived[is] = arrived[is] || is != before[name]
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		is, still := now[name]
		if !still {
			c.Removed = append(c.Removed, name)
		}
		if was := before[name]; was.Mode.IsRegular() && (still && (is.Size != was.Size || is.Time != was.Time) || !still && arrived[was]) {
			c.Reworked = append(c.Reworked, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		was, is := before[name], now[name]
		switch {
		case is == was:
			continue
		case is.Mode.IsDir():
			c.Directories = append(c.Directories, name)
			continue
		case is.Size != was.Size || is.Time != was.Time:
			c.Unsaved = append(c.Unsaved, name)
		}
		if is.Mode.IsRegular() && is.Mode&0o100 > was.Mode&0o100 {
			c.Executables = append(c.Executables, name)
		}
	}
	return c, now, nil
}

// withText is changes with the text files read in.
func (t Tape) withText() (Changes, snapshot, error) {
	c, now, err := t.changes()
	secrets := t.Env.Redactor()
	c.Unsaved = slices.DeleteFunc(c.Unsaved, func(name string) bool {
		if !now[name].Mode.IsRegular() || now[name].Size > maxFileBytes {
			return false
		}
		data, err := os.ReadFile(filepath.Join(t.Env.Dir, name))
		if err != nil || !utf8.Valid(data) || strings.ContainsRune(string(data), 0) {
			return false
		}
		c.Files = append(c.Files, File{name, secrets.Replace(string(data))})
		return true
	})
	return c, now, err
}

// advance moves the snapshot on. Calls may overlap, so it holds a lock of the tape's own.
func (t Tape) advance(look func() (Changes, snapshot, error)) (Changes, error) {
	lock := flock.New(t.Dir, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return Changes{}, err
	}
	c, now, err := look()
	if err != nil {
		return c, err
	}
	return c, disk.WriteJSON(t.snapshotPath(), now)
}

// Around runs a step, noting what changed before it and during it. The step is
// noted under the ID given, even if it never ends.
func (t Tape) Around(id string, run func() error) error {
	path := filepath.Join(t.Dir, id+".json")
	before, err := t.advance(t.withText)
	if err := errors.Join(err, disk.WriteJSON(path, take{Before: before})); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	during, err := t.advance(t.changes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the job has ended meanwhile
	}
	return errors.Join(err, disk.WriteJSON(path, take{before, slices.Concat(during.Unsaved, during.Removed), during.Executables}))
}
