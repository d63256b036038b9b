package store

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/skillfid"
)

// checkOurs refuses a directory whose manifest another tool wrote, without calling it altered.
func checkOurs(dir string, kind Kind, manifest []byte) error {
	var fields struct {
		Format json.RawMessage `json:"format_version"`
		Kind   json.RawMessage `json:"kind"`
		Origin json.RawMessage `json:"origin"`
		Files  json.RawMessage `json:"files"`
	}
	if !json.Valid(manifest) {
		return AlteredError(filepath.Join(dir, manifestFile), "it is not JSON")
	}
	_ = json.Unmarshal(manifest, &fields) // what is no object has none of them
	// One of ours is still known after a byte of it has changed, and so is one of a later format.
	if fields.Format != nil && fields.Kind != nil || fields.Origin != nil && fields.Files != nil {
		return nil
	}
	if theirs, ok := skillfid.Identify(dir); ok {
		return skillfidError(theirs, kind)
	}
	return contract.Errorf(contract.CodeInput,
		"%s is not a %s: its %s is another tool's; name the directory that was printed when the %[2]s was made",
		dir, kind, manifestFile)
}

func skillfidError(theirs skillfid.Directory, wanted Kind) error {
	var prefix string
	if string(theirs.Kind) != string(wanted) {
		prefix = fmt.Sprintf("a %s is needed, but ", wanted)
	}
	return contract.Errorf(contract.CodeInput, "%s%s", prefix, theirs.Explain())
}
