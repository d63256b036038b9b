package evidence

import (
	"strconv"
	"strings"

	"skill-publish-verify/internal/lazy"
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
	stack := nodeFrame().FindAllStringSubmatch(output, -1)
	for i := len(stack) - 1; i >= 0; i-- {
		line, _ := strconv.Atoi(stack[i][2])
		places = append(places, Place{stack[i][1], line})
	}
	return places
}

// lastTraceback returns the Python traceback that ends at the end of output, or "".
func lastTraceback(output string) string {
	if at := strings.LastIndex(output, "Traceback (most recent call last):"); at >= 0 {
		return output[at:]
	}
	return ""
}

// culprit returns the innermost place that is not in a library, if it is in a
// published file. Where the agent's own code is further in, that is to blame.
func (b *Baseline) culprit(places []Place) (Place, bool) {
	for i := len(places) - 1; i >= 0; i-- {
		file := places[i].File
		if name := b.Published(file); name != "" {
			return Place{name, places[i].Line}, true
		}
		if !strings.HasPrefix(file, "<frozen") && !strings.Contains(file, "/lib/python") && !strings.Contains(file, "/lib64/python") && !strings.Contains(file, "/node_modules/") {
			break
		}
	}
	return Place{}, false
}
