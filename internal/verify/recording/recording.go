// Package recording saves what an agent did with a skill, and does it again with no model.
package recording

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
)

const formatVersion = 1

// Recording is the file that --record writes. Its paths are relative to the
// job, and its text has markers in place of this machine's paths and secrets.
type Recording struct {
	FormatVersion int `json:"format_version"`
	// Origin says that no person wrote this, for whoever opens the file.
	Origin  string `json:"origin,omitempty"`
	Demand  string `json:"demand"`
	SkillMD string `json:"skill_md_sha256"`
	// Skill is a digest of all its published files.
	Skill string `json:"skill_digest,omitempty"`
	// Env names the case's variables that were set.
	Env   []string            `json:"env,omitempty"`
	Steps contract.List[Step] `json:"steps"`
	// After is what the agent wrote after its last step.
	After     Changes                 `json:"after,omitzero"`
	Artifacts contract.List[Artifact] `json:"artifacts"`
	Outcome   contract.Outcome        `json:"outcome"`
	Problem   string                  `json:"problem,omitempty"`
	Answer    string                  `json:"answer,omitempty"`
}

// Step is a recorded command.
type Step struct {
	// Before is what the agent wrote since the step before.
	Before   Changes  `json:"before,omitzero"`
	Argv     []string `json:"argv"`
	ExitCode int      `json:"exit_code"`
	// Skill is set if it ran the skill's code, and Crashed if that code died, whatever the exit code.
	Skill   bool `json:"skill,omitempty"`
	Crashed bool `json:"crashed,omitempty"`
	// ShowsFailure says, for a step of the skill, whether it showed a failure that its exit code did not. If absent, that is not known.
	ShowsFailure *bool `json:"faltered,omitempty"`
	// HandOff is set if that exit code was the skill stopping for its agent.
	HandOff   bool  `json:"hand_off,omitempty"`
	TimeoutMS int64 `json:"timeout_ms,omitempty"`
	// Overlaps is how many of the next steps began while this one ran.
	Overlaps int `json:"overlaps,omitempty"`
	// PauseMS gives a server that the step started time to come up.
	PauseMS int64 `json:"pause_ms,omitempty"`
	// Repairs are the files of the skill that the step changed unasked.
	Repairs []string `json:"repairs,omitempty"`
	// Names are made up by the step and used by later ones, as a job's ID is.
	Names []Name `json:"names,omitempty"`
}

// Changes is what an agent did to the job without running a command through exec.
type Changes struct {
	Removed     []string `json:"removed,omitempty"`
	Directories []string `json:"directories,omitempty"`
	Files       []File   `json:"files,omitempty"`
	Executables []string `json:"executables,omitempty"`
	// Repairs are the files of the skill that it changed unasked. They are named, not saved.
	Repairs []string `json:"repairs,omitempty"`
	// Reworked are the files that the skill made and that the agent then edited or moved.
	Reworked []string `json:"reworked,omitempty"`
	// Unsaved are the files that are too large or not text.
	Unsaved []string `json:"unsaved,omitempty"`
}

// File is a text file that an agent wrote.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Artifact is what a replay has to produce again.
type Artifact struct {
	Path  string `json:"path"`
	Type  string `json:"type"`
	Empty bool   `json:"empty,omitempty"`
	// Files counts what a directory holds, by extension.
	Files map[string]int `json:"files,omitempty"`
}

// PathFor returns where the recording of a case file is kept.
func PathFor(casePath string) string {
	file, id := casefile.SplitID(casePath)
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if id != "" {
		name += "-" + url.PathEscape(id)
	}
	return filepath.Join(filepath.Dir(file), "recordings", name+".json")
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
		return nil, contract.Errorf(contract.CodeInput, "%s has recording format %d, and this release reads up to %d; upgrade %s", path, r.FormatVersion, formatVersion, contract.Tool)
	}
	if problems = append(problems, r.check()...); len(problems) > 0 {
		return nil, contract.Errorf(contract.CodeInput, "%s is damaged (%s); restore it, or %s", path, strings.Join(problems[:min(len(problems), 5)], "; "), remedy)
	}
	return &r, nil
}

func (r *Recording) check() (problems []string) {
	paths := r.After.paths()
	for i, step := range r.Steps {
		if paths = append(paths, step.Before.paths()...); len(step.Argv) == 0 {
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

// paths returns all that applying c touches.
func (c Changes) paths() []string {
	paths := slices.Concat(c.Removed, c.Directories, c.Executables)
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// ErrTooLarge means that a recording could not be loaded again.
var ErrTooLarge = errors.New("the files that the agent wrote come to more than 32 MiB")

// Save writes the recording beside a case file.
func (r *Recording) Save(casePath string) error {
	path := PathFor(casePath)
	if data, err := json.MarshalIndent(r, "", "  "); err != nil || len(data) > contract.MaxDeliveryBytes {
		return cmp.Or(err, ErrTooLarge)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return disk.WriteJSON(path, r)
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
