package recording

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/rules"
)

const (
	origin = "Model-written: an agent's run, saved by --record."
	// maxPause bounds the wait for a server to start. Most of a longer pause was the agent thinking.
	maxPause = 3 * time.Second
)

// Taped is a run that a Tape has followed.
type Taped struct {
	*rules.Run
	Case     casefile.Case
	Baseline *evidence.Baseline
	// Listed are the artifacts that the run record lists.
	Listed []contract.Artifact
	// Judgment is nil for a recording whose replay is to be judged afresh, whatever this run gave.
	Judgment *contract.Judgment
}

// Make builds the recording of a run that was taped.
func Make(t Tape, run Taped) (*Recording, error) {
	after, now, err := t.changesWithText()
	if err != nil {
		return nil, err
	}
	r := &Recording{
		FormatVersion: formatVersion,
		Origin:        origin,
		OutDir:        run.Baseline.OutDir,
		Demand:        run.Case.Demand,
		SkillMD:       textDigest(run.Skill.Text),
		Skill:         run.Baseline.Digest(),
		Env:           variablesSet(t.Env),
		Outcome:       run.Record.Outcome,
		Problem:       run.Record.Problem,
		Answer:        run.Record.Answer,
	}
	r.MadeWith = editionOf(run.Baseline.ShippedDigest(), t.Env, run.Skill)
	r.Time = timeOf(run.Steps)
	if run.Judgment != nil {
		r.Verdict = run.Judgment.Verdict
		r.Errors = errorsOf(*run.Judgment)
	}
	markers := newMarkers(t.Env, run.Case)
	b := builder{
		run:          run,
		isRepair:     rules.RepairTest(run.Run),
		clean:        markers.cleaner(t.Env),
		skillOutputs: map[string]bool{},
		authorship:   authorship{},
	}
	summaries := run.Skill.Summarize(run.Steps)
	made := make([][]string, len(run.Steps))
	for i, observed := range run.Steps {
		entry, err := t.entry(observed.ID)
		if err != nil {
			return nil, err
		}
		r.Steps = append(r.Steps, b.step(observed, summaries[i], entry, run.Steps[i+1:]))
		made[i] = entry.Made
	}
	r.After = b.agentChanges(after)
	r.Artifacts = b.artifacts(now)
	r.fitResults()

	r.rewrite(markers.insert)
	redact := t.Env.Redactor().KeysOnly().Replace // for the demand and the names of files
	r.rewrite(redact)

	finder := newNameFinder(r)
	words := vocabularyOf(run.Skill)
	for i, observed := range run.Steps {
		step := &r.Steps[i]
		words.add(step.text())
		step.Made = finder.made(i, markers.insertInPaths(rewriteAll(made[i], redact)), words)
		step.Names = finder.printed(i, markers.insert(observed.Stdout))
	}
	return r, nil
}

func timeOf(steps []observe.Step) time.Time {
	if len(steps) == 0 {
		return time.Time{}
	}
	return steps[0].Started.UTC().Truncate(time.Second)
}

// variablesSet returns those of the case's variables that have a value.
func variablesSet(env *jobenv.Env) []string {
	unset := env.Unset()
	return slices.DeleteFunc(slices.Clone(env.Pass), func(name string) bool { return slices.Contains(unset, name) })
}

// builder makes the parts of a recording. It must be given them in the order in which they happened.
type builder struct {
	run        Taped
	isRepair   func(name string, kind rules.ChangeKind) bool
	clean      output.Clean
	authorship authorship
	// skillOutputs is true for the files that a successful step of the skill was the last to write.
	skillOutputs map[string]bool
	// reproducible are the paths that a replay will make again.
	reproducible []string
}

func (b *builder) step(observed observe.Step, summary rules.Summary, entry tapeEntry, later []observe.Step) Step {
	step := Step{
		Before:    b.agentChanges(entry.Before),
		Argv:      slices.Clone(observed.Argv),
		TimeoutMS: observed.Timeout.Milliseconds(),
		Overlaps:  countOverlaps(observed, later),
		Repairs:   b.repairsDuring(entry),
	}
	step.keepResult(observed, summary, b.run.Skill, b.clean)
	b.authorship.noteStep(summary, entry.During)
	if len(later) > 0 && (observed.Lingering || step.Overlaps > 0) {
		step.PauseMS = min(later[0].Started.Sub(observed.Started), maxPause).Milliseconds()
	}
	for _, path := range entry.During {
		b.skillOutputs[path] = step.Skill && step.ExitCode == 0 && b.nameInSkill(path) == ""
	}
	b.reproducible = append(b.reproducible, entry.During...)
	return step
}

// countOverlaps returns how many of the later steps began before a step ended.
func countOverlaps(step observe.Step, later []observe.Step) int {
	if step.ExitCode == observe.ExitUnfinished {
		return len(later)
	}
	count := 0
	for count < len(later) && later[count].Started.Before(step.End()) {
		count++
	}
	return count
}

// agentChanges returns what a recording keeps of the changes that the agent made between two steps.
func (b *builder) agentChanges(taped Changes) Changes {
	b.authorship.noteAgent(taped)
	c := b.separateRepairs(taped)
	c.Reworked = slices.DeleteFunc(c.Reworked, func(path string) bool { return !b.skillOutputs[path] })
	for _, path := range c.Reworked {
		delete(b.skillOutputs, path) // from here on the file is the agent's
	}
	b.reproducible = append(b.reproducible, c.paths()...)
	return c
}

// separateRepairs moves the changes that repair the skill to Repairs, so that a replay does not apply them.
func (b *builder) separateRepairs(taped Changes) Changes {
	c := Changes{Directories: taped.Directories, Reworked: taped.Reworked, Unsaved: taped.Unsaved}
	repairs := map[string]bool{}
	for _, file := range taped.Files {
		if name, isRepair := b.contentRepair(file.Path); isRepair {
			repairs[name] = true
		} else {
			c.Files = append(c.Files, file)
		}
	}
	for _, path := range taped.Removed {
		if name, isRepair := b.contentRepair(path); isRepair {
			repairs[name] = true
		} else {
			c.Removed = append(c.Removed, path)
		}
	}
	for _, path := range taped.Executables {
		// If a file's content is left out, so is its mode.
		if name, isRepair := b.modeRepair(path); isRepair || repairs[name] {
			repairs[name] = true
		} else {
			c.Executables = append(c.Executables, path)
		}
	}
	c.Repairs = slices.Sorted(maps.Keys(repairs))
	return c
}

// repairsDuring returns the skill's files that a step repaired.
func (b *builder) repairsDuring(entry tapeEntry) []string {
	repairs := map[string]bool{}
	for _, path := range entry.During {
		if name, isRepair := b.contentRepair(path); isRepair {
			repairs[name] = true
		}
	}
	written := setOf(entry.During)
	for _, path := range entry.Chmodded {
		if written[path] {
			continue // judged by its content, above
		}
		if name, isRepair := b.modeRepair(path); isRepair {
			repairs[name] = true
		}
	}
	return slices.Sorted(maps.Keys(repairs))
}

// nameInSkill returns the skill's name for a path in the job, or "".
// A copy of the skill is the agent's own: a replay makes it again, and judges any edit in it anew.
func (b *builder) nameInSkill(path string) string {
	isInCopy := func(dir string) bool { return disk.Within(dir, filepath.Join(b.run.Skill.JobDir, path)) }
	if slices.ContainsFunc(b.run.Skill.Copies, isInCopy) {
		return ""
	}
	return b.run.Skill.Named(path, "")
}

// contentRepair reports whether writing or removing a path in the job repairs the skill.
// It also returns the path within the skill.
func (b *builder) contentRepair(path string) (name string, isRepair bool) {
	name = b.nameInSkill(path)
	return name, name != "" && b.isRepair(name, rules.Edited)
}

// modeRepair is contentRepair for making a file executable.
func (b *builder) modeRepair(path string) (name string, isRepair bool) {
	name = b.nameInSkill(path)
	return name, name != "" && b.isRepair(name, rules.MadeExecutable)
}

// artifacts returns those of the run's artifacts that a replay can be asked to make.
func (b *builder) artifacts(now observe.Snapshot) (artifacts []Artifact) {
	reproducible := slices.Compact(slices.Sorted(slices.Values(b.reproducible)))
	files := newDescriber(b.run.Skill.JobDir, now, b.clean)
	for _, a := range b.run.Listed {
		name := b.trackedName(a.Path, now)
		_, isReproducible := slices.BinarySearch(reproducible, name)
		_, isTracked := now[name]
		if isTracked && !isReproducible && a.Type != filetype.Directory {
			continue // it was there from the start, or it was made outside exec and is not text
		}
		artifacts = append(artifacts, Artifact{
			Path:     name,
			Type:     a.Type,
			Empty:    a.Size == 0,
			Files:    countBelow(now, name, reproducible),
			Contents: files.describe(name, func(file string) bool { return b.authorship[file] }),
		})
	}
	return artifacts
}

// trackedName returns the name that a snapshot has for an artifact, which the agent may have listed through a link.
func (b *builder) trackedName(path string, now observe.Snapshot) string {
	job := b.run.Skill.JobDir + "/"
	name := strings.TrimPrefix(path, job)
	if _, isTracked := now[name]; isTracked {
		return name
	}
	if target, err := disk.Real(path); err == nil && strings.HasPrefix(target, job) {
		return strings.TrimPrefix(target, job)
	}
	return name
}
