package agentconfig

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	maxBytes = 128 << 20
	maxLinks = 40
)

var errTooLarge = errors.New("too large")

// Load finds the configuration of each side: a directory, or git:REF, which is dir as of that
// revision. A file that one side imports is taken from all that have it, since it is no change that a side has it.
func Load(ctx context.Context, dir string, sides ...string) (sets []*Set, err error) {
	var finders []*finder
	var imported []place
	for _, side := range sides {
		src, err := open(ctx, dir, side)
		if err != nil {
			return nil, err
		}
		f := &finder{src: src, Set: &Set{Files: map[string]File{}, Stored: map[string]File{}}}
		if err := f.addAll(ctx, side, places[:]); err != nil {
			return nil, err
		}
		for _, name := range f.Names() {
			if !Covers(name) {
				imported = append(imported, place{name, kindImport, strings.Join(f.Files[name].Agents, " ")})
			}
		}
		finders, sets = append(finders, f), append(sets, f.Set)
	}
	for i, f := range finders {
		if err := f.addAll(ctx, sides[i], imported); err != nil {
			return nil, err
		}
	}
	if len(sides) == 2 && strings.HasPrefix(sides[0], GitPrefix) != strings.HasPrefix(sides[1], GitPrefix) {
		stored, checkedOut := sets[0], sets[1]
		if strings.HasPrefix(sides[1], GitPrefix) {
			stored, checkedOut = checkedOut, stored
		}
		alignLineEnds(stored.Files, checkedOut.Files)
		alignLineEnds(stored.Stored, checkedOut.Stored)
	}
	return sets, nil
}

// alignLineEnds gives a revision's documents the CRLF that git may give them in a checkout, so that this is no change.
func alignLineEnds(stored, checkedOut map[string]File) {
	for name, file := range stored {
		isText := slices.Contains([]string{".md", ".mdc", ".txt", ".cursorrules", ".json", ".toml"}, path.Ext(name)) // in a script, CRLF can matter
		if now := checkedOut[name].Data; isText && bytes.Equal(file.Data, bytes.ReplaceAll(now, []byte("\r\n"), []byte("\n"))) {
			file.Data = now
			stored[name] = file
		}
	}
}

func (f *finder) addAll(ctx context.Context, side string, wanted []place) error {
	for _, p := range wanted {
		switch err := f.add(p.path, p, nil); {
		case errors.Is(err, errTooLarge):
			return contract.Errorf(contract.CodeLimit, "the configuration in %s has more than %d files or %d MiB; move large data out of it", side, contract.MaxSkillFiles, maxBytes>>20)
		case err != nil:
			return errors.Join(ctx.Err(), contract.Errorf(contract.CodeInput, "cannot read the configuration in %s: %w; check its permissions", side, err))
		}
	}
	return nil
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
			// A skill's tests are left out because they hold their answers.
			if generated.IsLocal(child) || isSkill && (child == "evals" || child == "verify.cases") {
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
	var needed []string
	switch p.kind {
	case kindInstructions, kindImport:
		for _, m := range importLine().FindAllSubmatch(data, -1) {
			needed = append(needed, path.Join(path.Dir(name), string(m[1])))
		}
	case kindSettings:
		text, _ := contract.DecodeText(data)
		scripts, _ := hookScripts(text)
		for _, script := range scripts {
			needed = append(needed, script.paths...)
		}
	}
	for _, imported := range needed {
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
