package evidence

import (
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

var (
	pythonFrame = lazy.Regexp(`(?m)^\s*File "([^"]+)", line (\d+)`)
	nodeFrame   = lazy.Regexp(`(?m)^\s+at (?:.*\()?((?:file://)?/[^()\n]+?):(\d+):\d+\)?$`)
)

// frames returns the places in the Python tracebacks and Node stacks in output, the innermost last.
func frames(output string) []Place {
	var places []Place
	for _, m := range pythonFrame().FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(m[2])
		places = append(places, Place{m[1], line})
	}
	for _, m := range slices.Backward(nodeFrame().FindAllStringSubmatch(output, -1)) {
		line, _ := strconv.Atoi(m[2])
		places = append(places, Place{m[1], line})
	}
	return places
}

// tracebackAt returns the Python traceback whose error is at an offset of output, with any that follow from it.
func tracebackAt(output string, offset int) string {
	start := strings.LastIndex(output[:offset], "Traceback (most recent call last):")
	_, rest, _ := strings.Cut(output[offset:], "\n")
	switch rest = strings.TrimSpace(rest); {
	case start < 0:
		return ""
	case strings.HasPrefix(rest, "During handling of"), strings.HasPrefix(rest, "The above exception"):
		return output[start:]
	}
	return output[start:offset]
}

var noScript = lazy.Regexp(`(?:can't open file|Cannot find module) '([^']+)'`)

// Crashed reports whether a step's output shows the skill's own code dying, or
// not being there to run. The exit code may not: "script | tail" ends well.
func (b *Baseline) Crashed(step observe.Step) bool {
	if m := noScript().FindStringSubmatch(step.Output()); m != nil && disk.Within(b.Dir, m[1]) {
		return true
	}
	_, ours := b.culprit(frames(step.Output()))
	return ours
}

func isLibrary(file string) bool {
	return slices.ContainsFunc([]string{"<frozen", "/lib/python", "/lib64/python", "/node_modules/"}, func(part string) bool { return strings.Contains(file, part) })
}

// culprit returns the innermost place that is not in a library, if it is in a
// published file. Where the agent's own code is further in, that is to blame.
func (b *Baseline) culprit(places []Place) (Place, bool) {
	for _, place := range slices.Backward(places) {
		file := place.File
		if name := b.Published(file); name != "" {
			return Place{name, place.Line}, true
		}
		if !isLibrary(file) {
			break
		}
	}
	return Place{}, false
}
