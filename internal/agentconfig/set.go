package agentconfig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/excerpt"
	"skill-publish-verify/internal/lazy"
	"skill-publish-verify/internal/secret"
)

const (
	maxBytes = 128 << 20
	maxLinks = 40
	maxDiff  = 20_000
)

var errTooLarge = errors.New("too large")

// unpublished are local to one machine. Like a skill's tests, which hold their answers, they are left out.
var unpublished = strings.Fields(".git __pycache__ node_modules .venv .DS_Store")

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

// Same reports whether two files have the same content and mode.
func (f File) Same(other File) bool { return f.Mode == other.Mode && bytes.Equal(f.Data, other.Data) }

// Load finds the configuration of a side: a directory, or git:REF, which is dir as of that revision.
func Load(ctx context.Context, dir, side string) (*Set, error) {
	src, err := open(ctx, dir, side)
	if err != nil {
		return nil, err
	}
	f := finder{src: src, Set: &Set{Files: map[string]File{}, Stored: map[string]File{}}}
	for _, p := range places {
		if err = f.add(p.path, p, nil); err != nil {
			break
		}
	}
	switch {
	case errors.Is(err, errTooLarge):
		return nil, contract.Errorf(contract.CodeLimit, "the configuration in %s has more than %d files or %d MiB; move large data out of it", side, contract.MaxSkillFiles, maxBytes>>20)
	case err != nil:
		return nil, errors.Join(ctx.Err(), contract.Errorf(contract.CodeInput, "cannot read the configuration in %s: %w; check its permissions", side, err))
	}
	return f.Set, nil
}

type finder struct {
	*Set
	src   source
	bytes int
}

// add takes in a file, or a directory with all below it. inside are the directories around it, which a link must not lead back to.
func (f *finder) add(name string, p place, inside []string) error {
	if _, known := f.Files[name]; known {
		return nil
	}
	stored, mode, links, err := f.resolve(name)
	switch {
	case err != nil:
		return err
	case stored == "" && len(links) > 0 && links[name].Mode != 0, slices.Contains(inside, stored):
		f.fault(name, "is a link that leads nowhere or out of the project, so it is left out", "Put the file itself in the project.")
		return nil
	case stored == "":
		return nil
	case mode&fs.ModeIrregular != 0:
		f.fault(name, "is a submodule, whose files are left out", "Check the revision out with its submodules, and name that directory.")
		return nil
	}
	maps.Copy(f.Stored, links)
	if mode.IsDir() {
		_, isSkill := f.src.mode(path.Join(stored, "SKILL.md"))
		for _, child := range f.src.list(stored) {
			if slices.Contains(unpublished, child) || isSkill && (child == "evals" || child == "verify.cases") {
				continue
			}
			if err := f.add(path.Join(name, child), p, append(slices.Clip(inside), stored)); err != nil {
				return err
			}
		}
	}
	if !mode.IsRegular() {
		return nil
	}
	return f.addFile(name, stored, mode, p)
}

var importLine = lazy.Regexp(`(?:^|\s)@([\w.][^\s` + "`" + `]*[\w])`)

func (f *finder) addFile(name, stored string, mode fs.FileMode, p place) error {
	data, err := f.src.read(stored)
	if f.bytes += len(data); f.bytes > maxBytes || len(f.Files) >= contract.MaxSkillFiles {
		err = errTooLarge
	}
	if err != nil {
		return err
	}
	file := File{Data: data, Mode: 0o644, Kind: p.kind, Agents: strings.Fields(p.agents)}
	if mode&0o100 != 0 {
		file.Mode = 0o755
	}
	f.Files[name], f.Stored[stored] = file, file
	if p.kind != kindInstructions && p.kind != kindImport {
		return nil
	}
	for _, m := range importLine().FindAllSubmatch(data, -1) {
		imported := path.Join(path.Dir(name), string(m[1]))
		if _, mode, _, _ := f.resolve(imported); !filepath.IsLocal(imported) || !mode.IsRegular() || Covers(imported) {
			continue
		}
		if err := f.add(imported, place{kind: kindImport, agents: p.agents}, nil); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows the links in a path. It returns "" if that leads nowhere or out of the source.
func (f *finder) resolve(name string) (stored string, mode fs.FileMode, links map[string]File, err error) {
	stored, mode, links = ".", fs.ModeDir, map[string]File{}
	for rest, followed := strings.Split(name, "/"), 0; len(rest) > 0; {
		next := path.Join(stored, rest[0])
		var exists bool
		if rest = rest[1:]; filepath.IsLocal(next) {
			mode, exists = f.src.mode(next)
		}
		if !exists || followed > maxLinks {
			return "", fs.ModeIrregular, links, nil
		}
		if mode&fs.ModeSymlink == 0 {
			stored = next
			continue
		}
		target, err := f.src.read(next)
		if links[next] = (File{Data: target, Mode: fs.ModeSymlink}); err != nil || path.IsAbs(string(target)) {
			return "", fs.ModeIrregular, links, err
		}
		rest, followed = append(strings.Split(string(target), "/"), rest...), followed+1
	}
	return stored, mode, links, nil
}

func (f *finder) fault(name, message, fix string) {
	f.Faults = append(f.Faults, finding(contract.SeverityWarning, name, name+" "+message, fix))
}

// Names returns the paths of the files, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.Files)) }

// List describes the files.
func (s *Set) List() (files []contract.ConfigFile) {
	for _, name := range s.Names() {
		files = append(files, contract.ConfigFile{Path: name, Kind: s.Files[name].Kind, Agents: s.Files[name].Agents})
	}
	return files
}

// Write puts the files in dir, in place of whatever is at their paths.
func (s *Set) Write(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, file := range s.Files {
		if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, file.Data, file.Mode)); err != nil {
			return err
		}
	}
	return nil
}

// Diff lists what a candidate changes of s.
func (s *Set) Diff(candidate *Set) (changes []contract.FileChange) {
	names := slices.Concat(s.Names(), candidate.Names())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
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
			change.Diff += excerpt.Clip(secret.NewRedactor().Replace(excerpt.Diff(old, now)), maxDiff)
		}
		changes = append(changes, change)
	}
	return changes
}
