package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

const (
	// storePrefix starts the name of a store in the work root.
	storePrefix = ".sources-"
	// holdFile, among a job's own files, has the path of the store that the job needs. Cleanup removes it.
	holdFile = "sources"
	// holdsDir, in a store, has a link to each holdFile. One that dangles no longer counts.
	holdsDir = "holds"
)

// store has the folders that one command has made. It is locked while that runs, and safe for concurrent use.
type store struct {
	root func() (string, error)

	mu sync.Mutex
	// dir is "" until the first source is opened.
	dir     string
	lock    *flock.Flock
	fetches map[string]func() (Source, error)
	opened  []Source
}

type contextKey struct{}

// Scope returns a context in which sources can be opened, below the directory that root returns. Call end when done
// with them. Inside another scope, it changes nothing.
func Scope(ctx context.Context, root func() (string, error)) (scoped context.Context, end func()) {
	if ctx.Value(contextKey{}) != nil {
		return ctx, func() {}
	}
	s := &store{root: root, fetches: map[string]func() (Source, error){}}
	return context.WithValue(ctx, contextKey{}, s), s.close
}

func storeIn(ctx context.Context) *store {
	if s, ok := ctx.Value(contextKey{}).(*store); ok {
		return s
	}
	return &store{root: func() (string, error) { return "", errors.New("this command takes only folders") }}
}

// get returns the source with its Top. The first time, fill is given an empty folder, and says where it left that.
func (s *store) get(source Source, folder string, fill func(dir string) (top string, err error)) (Source, error) {
	s.mu.Lock()
	if err := s.create(); err != nil {
		s.mu.Unlock()
		return source, contract.Errorf(contract.CodeIsolate, "cannot make a folder for %s: %w; "+
			"choose a writable place with free space through --work-root", source.name, err)
	}
	if !filepath.IsLocal(folder) || folder == "." || generated.IsTooling(folder) {
		folder = "skill"
	}
	dir := filepath.Join(s.dir, strconv.Itoa(len(s.fetches)), folder)
	if s.fetches[source.name] == nil {
		s.fetches[source.name] = sync.OnceValues(func() (_ Source, err error) {
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return source, err
			}
			if source.Top, err = fill(dir); err != nil {
				return source, err
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.opened = append(s.opened, source)
			return source, nil
		})
	}
	fetch := s.fetches[source.name]
	s.mu.Unlock()
	return fetch()
}

func (s *store) create() error {
	if s.dir != "" {
		return nil
	}
	root, err := s.root()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	if root, err = disk.Real(root); err != nil {
		return err
	}
	Sweep(root)
	dir, err := os.MkdirTemp(root, storePrefix)
	if err != nil {
		return err
	}
	lock := disk.DirLock(dir)
	if err := lock.Lock(); err != nil {
		return err
	}
	s.dir = dir
	s.lock = lock
	// The work root may be in a repository, which must have no say in what these skills publish.
	return generated.MakeDir(dir)
}

func (s *store) close() {
	if s.dir != "" {
		_ = s.lock.Close()
		discard(s.dir)
	}
}

// Named returns text with the name of each source in place of its folder.
func Named(ctx context.Context, text string) string {
	s := storeIn(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.opened {
		text = strings.ReplaceAll(text, source.Top+"/", source.name+source.separator)
		text = strings.ReplaceAll(text, source.Top, source.name)
	}
	return text
}

// NamedError is Named for the message of an error.
func NamedError(ctx context.Context, err error) error {
	if err == nil || Named(ctx, err.Error()) == err.Error() {
		return err
	}
	known := contract.AsError(err)
	named := contract.Errorf(known.Code, "%s", Named(ctx, known.Message))
	named.Retryable = known.Retryable
	return named
}

// Hold keeps the sources that have been opened for as long as a job keeps its own files, which are in private.
// They replace any that the job had.
func Hold(ctx context.Context, private string) error {
	s := storeIn(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	file := filepath.Join(private, holdFile)
	if s.dir == "" || holds(file, s.dir) {
		return nil
	}
	release := HeldBy(private)
	defer release()
	links := filepath.Join(s.dir, holdsDir)
	if err := os.MkdirAll(links, 0o700); err != nil {
		return err
	}
	if err := os.Symlink(file, filepath.Join(links, filepath.Base(filepath.Dir(private)))); err != nil {
		return err
	}
	return disk.WriteFile(file, []byte(s.dir), 0o600)
}

func holds(file, store string) bool {
	held, _ := os.ReadFile(file)
	return string(held) == store
}

// LetGo ends a job's hold. Cleanup does so too, but not for a job that is kept.
func LetGo(private string) { _ = os.Remove(filepath.Join(private, holdFile)) }

// HeldBy returns a function to call after a job has run. It removes the job's sources if nothing needs them any more.
func HeldBy(private string) (release func()) {
	dir, _ := os.ReadFile(filepath.Join(private, holdFile)) // most jobs have none
	return func() {
		if strings.HasPrefix(filepath.Base(string(dir)), storePrefix) {
			discard(string(dir))
		}
	}
}

// Sweep removes the stores in root that killed commands and removed jobs have left.
func Sweep(root string) {
	root = disk.Resolved([]string{root})[0] // as a hold spells it
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), storePrefix) {
			continue
		}
		dir := filepath.Join(root, entry.Name())
		content, _ := os.ReadDir(dir)
		// An empty one may be an instant from being locked.
		if info, err := entry.Info(); len(content) > 0 || err == nil && time.Since(info.ModTime()) > time.Minute {
			discard(dir)
		}
	}
}

// discard removes a store, unless a command or a job still uses it.
func discard(dir string) {
	lock := disk.DirLock(dir)
	defer lock.Close()
	if free, _ := lock.TryLock(); !free {
		return
	}
	links, _ := os.ReadDir(filepath.Join(dir, holdsDir))
	for _, link := range links {
		if holds(filepath.Join(dir, holdsDir, link.Name()), dir) {
			return
		}
	}
	_ = disk.RemoveAll(dir) // the next sweep tries again
}

// IsStore reports whether dir is a folder into which sources were fetched.
func IsStore(dir string) bool {
	return strings.HasPrefix(filepath.Base(dir), storePrefix) && generated.ByUs(dir, fs.ModeDir)
}
