package disk

import (
	"encoding/json"
	"errors"
	"os"

	"skill-publish-verify/contract"
)

// ErrNewer is in the chain of the error for a file from a later release.
var ErrNewer = errors.New("upgrade " + contract.Tool)

// Header starts each file that users keep from one release to the next.
type Header struct {
	Format int `json:"format_version"`
}

// ReadVersioned decodes the JSON file at path, whose format may be at most version.
// Its errors are contract.CodeInput.
func ReadVersioned(path string, version int, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return contract.Errorf(contract.CodeInput, "%w", err)
	}
	// A newer format may not fit v, so its version is looked at first.
	var header Header
	err = json.Unmarshal(data, &header)
	switch {
	case header.Format > version:
		return contract.Errorf(contract.CodeInput, "%s has format %d, and this release reads up to %d; %w",
			path, header.Format, version, ErrNewer)
	case err == nil && header.Format < 1:
		err = errors.New("it has no format_version")
	case err == nil:
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return contract.Errorf(contract.CodeInput, "%s is damaged (%w)", path, err)
	}
	return nil
}
