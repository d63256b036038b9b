package recording

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/rules"
)

const (
	// resultsRoom is how many bytes of lines and thumbnails a recording has. After that it has only digests.
	resultsRoom = 192 << 10
	// maxDescribed bounds the files of a run that are described.
	maxDescribed = 100
)

// Printed is what a step printed.
type Printed struct {
	Stdout output.Content `json:"stdout,omitzero"`
	Stderr output.Content `json:"stderr,omitzero"`
}

// Written describes a file that the skill wrote.
type Written struct {
	// Name is its path within an artifact that is a directory, or "" for the artifact itself.
	Name string `json:"name,omitempty"`
	output.Content
}

// Results are what the skill produced in one run of a recording's steps.
type Results struct {
	// Steps and Artifacts are in the order of the recording's.
	Steps     []StepResult
	Artifacts []Artifact
	// Machine has the words in which another machine would differ, such as its name.
	Machine []string
}

func machineWords(env *jobenv.Env) []string {
	host, _ := os.Hostname()
	words := []string{host, env.Python.Version}
	if account, err := user.Current(); err == nil {
		words = append(words, account.Username)
	}
	return words
}

// StepResult is how a step went. It is zero for one that was left out.
type StepResult struct {
	// Skill is set if it ran the skill's code, and came to its own end.
	Skill    bool
	Crashed  bool
	ExitCode int
	// Statuses are those of the skill's scripts, or nil if they were not all seen.
	Statuses []int
	// Printed is nil if that is no result of the skill's.
	Printed *Printed
}

func resultOf(observed observe.Step, summary rules.Summary, clean output.Clean) StepResult {
	result := StepResult{
		Skill:    summary.RanSkill && !observed.Stopped(),
		Crashed:  summary.Crashed,
		ExitCode: observed.ExitCode,
		Statuses: summary.Statuses,
	}
	if result.Skill {
		result.Printed = &Printed{
			Stdout: output.OfStdout(clean(observed.Stdout)),
			Stderr: output.OfStderr(clean(observed.Stderr)),
		}
	}
	return result
}

// results returns those that the recording has.
func (r *Recording) results() Results {
	results := Results{Artifacts: r.Artifacts}
	for _, step := range r.Steps {
		results.Steps = append(results.Steps, StepResult{
			Skill:    step.Skill && !observe.Ended(step.ExitCode) && step.ExitCode != observe.ExitBrokenPipe,
			Crashed:  step.Crashed,
			ExitCode: step.ExitCode,
			Statuses: step.Statuses,
			Printed:  step.Printed,
		})
	}
	return results
}

// fitResults shortens the descriptions, so that a recording stays small enough to review.
func (r *Recording) fitResults() {
	room := resultsRoom
	for _, a := range r.Artifacts {
		for i, file := range a.Contents {
			a.Contents[i].Content = file.Stored(&room)
		}
	}
	for _, step := range r.Steps {
		if p := step.Printed; p != nil {
			p.Stdout = p.Stdout.Stored(&room)
			p.Stderr = p.Stderr.Stored(&room)
		}
	}
}

// authorship has the paths that the skill was the last to write.
type authorship map[string]bool

// noteStep takes in the paths that changed during a step. What the agent only moves or copies stays the skill's work.
func (a authorship) noteStep(summary rules.Summary, paths []string) {
	isSkills := summary.RanSkill && !summary.Crashed || summary.OnlyMoves && len(a) > 0
	for _, name := range paths {
		if isSkills {
			a[name] = true
		} else {
			delete(a, name)
		}
	}
}

// noteAgent takes in what the agent wrote between steps.
func (a authorship) noteAgent(c Changes) {
	for _, name := range slices.Concat(c.paths(), c.Unsaved) {
		if !slices.Contains(c.Executables, name) {
			delete(a, name)
		}
	}
}

// describer describes the files of artifacts.
type describer struct {
	job   string
	now   observe.Snapshot
	names []string
	clean output.Clean
	count int
}

func newDescriber(job string, now observe.Snapshot, clean output.Clean) *describer {
	return &describer{job: job, now: now, names: now.Names(), clean: clean}
}

// describe returns the regular files at or below a path for which wanted holds.
func (d *describer) describe(artifact string, wanted func(name string) bool) (all []Written) {
	names := []string{artifact}
	first, _ := slices.BinarySearch(d.names, artifact+"/")
	for _, name := range d.names[first:] {
		if !strings.HasPrefix(name, artifact+"/") {
			break
		}
		names = append(names, name)
	}
	for _, name := range names {
		file, exists := d.now[name]
		if !exists || !file.Mode.IsRegular() || d.count == maxDescribed || !wanted(name) {
			continue
		}
		d.count++
		all = append(all, Written{
			Name:    d.clean(strings.TrimPrefix(name[len(artifact):], "/")),
			Content: output.OfFile(filepath.Join(d.job, name), d.clean),
		})
	}
	return all
}
