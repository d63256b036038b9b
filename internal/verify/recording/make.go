package recording

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/evidence"
)

const (
	origin = "Model-written: an agent's run, saved by --record."
	// maxPause bounds the wait for a server; most of an agent's own pause was thinking.
	maxPause = 3 * time.Second
)

// Make builds the recording of a run that was taped.
func Make(t Tape, c casefile.Case, run *evidence.Run) (*Recording, error) {
	b, job := run.Baseline, run.Env.Dir
	r := &Recording{FormatVersion: formatVersion, Origin: origin, Demand: c.Demand, SkillMD: digest(b.SkillMD), Skill: b.Digest(), Outcome: run.Record.Outcome, Problem: run.Record.Problem, Answer: run.Record.Answer}
	r.Env = slices.DeleteFunc(slices.Clone(run.Env.Pass), func(name string) bool { return slices.Contains(run.Env.Unset(), name) })
	after, now, err := t.withText()
	if err != nil {
		return nil, err
	}
	r.After = withoutRepairs(after, run)
	bySkill := map[string]bool{}
	onlyBySkill := func(c *Changes) {
		c.Reworked = slices.DeleteFunc(c.Reworked, func(name string) bool { return !bySkill[name] })
		for _, name := range c.Reworked {
			delete(bySkill, name) // it is the agent's from now on
		}
	}
	made := r.After.paths() // all that a replay will make again
	for i, observed := range run.Steps {
		var noted take
		if err := disk.ReadJSON(filepath.Join(t.Dir, observed.ID+".json"), &noted); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		later := run.Steps[i+1:]
		step := Step{
			Before: withoutRepairs(noted.Before, run), Argv: slices.Clone(observed.Argv), ExitCode: observed.ExitCode,
			Skill: b.Involves(observed) || runsSupplied(observed, run), Crashed: b.Crashed(observed),
			HandOff: evidence.IsHandOff(observed, later), TimeoutMS: observed.Timeout.Milliseconds(),
		}
		if onlyBySkill(&step.Before); step.Skill {
			step.ShowsFailure = new(evidence.ShowsFailure(observed))
		}
		for _, path := range noted.During {
			bySkill[path] = step.Skill && observed.ExitCode == 0 && !strings.HasPrefix(path, jobenv.SkillDir+"/")
		}
		for _, path := range slices.Concat(noted.During, noted.Chmodded) {
			name, repair := repairOf(path, !slices.Contains(noted.During, path), run)
			if repair && !slices.Contains(step.Repairs, name) {
				step.Repairs = append(step.Repairs, name)
			}
		}
		end := observed.Started.Add(time.Duration(observed.DurationMS) * time.Millisecond)
		for step.Overlaps < len(later) && (observed.ExitCode == evidence.ExitUnfinished || later[step.Overlaps].Started.Before(end)) {
			step.Overlaps++
		}
		if len(later) > 0 && (observed.Lingering || step.Overlaps > 0) {
			step.PauseMS = min(later[0].Started.Sub(observed.Started), maxPause).Milliseconds()
		}
		r.Steps, made = append(r.Steps, step), slices.Concat(made, step.Before.paths(), noted.During)
	}
	onlyBySkill(&r.After)
	slices.Sort(made)
	for _, a := range run.Artifacts {
		// A replay cannot make what was there from the start, or was made outside exec and is not text.
		name := strings.TrimPrefix(a.Path, job+"/")
		_, remade := slices.BinarySearch(made, name)
		if _, scanned := now[name]; remade || !scanned || a.Type == filetype.Directory {
			r.Artifacts = append(r.Artifacts, Artifact{Path: name, Type: a.Type, Empty: a.Size == 0, Files: now.filesBelow(name, made)})
		}
	}
	m := newMarkers(run.Env, c)
	r.rewrite(m.hide)
	for i := range r.Steps {
		r.Steps[i].Names = r.namesMadeUp(i, m.hide(run.Steps[i].Stdout))
	}
	return r, nil
}

// runsSupplied reports whether a step runs a script that the skill should have shipped.
func runsSupplied(step evidence.Step, run *evidence.Run) bool {
	return slices.ContainsFunc(shell.Commands(step.Argv), func(c shell.Command) bool {
		call, _ := languages.All.Invocation(c)
		_, repair := repairOf(strings.TrimPrefix(call.Script, run.Env.Dir+"/"), false, run)
		return repair
	})
}

// repairOf reports whether a change to a path in the job repairs the skill, and gives the path within the skill.
func repairOf(path string, onlyMode bool, run *evidence.Run) (name string, repair bool) {
	name, inSkill := strings.CutPrefix(path, jobenv.SkillDir+"/")
	return name, inSkill && run.Repairs(name, onlyMode)
}

func withoutRepairs(c Changes, run *evidence.Run) Changes {
	drop := func(onlyMode bool) func(string) bool {
		return func(path string) bool {
			name, repair := repairOf(path, onlyMode, run)
			if repair && !slices.Contains(c.Repairs, name) {
				c.Repairs = append(c.Repairs, name)
			}
			return repair || onlyMode && slices.Contains(c.Repairs, name)
		}
	}
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f File) bool { return drop(false)(f.Path) })
	removed := slices.DeleteFunc(slices.Clone(c.Removed), drop(false))
	executables := slices.DeleteFunc(slices.Clone(c.Executables), drop(true))
	c.Files, c.Removed, c.Executables = files, removed, executables
	return c
}

// rewrite puts all text that may hold a path or a secret through f.
func (r *Recording) rewrite(f func(string) string) {
	for i := range r.Steps {
		r.Steps[i].Before, r.Steps[i].Argv = r.Steps[i].Before.rewritten(f), each(r.Steps[i].Argv, f)
	}
	for i := range r.Artifacts {
		r.Artifacts[i].Path = f(r.Artifacts[i].Path)
	}
	r.After, r.Demand, r.Problem, r.Answer = r.After.rewritten(f), f(r.Demand), f(r.Problem), f(r.Answer)
}

func (c Changes) rewritten(f func(string) string) Changes {
	out := Changes{Removed: each(c.Removed, f), Directories: each(c.Directories, f), Executables: each(c.Executables, f), Repairs: each(c.Repairs, f), Unsaved: each(c.Unsaved, f), Reworked: each(c.Reworked, f)}
	for _, file := range c.Files {
		out.Files = append(out.Files, File{f(file.Path), f(file.Text)})
	}
	return out
}

func each(texts []string, f func(string) string) (out []string) {
	for _, text := range texts {
		out = append(out, f(text))
	}
	return out
}
