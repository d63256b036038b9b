package recording

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/output"
)

const workDirMarker = "@@WORK_DIR@@"

// marker stands in a recording for a value that differs between machines or jobs.
type marker struct {
	name, value string
	// pattern finds the value where it is a whole path, or the start of one. Without it, the marker is only expanded.
	pattern func() *lazy.Pattern
	// isAlias is set if another marker expands the name, or the start of it.
	isAlias bool
}

// markers carry text from one job to another.
type markers struct {
	job *jobPaths
	// list is applied in order.
	list []marker
}

func newMarkers(env *jobenv.Env, c casefile.Case) markers {
	all := slices.Concat(
		pathMarkers(workDirMarker, env.Dir),
		pathMarkers(workDirMarker+"/"+jobenv.SkillDir, c.SkillDir), // a replay uses the copy, never the source
		skillMarkers(env.Dir),
		pathMarkers("@@JOB_ID@@", filepath.Base(env.Dir)),
		pathMarkers("@@WORK_ROOT@@", filepath.Dir(env.Dir)),
		pathMarkers("@@CASE_DIR@@", filepath.Dir(c.Path)),
		pathMarkers("@@TOOL@@", env.Tool()),
		pathMarkers("@@PYTHON@@", env.Python.Executable),
		pathMarkers("@@HOME@@", disk.ExpandHome("~")),
	)
	slices.SortStableFunc(all, func(a, b marker) int { return cmp.Compare(b.priority(), a.priority()) })
	// Secrets were redacted as the steps ran; a replay takes them from its own environment.
	for _, name := range env.Pass {
		all = append(all, marker{name: jobenv.Redacted(name), value: os.Getenv(name)})
	}
	return markers{job: &jobPaths{job: env.Dir, resolved: map[string]string{}}, list: all}
}

// skillMarkers stand for the skill's place in a job, which depends on its plugin and on --alone.
func skillMarkers(job string) []marker {
	const name = "@@SKILL_PATH@@"
	if place, err := os.Readlink(filepath.Join(job, jobenv.SkillDir)); err == nil && filepath.IsLocal(place) {
		return pathMarkers(name, place)
	}
	// Every job has this path, so it is stored as it is.
	all := pathMarkers(name, jobenv.SkillDir)
	for i := range all {
		all[i].pattern = nil
	}
	return all
}

// pathMarkers returns a marker for each spelling of a path.
func pathMarkers(name, path string) (all []marker) {
	if len(path) <= 1 || path == "/tmp" {
		return nil // "/" and "/tmp" mean the same on every machine
	}
	for i, spelling := range spellings {
		m := pathMarker(inForm(spelling.form, name), spelling.write(path))
		m.isAlias = strings.Contains(name, "@@/") || i > 0 && spellings[i-1].form == spelling.form
		all = append(all, m)
	}
	return all
}

func pathMarker(name, path string) marker {
	const (
		// A path may be joined to a short option, as in -I/usr/include, or follow an escaped character.
		before = `(^|[^\w.-]|-[A-Za-z]|\\[nrt]|%[0-9A-F]{2})`
		after  = `($|[^\w-])`
	)
	return marker{name: name, value: path, pattern: lazy.Regexp(before + regexp.QuoteMeta(path) + after)}
}

// priority puts a longer path first, so that it is replaced before its parent is.
// The job's directory goes before all others, because it may lie inside the skill's source.
func (m marker) priority() int {
	if strings.HasSuffix(m.name, strings.TrimPrefix(workDirMarker, "@@")) {
		return math.MaxInt
	}
	return len(m.value)
}

// insert puts markers in place of values.
func (all markers) insert(text string) string {
	text = all.job.insert(text)
	for _, m := range all.list {
		if m.pattern == nil || !strings.Contains(text, m.value) {
			continue
		}
		// Twice, as two matches can share the character between them.
		for range 2 {
			text = m.pattern().ReplaceAllString(text, "${1}"+m.name+"${2}")
		}
	}
	return text
}

// cleaner returns a function that takes the secrets and this job's paths out of a result.
func (all markers) cleaner(env *jobenv.Env) output.Clean {
	secrets := env.Redactor()
	return func(text string) string { return all.insert(secrets.Replace(text)) }
}

// insertInPaths is insert for a sorted list.
func (all markers) insertInPaths(paths []string) []string {
	return slices.Sorted(slices.Values(rewriteAll(paths, all.insert)))
}

// expand puts this job's values in place of markers.
func (all markers) expand(text string) string { return all.expandWith(text, strings.ReplaceAll) }

// expandArgv is expand for a command line, whose inline script may need the values quoted.
func (all markers) expandArgv(argv []string) []string {
	expanded := rewriteAll(argv, all.expand)
	if at := shell.InlineScript(argv); at > 0 {
		expanded[at] = all.expandScript(argv[at])
	}
	return expanded
}

// expandScript is expand for a shell script.
func (all markers) expandScript(script string) string { return all.expandWith(script, substitute) }

// substitute replaces a marker in a script with a value, quoted as each place demands.
func substitute(script, name, value string) string {
	quotings := quotingsOf(script)
	var out strings.Builder
	at := 0
	for piece := range strings.SplitSeq(script, name) {
		out.WriteString(piece)
		at += len(piece)
		if at < len(script) {
			out.WriteString(quotings[at].write(value))
			at += len(name)
		}
	}
	return out.String()
}

func (all markers) expandWith(text string, replace func(text, name, value string) string) string {
	for _, m := range all.list {
		if !m.isAlias && strings.Contains(text, m.name) {
			text = replace(text, m.name, m.value)
		}
	}
	return text
}

// rewrite puts all text that may hold a path or a secret through f.
func (r *Recording) rewrite(f func(string) string) {
	for i := range r.Steps {
		step := &r.Steps[i]
		step.Before = step.Before.rewritten(f)
		step.Argv = rewriteAll(step.Argv, f)
	}
	for i := range r.Artifacts {
		r.Artifacts[i].Path = f(r.Artifacts[i].Path)
	}
	for i := range r.Errors {
		e := &r.Errors[i]
		for _, text := range []*string{&e.Subject, &e.Message, &e.Fix, &e.Cause} {
			*text = f(*text)
		}
	}
	r.After = r.After.rewritten(f)
	r.Demand = f(r.Demand)
	r.Problem = f(r.Problem)
	r.Answer = f(r.Answer)
}

func (c Changes) rewritten(f func(string) string) Changes {
	out := Changes{
		Removed:     rewriteAll(c.Removed, f),
		Directories: rewriteAll(c.Directories, f),
		Executables: rewriteAll(c.Executables, f),
		Repairs:     rewriteAll(c.Repairs, f),
		Reworked:    rewriteAll(c.Reworked, f),
		Unsaved:     rewriteAll(c.Unsaved, f),
	}
	for _, file := range c.Files {
		out.Files = append(out.Files, File{Path: f(file.Path), Text: f(file.Text)})
	}
	return out
}

// rewriteAll returns nil for an empty list, so that Changes with nothing in them are left out of the JSON.
func rewriteAll(texts []string, f func(string) string) (out []string) {
	for _, text := range texts {
		out = append(out, f(text))
	}
	return out
}
