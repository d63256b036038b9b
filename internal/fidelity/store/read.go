package store

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
)

// Result is a published result whose files have been read and checked.
type Result struct {
	// Dir is absolute.
	Dir string
	// Files has the content of each file but the manifest, by name.
	Files map[string][]byte
}

// Open reads the result in dir, decodes its manifest into m, and checks every file against its digest.
// A result that is missing, altered or of another kind gives a contract.CodeInput error.
func Open(dir string, kind Kind, m Manifest) (*Result, error) {
	dir, err := filepath.Abs(disk.ExpandHome(dir))
	if err != nil {
		return nil, err
	}
	if err := ReadManifest(dir, kind, m); err != nil {
		return nil, err
	}
	result := &Result{Dir: dir, Files: map[string][]byte{}}
	checksums := m.header().Files
	for _, name := range slices.Sorted(maps.Keys(checksums)) {
		path := filepath.Join(dir, filepath.Base(name))
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, AlteredError(path, "it cannot be read")
		}
		if digest.Bytes(data) != checksums[name] {
			return nil, AlteredError(path, "it does not match its digest in the manifest")
		}
		result.Files[name] = data
	}
	return result, nil
}

// ReadManifest decodes and checks the manifest alone. Its errors are contract.CodeInput.
// After an error, m has whatever could be decoded.
func ReadManifest(dir string, kind Kind, m Manifest) error {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return noManifestError(dir, kind, err)
	}
	if err := checkOurs(dir, kind, data); err != nil {
		return err
	}
	if err := disk.ReadVersioned(path, formatVersion, m); err != nil {
		return err
	}
	h := m.header()
	if h.computeID(data) != h.ID {
		return AlteredError(path, "it does not match its id")
	}
	if h.Kind != kind {
		return contract.Errorf(contract.CodeInput, "%s is a %s, not a %s", dir, h.Kind, kind)
	}
	return nil
}

func noManifestError(dir string, kind Kind, cause error) error {
	if theirs, ok := skillfid.WorkDir(dir); ok {
		return skillfidError(theirs, kind)
	}
	if inside := List(dir); len(inside) > 0 {
		return contract.Errorf(contract.CodeInput,
			"%s is not a %s, though it holds %s; name that directory", dir, kind, inside[0])
	}
	return contract.Errorf(contract.CodeInput,
		"%s is not a %s: %w; name the directory that was printed when it was made", dir, kind, cause)
}

// AlteredError returns the error for a file or a result that is not as it was published.
func AlteredError(path, why string) error {
	return contract.Errorf(contract.CodeInput, "%s has been altered: %s. Restore it, or make it anew; "+
		"if git changes its line ends, mark it -text in .gitattributes", path, why)
}

// NeededError returns the error of a job that can no longer read the result that it began with.
// The job can be resumed once the result is back.
func NeededError(id string, cause error) error {
	return contract.Errorf(contract.CodeInput, "the job needs %s back where it was: %w", id, cause).Retry()
}
