package jobenv

import (
	"encoding/json"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
)

// Installation is a lang.Installation as jobs store it.
type Installation struct{ lang.Installation }

// UnmarshalJSON also reads the failures of the first release, which have a flag for Node in place of a language.
func (in *Installation) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &in.Installation); err != nil {
		return err
	}
	var flagged struct{ Failures []struct{ Node bool } }
	if err := json.Unmarshal(data, &flagged); err != nil {
		return err
	}
	for i, failure := range flagged.Failures {
		if failure.Node {
			in.Failures[i].Language = node.Language.Name
		} else if in.Failures[i].Language == "" {
			in.Failures[i].Language = python.Language.Name
		}
	}
	return nil
}
