package observe

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
)

// maxProcesses bounds what reports and reading add to Ran. Processes that failed have as much room again.
const maxProcesses = 500

// mergeReports merges the hooks' reports into a step's Ran.
func (res *resolver) mergeReports(step *Step) {
	if step.ID == "" {
		return
	}
	reports, size := readReports(res.env, step.ID)
	m := merger{resolver: res, step: step, taken: map[int]bool{}}
	for _, r := range reports {
		m.merge(r)
	}
	step.ReportOffset = size
}

// merger finds the process that each report is about.
type merger struct {
	*resolver
	step *Step
	// taken has the indexes of the processes that have a report.
	taken map[int]bool
}

func (m *merger) merge(r *report) {
	r.Dir = m.path(m.dir, r.Dir)
	r.Script = m.path(r.Dir, r.Script)
	isNew := r.upTo > m.step.ReportOffset
	at := m.sameProcess(r)
	if at < 0 && isNew {
		at = m.place(r)
	}
	if at < 0 {
		return
	}
	m.taken[at] = true
	if isNew {
		m.apply(r, &m.step.Ran[at])
		m.passUp(at)
	}
}

// find returns the index of the first process that has no report and passes a test, or -1.
func (m *merger) find(test func(*Process) bool) int {
	for i := range m.step.Ran {
		if p := &m.step.Ran[i]; !m.taken[i] && !p.Fork && test(p) {
			return i
		}
	}
	return -1
}

// sameProcess finds a process that was seen to run. One ID may have been several programs in turn.
func (m *merger) sameProcess(r *report) int {
	program := m.path(r.Dir, r.Program)
	tests := []func(*Process) bool{
		func(p *Process) bool { return p.PID == r.pid && p.Program == program },
		func(p *Process) bool { return p.PID == r.pid && p.Language == r.Language },
		// Some kernels, such as gVisor, do not tell the trace a process's ID in a namespace of its own.
		func(p *Process) bool {
			return m.step.Trace == contract.TraceProcesses && p.Program == program && slices.Equal(p.Args, r.Args)
		},
	}
	for _, test := range tests {
		if at := m.find(test); at >= 0 {
			return at
		}
	}
	return -1
}

// place returns the index of a process that only its report shows to have run, or -1 if there is no room for it.
func (m *merger) place(r *report) int {
	program := m.path(r.Dir, r.Program)
	// A process that replaced its program is listed below its former self.
	parent := m.lastWithID(r.pid)
	if parent < 0 {
		parent = m.lastWithID(r.Parent)
	}
	if parent < 0 {
		parent = m.find(func(p *Process) bool { return p.Inferred && foresees(p, r) })
	}
	if parent >= 0 && m.step.Ran[parent].Inferred {
		m.taken[parent] = true
		p := &m.step.Ran[parent]
		if p.Program == program || p.Program == r.Script || p.Name == filepath.Base(r.Program) {
			return parent
		}
	}

	isTraced := m.step.Trace == contract.TraceProcesses
	if len(m.step.Ran) >= maxProcesses && (!r.failed() || len(m.taken) >= 2*maxProcesses) {
		if !isTraced { // or else the trace has counted it
			m.step.Omitted++
		}
		return -1
	}
	if isTraced && m.step.ReportOffset == 0 {
		m.step.Omitted = max(0, m.step.Omitted-1)
	}
	if parent < 0 {
		parent = m.likelyParent(r)
	}
	p := Process{Parent: parent, Program: program, Args: r.Args, Name: filepath.Base(r.Program)}
	p.ExitCode = ExitUnfinished
	if parent >= 0 {
		p.Vars = m.step.Ran[parent].Vars
	}
	m.step.Ran = append(m.step.Ran, p)
	return len(m.step.Ran) - 1
}

func (m *merger) lastWithID(pid int) int {
	for i, p := range slices.Backward(m.step.Ran) {
		if p.PID == pid && pid != 0 {
			return i
		}
	}
	return -1
}

// foresees reports whether a command of the step's line is the one that started a reporting process.
func foresees(p *Process, r *report) bool {
	isExpanded := func(word string) bool { return strings.ContainsAny(word, "$`*?{[") }
	sameArgs := slices.Equal(p.ScriptArgs, r.ScriptArgs) || slices.ContainsFunc(p.ScriptArgs, isExpanded)
	switch {
	case p.Program == r.Script && p.Script != r.Script:
		return slices.Equal(p.Args, r.ScriptArgs) // a launcher that is itself a script, as npx is
	case p.Language != r.Language:
		// A shell script that only hands its arguments on, as pip does.
		return r.Script == "" && len(r.ScriptArgs) > 0 && slices.Equal(p.ScriptArgs, r.ScriptArgs)
	case p.Script != "":
		// Node also takes a script without its extension, or a folder.
		rest, ok := strings.CutPrefix(r.Script, p.Script)
		return ok && (rest == "" || strings.ContainsAny(rest[:1], "./")) && sameArgs
	case p.Code != "":
		return r.Script == ""
	}
	// It runs a module, code from a pipe, or a script whose name only the shell could work out.
	endsAlike := len(p.Args) >= len(r.ScriptArgs) && slices.Equal(p.Args[len(p.Args)-len(r.ScriptArgs):], r.ScriptArgs)
	return endsAlike || slices.ContainsFunc(p.Args, isExpanded)
}

// likelyParent is for a process whose own parent was not seen: the script that names it, or else the step itself.
func (m *merger) likelyParent(r *report) int {
	name := filepath.Base(cmp.Or(r.Script, r.Program))
	isInLine := slices.ContainsFunc(m.step.Ran, func(p Process) bool {
		return p.Script == r.Script && r.Script != "" && p.Parent == 0
	})
	for i := len(m.step.Ran) - 1; i > 0 && !isInLine; i-- {
		if p := &m.step.Ran[i]; p.Script != "" && p.Script != r.Script && strings.Contains(m.source(p), name) {
			return i
		}
	}
	return min(0, len(m.step.Ran)-1)
}

func (m *merger) apply(r *report, p *Process) {
	p.PID = r.pid
	p.Inferred = false
	p.Hooked = true
	p.Language = r.Language
	p.Dir = r.Dir
	p.Script = r.Script
	p.ScriptArgs = nil
	if r.Script != "" {
		p.ScriptArgs = r.ScriptArgs
		p.Code = ""
	}
	p.Code = cmp.Or(r.Code, p.Code)
	p.Report = lang.Report{Loads: r.loads, Spawns: r.spawns}
	observed := p.ExitCode
	if r.end != nil && (!r.end.Unsure || len(m.crashesOf(m.step, p, r.end.ExitCode)) > 0) {
		p.Reported = p.wouldReport()
		p.Crash = r.end.Crash
		p.Refusal = r.end.Refusal
		p.ExitCode = r.end.ExitCode
	}
	if observed != ExitUnfinished {
		p.settle(observed)
	}
	if hook := p.hook(); hook != nil && hook.OtherLoads != nil && p.Script != "" && m.inSight(p.Script) {
		p.Loads = withOthers(p.Loads, hook.OtherLoads(p.Script, p.ExitCode > 0))
	}
	for _, path := range reportPaths(&p.Report) {
		*path = m.path(r.Dir, *path)
	}
}

// withOthers adds the imports that the hook did not see itself.
func withOthers(seen, others []lang.Load) []lang.Load {
	for _, other := range others {
		isSame := func(l lang.Load) bool { return l.By.File == other.By.File && l.Module == other.Module }
		if len(seen) < maxItems && !slices.ContainsFunc(seen, isSame) {
			seen = append(seen, other)
		}
	}
	return seen
}

// passUp gives a process's status to the inferred launcher that started it, or to its former self.
func (m *merger) passUp(at int) {
	p := &m.step.Ran[at]
	if p.Parent < 0 || !m.taken[p.Parent] {
		return
	}
	if parent := &m.step.Ran[p.Parent]; parent.Inferred || parent.PID == p.PID && parent.unfinished() {
		parent.ExitCode = p.ExitCode
	}
}

// settle gives a process the status that it was seen to end with, in place of the one that it reported.
func (p *Process) settle(status int) {
	if p.endedUnflushed(status) && p.Crash == nil {
		p.Crash = &lang.Crash{Message: "its output was closed", Reason: lang.Interrupted}
	}
	p.ExitCode = status
}

func (p *Process) endedUnflushed(status int) bool {
	hook := p.hook()
	return p.Reported && hook != nil && status != 0 && status == hook.Unflushed && p.ExitCode != status
}
