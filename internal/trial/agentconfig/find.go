package agentconfig

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
)

// maxBytes limits the size of one side's files together.
const maxBytes = 128 << 20

var errTooLarge = errors.New("too large")

// importLine matches an @path in an agent's instructions.
var importLine = lazy.Regexp(`(?:^|\s)@([\w.][^\s` + "`" + `]*[\w])`)

// finder collects the configuration of one side.
type finder struct {
	side string
	src  source
	// usual are the places that are searched. A file elsewhere counts only if one of theirs names it.
	usual     []place
	set       *Set
	bytesRead int
}

func newFinder(side string, src source, usual []place) *finder {
	set := &Set{Files: map[string]File{}, Stored: map[string]File{}}
	return &finder{side: side, src: src, usual: usual, set: set}
}

// addPlaces adds whatever the side has in the places.
func (f *finder) addPlaces(ctx context.Context, wanted []place) error {
	for _, p := range wanted {
		err := f.add(p.path, p, nil)
		if errors.Is(err, errTooLarge) {
			return contract.Errorf(contract.CodeLimit,
				"the configuration in %s has more than %d files or %d MiB; move large data out of it",
				f.side, contract.MaxSkillFiles, maxBytes>>20)
		}
		if err != nil {
			return withCancellation(ctx, contract.Errorf(contract.CodeInput,
				"cannot read the configuration in %s: %w; check its permissions", f.side, err))
		}
	}
	return nil
}

// add adds a file, or a directory with everything below it, that belongs to a place.
// ancestors are the directories above it. A link to one of them would be a loop.
func (f *finder) add(name string, p place, ancestors []string) error {
	if _, added := f.set.Files[name]; added {
		return nil
	}
	target, err := resolve(f.src, name)
	if err != nil {
		return err
	}
	_, isLink := target.links[name]
	switch {
	case isLink && !target.exists(), slices.Contains(ancestors, target.path):
		f.warn(name, "is a link that leads nowhere or out of the project, so it is left out",
			"Put the file itself in the project.")
		return nil
	case !target.exists():
		return nil
	case target.mode&fs.ModeIrregular != 0:
		f.warn(name, "is a submodule, whose files are left out",
			"Check the revision out with its submodules, and name that directory.")
		return nil
	}
	maps.Copy(f.set.Stored, target.links)
	switch {
	case target.mode.IsDir():
		return f.addDir(name, target, p, ancestors)
	case target.mode.IsRegular():
		return f.addFile(name, target, p)
	default:
		return nil
	}
}

func (f *finder) addDir(name string, dir resolved, p place, ancestors []string) error {
	ancestors = append(slices.Clip(ancestors), dir.path)
	_, isSkill := f.src.mode(path.Join(dir.path, skill.FileName))
	for _, child := range f.src.list(dir.path) {
		// A skill's tests are left out because they hold their answers.
		if generated.IsLocal(child) || isSkill && skill.IsTests(child) {
			continue
		}
		if err := f.add(path.Join(name, child), p, ancestors); err != nil {
			return err
		}
	}
	return nil
}

// addFile adds a file, and those that it imports or runs.
func (f *finder) addFile(name string, target resolved, p place) error {
	data, err := f.src.read(target.path)
	if err != nil {
		return err
	}
	f.bytesRead += len(data)
	if f.bytesRead > maxBytes || len(f.set.Files) >= contract.MaxSkillFiles {
		return errTooLarge
	}
	file := File{Data: data, Mode: 0o644, Kind: p.kind, Agents: strings.Fields(p.agents)}
	if isExecutable(target.mode) {
		file.Mode = 0o755
	}
	f.set.Files[name] = file
	f.set.Stored[target.path] = file
	for _, reference := range references(name, file) {
		if !f.isImportable(reference) {
			continue
		}
		if err := f.add(reference, place{kind: kindImport, agents: p.agents}, nil); err != nil {
			return err
		}
	}
	return nil
}

// references returns the paths that instructions import, or that the hooks in settings run. They need not exist.
func references(name string, file File) []string {
	var paths []string
	switch file.Kind {
	case kindInstructions, kindImport:
		for _, match := range importLine().FindAllSubmatch(file.Data, -1) {
			paths = append(paths, path.Join(path.Dir(name), string(match[1])))
		}
	case kindSettings:
		text, _ := contract.DecodeText(file.Data)
		scripts, _ := hookScripts(text) // Validate reports settings that cannot be read
		for _, script := range scripts {
			paths = append(paths, script.paths...)
		}
	}
	return paths
}

// isImportable reports whether name is a regular file of the project that none of the usual places covers.
func (f *finder) isImportable(name string) bool {
	if !filepath.IsLocal(name) || inAny(f.usual, name) {
		return false
	}
	target, err := resolve(f.src, name)
	return err == nil && target.exists() && target.mode.IsRegular()
}

func (f *finder) warn(name, message, fix string) {
	f.set.Faults = append(f.set.Faults, newWarning(name, name+" "+message, fix))
}

func isExecutable(mode fs.FileMode) bool { return mode&0o100 != 0 }
