package observe

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
)

const (
	// maxReportBytes is twice what the hooks stop at.
	maxReportBytes = 16 << 20
	// maxItems bounds the loads and the spawns of one process.
	maxItems = 400
)

func reportFile(env *jobenv.Env, id string) string {
	return filepath.Join(env.ReportsDir(), id+".jsonl")
}

// report is all that a hook said of one process.
type report struct {
	lang.Start
	pid    int
	loads  []lang.Load
	spawns []lang.Spawn
	end    *lang.End
	// upTo is the offset just after its last event.
	upTo int64
}

// readReports returns a step's reports, in the order that their processes began, and how much of the file was read.
// Commands can write to that file, so whatever is not an event is passed over.
func readReports(env *jobenv.Env, id string) (reports []*report, size int64) {
	file, err := env.Files().Open(reportFile(env, id))
	if err != nil {
		return nil, 0
	}
	defer file.Close()
	latest := map[int]*report{}
	lines := bufio.NewReader(io.LimitReader(file, maxReportBytes))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil { // a line that is not whole is still being written
			return reports, size
		}
		size += int64(len(line))
		var event lang.Event
		if json.Unmarshal(line, &event) != nil {
			continue
		}
		if event.Start != nil {
			latest[event.PID] = &report{Start: *event.Start, pid: event.PID}
			reports = append(reports, latest[event.PID])
		}
		if r := latest[event.PID]; r != nil {
			r.add(event)
			r.upTo = size
		}
	}
}

func (r *report) add(event lang.Event) {
	switch {
	case event.Script != "":
		r.Script = event.Script
	case event.End != nil:
		r.end = event.End
	case event.Load != nil && len(r.loads) < maxItems && !slices.Contains(r.loads, *event.Load):
		r.loads = append(r.loads, *event.Load)
	case event.Spawn != nil && len(r.spawns) < maxItems && len(event.Spawn.Argv) > 0:
		isSame := func(s lang.Spawn) bool { return s.By == event.Spawn.By && slices.Equal(s.Argv, event.Spawn.Argv) }
		if !slices.ContainsFunc(r.spawns, isSame) {
			r.spawns = append(r.spawns, *event.Spawn)
		}
	}
}

func (r *report) failed() bool { return r.end != nil && r.end.ExitCode != 0 }
