package recording

import (
	"cmp"
	"fmt"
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
	// pattern finds the value where it is a whole path, or the start of one.
	pattern func() *regexp.Regexp
}

// markers has the longest value first, so that a path goes before its parent.
type markers []marker

func newMarkers(env *jobenv.Env, c casefile.Case) markers {
	var all markers
	for _, pair := range [][2]string{
		{workDirMarker, env.Dir},
		{workDirMarker + "/" + jobenv.SkillDir, c.SkillDir}, // a replay uses the copy, never the source
		{"@@JOB_ID@@", filepath.Base(env.Dir)},
		{"@@WORK_ROOT@@", filepath.Dir(env.Dir)},
		{"@@CASE_DIR@@", filepath.Dir(c.Path)},
		{"@@TOOL@@", env.Tool()},
		{"@@PYTHON@@", env.Python.Executable},
		{"@@HOME@@", disk.ExpandHome("~")},
	} {
		// A system's own directories mean the same everywhere.
		if name, value := pair[0], pair[1]; len(value) > 1 && value != "/tmp" {
			all = append(all, pathMarker(name, value), pathMarker("@@JSON_"+name[2:], jsonEscaped(value)))
		}
	}
	slices.SortStableFunc(all, func(a, b marker) int {
		rank := func(m marker) int {
			if strings.HasSuffix(m.name, workDirMarker[2:]) {
				return 1 << 20 // the job may lie inside the skill's source
			}
			return len(m.value)
		}
		return cmp.Compare(rank(b), rank(a))
	})
	// Secrets were redacted as the steps ran; a replay takes them from its own environment.
	for _, name := range env.Pass {
		all = append(all, marker{name: jobenv.Redacted(name), value: os.Getenv(name)})
	}
	return all
}

func pathMarker(name, value string) marker {
	return marker{name, value, lazy.Regexp(`(^|[^\w.-]|-[A-Za-z])` + regexp.QuoteMeta(value) + `($|[^\w-])`)}
}

// jsonEscaped returns a path as Python's json writes it, which is in ASCII alone.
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

// hide puts markers in place of values.
func (all markers) hide(text string) string {
	for _, m := range all {
		if m.pattern != nil && strings.Contains(text, m.value) {
			// Twice, as two matches can share the character between them.
			for range 2 {
				text = m.pattern().ReplaceAllString(text, "${1}"+m.name+"${2}")
			}
		}
	}
	return text
}

func (all markers) restore(text string, replace func(text, marker, value string) string) string {
	for _, m := range all {
		if !strings.Contains(m.name, "@@/") && strings.Contains(text, m.name) {
			text = replace(text, m.name, m.value)
		}
	}
	return text
}

// show puts this job's values in place of markers.
func (all markers) show(text string) string { return all.restore(text, strings.ReplaceAll) }

// showArgv is show for a command line, whose inline script may need the values quoted.
func (all markers) showArgv(argv []string) []string {
	shown := each(argv, all.show)
	if at := shell.InlineScript(argv); at > 0 {
		shown[at] = all.restore(argv[at], shell.Substitute)
	}
	return shown
}
