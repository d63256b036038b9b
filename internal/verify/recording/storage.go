package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
)

// maxProblemsShown keeps the message about a damaged recording short.
const maxProblemsShown = 5

// ErrTooLarge means that a recording was not saved, because Load would refuse a file of its size.
var ErrTooLarge = errors.New("the files that the agent wrote come to more than 32 MiB")

// PathFor returns where the recording of a case file is kept.
func PathFor(casePath string) string {
	file, id := casefile.SplitID(casePath)
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if id != "" {
		name += "-" + url.PathEscape(id)
	}
	return filepath.Join(filepath.Dir(file), "recordings", name+".json")
}

// Save writes the recording beside a case file.
func (r *Recording) Save(casePath string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if len(data) > contract.MaxDeliveryBytes {
		return ErrTooLarge
	}
	path := PathFor(casePath)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return disk.WriteJSON(path, r)
}

// Load reads the recording of a case file.
func Load(casePath string) (*Recording, error) {
	path := PathFor(casePath)
	remedy := fmt.Sprintf("make one with: %s %s --record", contract.Tool, shell.Quote(casePath))
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, contract.Errorf(contract.CodeInput, "the case has no recording (%s); %s", path, remedy)
	}
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "%w; or %s", err, remedy)
	}
	var r Recording
	problems, _ := contract.Decode(text, &r)
	if r.FormatVersion > formatVersion {
		return nil, contract.Errorf(contract.CodeInput,
			"%s has recording format %d, and this release reads up to %d; upgrade %s",
			path, r.FormatVersion, formatVersion, contract.Tool)
	}
	problems = append(problems, r.validate()...)
	if len(problems) > 0 {
		shown := strings.Join(problems[:min(len(problems), maxProblemsShown)], "; ")
		return nil, contract.Errorf(contract.CodeInput, "%s is damaged (%s); restore it, or %s", path, shown, remedy)
	}
	return &r, nil
}

// validate returns the reasons why a recording cannot be replayed safely.
func (r *Recording) validate() (problems []string) {
	paths := r.After.paths()
	for i, step := range r.Steps {
		paths = append(paths, step.Before.paths()...)
		if len(step.Argv) == 0 {
			problems = append(problems, fmt.Sprintf("steps[%d].argv is empty", i))
		}
	}
	for _, a := range r.Artifacts {
		paths = append(paths, a.Path)
	}
	for _, path := range paths {
		if !filepath.IsLocal(path) || filepath.Clean(path) == "." {
			problems = append(problems, fmt.Sprintf("the path %q is not inside the job", path))
		}
	}
	return problems
}
