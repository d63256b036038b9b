package agentconfig

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"skill-publish-verify/contract"
)

// Set is a project's configuration. Its paths are relative to the project's top.
type Set struct {
	// Files are as an agent finds them, with links followed.
	Files map[string]File `json:"files"`
	// Stored are the files and links behind those, as a repository holds them.
	Stored map[string]File `json:"stored"`
	// Faults say what had to be left out, such as a broken link.
	Faults []contract.Finding `json:"faults,omitempty"`
}

// File is a file of a Set. In Set.Stored it can be a link, whose Data is its target.
type File struct {
	Data []byte      `json:"data"`
	Mode fs.FileMode `json:"mode"`
	Kind string      `json:"kind,omitempty"`
	// Agents are the CLIs that read the file.
	Agents []string `json:"agents,omitempty"`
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

// Write puts the files in dir, in place of whatever is at their paths.
// An imported file that is there already stays, since it belongs to the project as much as to the configuration.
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
		if err := replaceFile(root, name, file); err != nil {
			return err
		}
	}
	return nil
}

func replaceFile(root *os.Root, name string, file File) error {
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return root.WriteFile(name, file.Data, file.Mode)
}
