package policy

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
)

// Flags are what the command line says. They win over the configuration.
type Flags struct {
	FailOn     string   `json:"fail_on,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
	// Command is "lint" or "smoke". Only those can tell that a known fault is mended.
	Command string `json:"command,omitempty"`
	// UpdateBaseline accepts every fault.
	UpdateBaseline bool `json:"update_baseline,omitempty"`
	// NoBaseline lets known faults count.
	NoBaseline bool `json:"no_baseline,omitempty"`
	// Root holds the paths that were given. A new baseline goes there for skills with no configuration and no repository.
	Root string `json:"root,omitempty"`
}

// Finder finds the policy of each skill, and reads each file once. It is safe for concurrent use.
type Finder struct {
	Flags
	mu sync.Mutex
	// holders has the nearest folder with a file, by that file's path in the folder where the search began.
	holders   map[string]string
	configs   map[string]*config
	baselines map[string]*baseline
}

// NewFinder returns a Finder.
func NewFinder(flags Flags) *Finder {
	return &Finder{
		Flags:     flags,
		holders:   map[string]string{},
		configs:   map[string]*config{},
		baselines: map[string]*baseline{},
	}
}

// For returns the policy of the skill in an absolute folder. Its errors are contract.CodeInput.
func (f *Finder) For(dir string) (Policy, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := Policy{FailOn: f.FailOn, Conditions: f.Conditions, Command: f.Command, AcceptAll: f.UpdateBaseline}
	if top := f.holder(dir, ConfigFile); top != "" {
		c, err := f.configIn(top)
		if err != nil {
			return p, err
		}
		p.Skill = disk.Rel(top, dir)
		p.Exclude = c.Exclude
		p.Severity = c.Severity
		p.Ignore = c.Ignore
		p.FailOn = cmp.Or(p.FailOn, c.FailOn)
		if len(p.Conditions) == 0 {
			p.Conditions = c.Conditions
		}
	}
	if f.NoBaseline {
		return p, nil
	}
	top := f.baselineDir(dir)
	b, err := f.baselineIn(top)
	if err != nil {
		return p, err
	}
	p.Known = slices.Clone(b.Skills[disk.Rel(top, dir)])
	return p, nil
}

// holder returns the nearest folder at or above dir that has a file, or "". It does not leave a fetched source.
func (f *Finder) holder(dir, file string) string {
	path := filepath.Join(dir, file)
	found, known := f.holders[path]
	if known {
		return found
	}
	if _, err := os.Lstat(path); err == nil {
		found = dir
	} else if parent := filepath.Dir(dir); parent != dir && !source.IsStore(parent) {
		found = f.holder(parent, file)
	}
	f.holders[path] = found
	return found
}

func (f *Finder) configIn(dir string) (*config, error) {
	if f.configs[dir] == nil {
		c, err := readConfig(filepath.Join(dir, ConfigFile))
		if err != nil {
			return nil, err
		}
		f.configs[dir] = c
	}
	return f.configs[dir], nil
}

// BaselinePath returns where the baseline of the skill in an absolute folder is, or would be.
func (f *Finder) BaselinePath(dir string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return filepath.Join(f.baselineDir(dir), BaselineFile)
}

// baselineDir returns the folder in which a skill's baseline is, or would be.
func (f *Finder) baselineDir(dir string) string {
	if top := cmp.Or(f.holder(dir, ConfigFile), f.holder(dir, ".git"), f.holder(dir, BaselineFile)); top != "" {
		return top
	}
	if f.Root != "" && disk.Within(f.Root, dir) {
		return f.Root
	}
	return dir
}

func (f *Finder) baselineIn(dir string) (*baseline, error) {
	if f.baselines[dir] == nil {
		b, err := readBaseline(filepath.Join(dir, BaselineFile))
		if err != nil {
			return nil, err
		}
		f.baselines[dir] = b
	}
	return f.baselines[dir], nil
}
