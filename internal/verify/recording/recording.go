// Package recording saves what an agent did with a skill, and does it again with no model.
//
// While the agent works, a Tape notes which files change between its commands. Make joins those notes and the
// observed commands into a Recording. Replay repeats the recording in a fresh job and reports what went differently.
//
// A repair is something that the agent did to get a broken skill working, such as editing a script or installing
// a package that the skill does not document. A replay leaves repairs out, so it fails until the skill is fixed.
package recording

import (
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/rules"
)

// formatVersion 2 has the skill's results and the verdict, which 1 lacks.
const formatVersion = 2

// Recording is the file that --record writes. Its paths are relative to the
// job, and its text has markers in place of this machine's paths and secrets.
type Recording struct {
	FormatVersion int `json:"format_version"`
	// Origin says that no person wrote this, for whoever opens the file.
	Origin  string `json:"origin,omitempty"`
	Demand  string `json:"demand"`
	SkillMD string `json:"skill_md_sha256"`
	// Skill is a digest of all the skill's published files.
	Skill    string  `json:"skill_digest,omitempty"`
	MadeWith Edition `json:"made_with,omitzero"`
	// Time is when its results were made.
	Time time.Time `json:"time,omitzero"`
	// Verdict is that of the recorded run, and Errors are the first of its errors.
	Verdict contract.Verdict   `json:"verdict,omitempty"`
	Errors  []contract.Finding `json:"errors,omitempty"`
	// OutDir is set if the job began with the folder out/.
	OutDir bool `json:"out_dir,omitempty"`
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
	// ShowsFailure says whether the skill's code failed, which the exit code may hide.
	// It is nil if that is not known, or if the step did not run the skill.
	ShowsFailure *bool `json:"faltered,omitempty"`
	// Seen is set if the end of that code was observed. Otherwise it may have exited with any status.
	Seen bool `json:"seen,omitempty"`
	// HandOff is set if the exit code meant that the skill was waiting for its agent, and had not failed.
	HandOff   bool  `json:"hand_off,omitempty"`
	TimeoutMS int64 `json:"timeout_ms,omitempty"`
	// Overlaps is how many of the next steps began while this one ran.
	Overlaps int `json:"overlaps,omitempty"`
	// PauseMS gives a server that the step started time to come up.
	PauseMS int64 `json:"pause_ms,omitempty"`
	// Repairs are the skill's files that the step changed, though the skill did not ask for that.
	Repairs []string `json:"repairs,omitempty"`
	// Names are generated words, such as IDs, that the step printed and later steps use.
	Names []Name `json:"names,omitempty"`
	// Made are the files and folders with generated names that the step made and later steps use.
	Made []MadePath `json:"made,omitempty"`

	// Statuses are the exit codes of the skill's scripts, which the step's own may hide.
	Statuses []int `json:"statuses,omitempty"`
	// Documented are the scripts, flags and subcommands in it that the documents named.
	Documented []string `json:"documented,omitempty"`
	// Printed is nil unless the step's output is a result of the skill's.
	Printed *Printed `json:"printed,omitempty"`
}

// keepResult sets all that says how the step went.
func (s *Step) keepResult(observed observe.Step, summary rules.Summary, skill *rules.Skill, clean output.Clean) {
	s.ExitCode = observed.ExitCode
	s.Skill = summary.RanSkill
	s.Crashed = summary.Crashed
	s.HandOff = summary.HandOff
	s.Seen = summary.Seen
	if !s.Skill {
		return
	}
	s.ShowsFailure = new(summary.Failed || summary.NotOK)
	s.Documented = documentedWords(skill, summary)
	result := resultOf(observed, summary, clean)
	s.Statuses = result.Statuses
	s.Printed = result.Printed
	if !summary.PrintsResult {
		s.Printed = nil
	}
}

// failed reports whether the step failed when it was recorded.
func (s Step) failed() bool {
	switch {
	case s.Crashed:
		return true
	case s.ExitCode == 0:
		return s.ShowsFailure != nil && *s.ShowsFailure
	}
	return !s.HandOff && !observe.Ended(s.ExitCode)
}

// Changes is what an agent did to the job without running a command through exec.
type Changes struct {
	Removed     []string `json:"removed,omitempty"`
	Directories []string `json:"directories,omitempty"`
	Files       []File   `json:"files,omitempty"`
	Executables []string `json:"executables,omitempty"`
	// Repairs are the skill's files that the agent changed, though the skill did not ask for that.
	// Their content is not saved.
	Repairs []string `json:"repairs,omitempty"`
	// Reworked are the files that the skill made and that the agent then edited or moved.
	Reworked []string `json:"reworked,omitempty"`
	// Unsaved are the files that are too large or not text.
	Unsaved []string `json:"unsaved,omitempty"`
}

// paths returns every path that applying c touches.
func (c Changes) paths() []string {
	paths := slices.Concat(c.Removed, c.Directories, c.Executables)
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	return paths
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
	// Contents describes those of its files that the skill wrote.
	Contents []Written `json:"contents,omitempty"`
}

// done reports whether the agent finished its task. An outcome that was left out counts as done.
func (r *Recording) done() bool { return r.Outcome == "" || r.Outcome == contract.OutcomeDone }

func textDigest(text string) string { return digest.Bytes([]byte(text)) }
