package agentconfig

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
)

// Load finds the configuration of each side. A side is a directory, or git:REF for dir as of that revision.
func Load(ctx context.Context, dir string, sides ...string) ([]*Set, error) {
	return LoadFor(ctx, "", dir, sides...)
}

// LoadFor is Load for the files that one CLI reads, with those that they import or run. With "" it is Load.
func LoadFor(ctx context.Context, cli, dir string, sides ...string) ([]*Set, error) {
	usual := placesFor(cli)
	var finders []*finder
	var imports []place
	for _, side := range sides {
		src, err := openSource(ctx, dir, side)
		if err != nil {
			return nil, err
		}
		f := newFinder(side, src, usual)
		if err := f.addPlaces(ctx, usual); err != nil {
			return nil, err
		}
		finders = append(finders, f)
		imports = append(imports, f.set.imports()...)
	}
	// A file that one side imports is read from every side that has it.
	// Otherwise a new import of an old file would look like a new file.
	var sets []*Set
	for _, f := range finders {
		if err := f.addPlaces(ctx, imports); err != nil {
			return nil, err
		}
		sets = append(sets, f.set)
	}
	if len(sides) == 2 {
		switch {
		case IsRevision(sides[0]) && !IsRevision(sides[1]):
			sets[0].adoptLineEnds(sets[1])
		case IsRevision(sides[1]) && !IsRevision(sides[0]):
			sets[1].adoptLineEnds(sets[0])
		}
	}
	return sets, nil
}

// imports returns a place for each file that lies outside the usual ones.
func (s *Set) imports() []place {
	var imports []place
	for _, name := range s.Names() {
		if s.Files[name].Imported() {
			imports = append(imports, place{name, kindImport, strings.Join(s.Files[name].Agents, " ")})
		}
	}
	return imports
}

// documentExts are those of the files whose line ends do not matter. In a script they do.
var documentExts = []string{".md", ".mdc", ".txt", ".cursorrules", ".json", ".toml"}

// adoptLineEnds gives the documents of a revision the line ends that they have in a checkout.
// Git may write CRLF when it checks a file out, and that is not a change.
func (s *Set) adoptLineEnds(checkout *Set) {
	copyLineEnds(s.Files, checkout.Files)
	copyLineEnds(s.Stored, checkout.Stored)
}

func copyLineEnds(revision, checkout map[string]File) {
	for name, file := range revision {
		if !slices.Contains(documentExts, path.Ext(name)) {
			continue
		}
		checkedOut := checkout[name].Data
		if bytes.Equal(file.Data, bytes.ReplaceAll(checkedOut, []byte("\r\n"), []byte("\n"))) {
			file.Data = checkedOut
			revision[name] = file
		}
	}
}
