package agentconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/secret"
)

// maxDiff is how many characters of one file's diff are shown.
const maxDiff = 20_000

// Set is a project's configuration.
type Set struct {
	// Files are as an agent finds them, with links followed.
	Files map[string]File `json:"files"`
	// Stored are the files and links behind those, as a repository holds them.
	Stored map[string]File `json:"stored"`
	// Faults are those that were met in finding the files.
	Faults []contract.Finding `json:"faults,omitempty"`
}

// File is one of a Set.
type File struct {
	Data   []byte      `json:"data"`
	Mode   fs.FileMode `json:"mode"`
	Kind   string      `json:"kind,omitempty"`
	Agents []string    `json:"agents,omitempty"`
}

// Imported reports whether a file is in the set only because another names it.
func (f File) Imported() bool { return f.Kind == kindImport }

// Same reports whether two files have the same content and mode.
func (f File) Same(other File) bool { return f.Mode == other.Mode && bytes.Equal(f.Data, other.Data) }

// Names returns the paths of the files, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.Files)) }

// List describes the files.
func (s *Set) List() (files []contract.ConfigFile) {
	for _, name := range s.Names() {
		files = append(files, contract.ConfigFile{Path: name, Kind: s.Files[name].Kind, Agents: s.Files[name].Agents})
	}
	return files
}

// Write puts the files in dir, in place of whatever is at their paths. But an
// imported file is the project's as much as the agent's, so one that is there already stays.
func (s *Set) Write(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, file := range s.Files {
		if _, err := root.Lstat(name); err == nil && file.Imported() {
			continue
		}
		if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, file.Data, file.Mode)); err != nil {
			return err
		}
	}
	return nil
}

// inEither returns the paths of both, sorted and without repeats.
func inEither(a, b map[string]File) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// Changed returns the paths, as a repository has them, in which a candidate differs from s.
func (s *Set) Changed(candidate *Set) []string {
	return slices.DeleteFunc(inEither(s.Stored, candidate.Stored), func(name string) bool { return s.Stored[name].Same(candidate.Stored[name]) })
}

// Diff lists what a candidate changes of s.
func (s *Set) Diff(candidate *Set) (changes []contract.FileChange) {
	for _, name := range inEither(s.Files, candidate.Files) {
		before, had := s.Files[name]
		after, has := candidate.Files[name]
		change := contract.FileChange{Path: name, Status: "modified"}
		switch {
		case !had:
			change.Status = "added"
		case !has:
			change.Status = "removed"
		case before.Same(after):
			continue
		case before.Mode != after.Mode:
			change.Diff = fmt.Sprintf("mode %o, then %o\n", before.Mode, after.Mode)
		}
		old, errOld := contract.DecodeText(before.Data)
		now, errNow := contract.DecodeText(after.Data)
		if errOld == nil && errNow == nil {
			change.Diff += excerpt.Clip(secret.EnvRedactor().Replace(excerpt.Diff(old, now)), maxDiff)
		}
		changes = append(changes, change)
	}
	return changes
}
