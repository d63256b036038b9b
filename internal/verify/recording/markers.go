package recording

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
)

const workDirMarker = "@@WORK_DIR@@"

// marker stands in a recording for a value that differs between machines or jobs.
type marker struct {
	name, value string
	// pattern finds the value where it is a whole path, or the start of one. Without it, the marker is only expanded.
	pattern func() *regexp.Regexp
}

// markers are applied in order.
type markers []marker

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
	return all
}

// skillMarkers stand for the skill's place in a job, which depends on its plugin and on --alone.
func skillMarkers(job string) markers {
	const name = "@@SKILL_PATH@@"
	if place, err := os.Readlink(filepath.Join(job, jobenv.SkillDir)); err == nil && filepath.IsLocal(place) {
		return pathMarkers(name, place)
	}
	// Every job has this path, so it is stored as it is.
	return markers{{name: name, value: jobenv.SkillDir}, {name: jsonMarkerName(name), value: jobenv.SkillDir}}
}

// pathMarkers returns a marker for a path as it is, and one for the path as JSON spells it.
func pathMarkers(name, path string) markers {
	if len(path) <= 1 || path == "/tmp" {
		return nil // "/" and "/tmp" mean the same on every machine
	}
	return markers{pathMarker(name, path), pathMarker(jsonMarkerName(name), jsonEscaped(path))}
}

func pathMarker(name, path string) marker {
	const (
		before = `(^|[^\w.-]|-[A-Za-z])` // a path may be joined to a short option, as in -I/usr/include
		after  = `($|[^\w-])`
	)
	return marker{name: name, value: path, pattern: lazy.Regexp(before + regexp.QuoteMeta(path) + after)}
}

func jsonMarkerName(name string) string { return "@@JSON_" + strings.TrimPrefix(name, "@@") }

// jsonEscaped returns a path as Python's json module writes it, in ASCII alone.
func jsonEscaped(path string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(path)) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// priority puts a longer path first, so that it is replaced before its parent is.
// The job's directory goes before all others, because it may lie inside the skill's source.
func (m marker) priority() int {
	if m.name == workDirMarker || m.name == jsonMarkerName(workDirMarker) {
		return math.MaxInt
	}
	return len(m.value)
}

// isAlias reports whether the name is a path below another marker. Expanding that other marker is enough.
func (m marker) isAlias() bool { return strings.Contains(m.name, "@@/") }

// insert puts markers in place of values.
func (all markers) insert(text string) string {
	for _, m := range all {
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

// expand puts this job's values in place of markers.
func (all markers) expand(text string) string { return all.expandWith(text, strings.ReplaceAll) }

// expandArgv is expand for a command line, whose inline script may need the values quoted.
func (all markers) expandArgv(argv []string) []string {
	expanded := rewriteAll(argv, all.expand)
	if at := shell.InlineScript(argv); at > 0 {
		expanded[at] = all.expandWith(argv[at], shell.Substitute)
	}
	return expanded
}

func (all markers) expandWith(text string, replace func(text, name, value string) string) string {
	for _, m := range all {
		if !m.isAlias() && strings.Contains(text, m.name) {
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
