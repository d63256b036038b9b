package suite

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// For a minute after a server has closed a connection, its port is closing (TIME_WAIT),
// and the next server cannot bind it unless both set SO_REUSEADDR.
const (
	closingTime = 62 * time.Second
	// maxPortSearch is how much of a file is searched for the number of a port.
	maxPortSearch = 256 << 10
)

var number = lazy.Regexp(`\b\d{4,5}\b`)

// closingPorts returns the ports of this machine that are closing. Only Linux tells.
func closingPorts() map[string]bool {
	v4, _ := os.ReadFile("/proc/net/tcp")
	v6, _ := os.ReadFile("/proc/net/tcp6")
	return parseClosingPorts(string(v4) + string(v6))
}

// parseClosingPorts reads the table of proc_net_tcp(5). It takes only connections within the machine.
func parseClosingPorts(table string) map[string]bool {
	const timeWait = "06"
	ports := map[string]bool{}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[3] != timeWait {
			continue
		}
		local, hexPort, _ := strings.Cut(fields[1], ":")
		remote, _, _ := strings.Cut(fields[2], ":")
		if port, err := strconv.ParseUint(hexPort, 16, 16); err == nil && local == remote {
			ports[strconv.FormatUint(port, 10)] = true
		}
	}
	return ports
}

// closingPortsOf returns the closing ports whose numbers are in a case's steps or in its skill.
func (r *runner) closingPortsOf(ctx context.Context, p planned, d *report.Details) (ports []string) {
	closing := closingPorts()
	if len(closing) == 0 {
		return nil
	}
	search := func(text string) {
		for _, port := range number().FindAllString(text, -1) {
			if closing[port] && !slices.Contains(ports, port) {
				ports = append(ports, port)
			}
		}
	}
	for _, step := range d.Steps {
		search(step.Command + "\n" + step.Stdout + "\n" + step.Stderr)
	}
	lister := &skill.Lister{Alone: true, Skip: r.contents.outputs}
	if tree, err := lister.List(ctx, p.loaded.SkillDir, r.contents.git); err == nil {
		for _, name := range tree.Files {
			search(string(disk.Head(filepath.Join(p.loaded.SkillDir, name), maxPortSearch)))
		}
	}
	return ports
}

// awaitPorts waits until a case's closing ports are free. It gives up on one that something else keeps in use.
func (r *runner) awaitPorts(ctx context.Context, p planned, d *report.Details) error {
	ports := r.closingPortsOf(ctx, p, d)
	if len(ports) > 0 {
		zerolog.Ctx(ctx).Info().Msgf("%s: waiting up to a minute for the system to free port %s", p.Name, ports[0])
	}
	for deadline := time.Now().Add(closingTime); len(ports) > 0 && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
		closing := closingPorts()
		ports = slices.DeleteFunc(ports, func(port string) bool { return !closing[port] })
	}
	return ctx.Err()
}
