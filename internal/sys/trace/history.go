package trace

import (
	"slices"
	"syscall"
)

// task is a process, through all the programs that it runs.
type task struct {
	// pid is the tracer's name for it, and ownPID the one in its own PID namespace.
	pid, ownPID int
	exitCode    int
	signal      int
	// current is what it runs now. It is nil once the process has ended.
	current *entry
}

func (t *task) end(status syscall.WaitStatus) {
	t.exitCode = ExitCode(status)
	if status.Signaled() {
		t.signal = int(status.Signal())
	}
	t.current = nil
}

// entry is a task's time as a fork or as one program.
type entry struct {
	// program lacks what the task has, and its Parent.
	program Process
	task    *task
	parent  *entry
	// hidden is set for a wrapper, its forks, and a fork that went on to run a program.
	hidden bool
}

func (e *entry) running() bool { return e.task.current == e }

func (e *entry) listed() bool { return !e.hidden && (!e.program.Fork || e.task.exitCode > 0) }

// size is about the memory that the entry holds.
func (e *entry) size() int {
	const stringHeader = 16
	size := len(e.program.Executable) + len(e.program.Script) + len(e.program.Dir)
	for _, list := range [][]string{e.program.Argv, e.program.Env} {
		for _, text := range list {
			size += stringHeader + len(text)
		}
	}
	return size
}

// history builds a Tree from events, in bounded memory.
type history struct {
	// entries are in the order of their start, so parents come first.
	entries []*entry
	omitted int
	// added is what came since the list was last pruned.
	added usage
}

// begin adds the command's first process.
func (h *history) begin(pid int, program Process, wrapper bool) *task {
	t := &task{pid: pid, ownPID: pid, exitCode: Unfinished}
	h.add(&entry{program: program, task: t, hidden: wrapper})
	return t
}

// fork adds a copy of parent, which is nil if it was killed in the act.
func (h *history) fork(pid int, parent *task) *task {
	e := &entry{task: &task{pid: pid, ownPID: pid, exitCode: Unfinished}, hidden: true}
	if parent != nil && parent.current != nil {
		e.parent = parent.current
		e.program = e.parent.program
		e.hidden = e.parent.hidden
	}
	e.program.Fork = true
	h.add(e)
	return e.task
}

// exec notes that t runs another program.
func (h *history) exec(t *task, program Process) {
	former := t.current
	if former.program.Fork {
		former.hidden = true
	}
	h.add(&entry{program: program, task: t, parent: former})
}

func (h *history) add(e *entry) {
	e.task.current = e
	h.entries = append(h.entries, e)
	h.added.add(e)
	if h.added.full() {
		h.prune()
	}
}

// prune drops what will not be listed. What still runs is kept with its ancestors, since it may yet fail.
func (h *history) prune() {
	h.retain(func(e *entry) bool { return e.listed() || e.running() })
	kept := choose(h.entries)
	for _, e := range h.entries {
		if e.running() {
			kept.add(e)
		}
	}
	h.retain(kept.has)
	h.added = usage{}
}

// retain drops the entries that keep refuses, and passes their children to the nearest entry above that stays.
func (h *history) retain(keep func(*entry) bool) {
	for _, e := range h.entries {
		if e.parent != nil && !keep(e.parent) {
			e.parent = e.parent.parent // which came earlier, and so has been moved up already
		}
		if e.listed() && !keep(e) {
			h.omitted++
		}
	}
	h.entries = slices.DeleteFunc(h.entries, func(e *entry) bool { return !keep(e) })
}

// tree ends the history.
func (h *history) tree() Tree {
	h.retain((*entry).listed)
	h.retain(choose(h.entries).has)
	tree := Tree{Omitted: h.omitted}
	index := map[*entry]int{nil: -1}
	for i, e := range h.entries {
		index[e] = i
		p := e.program
		p.PID = e.task.ownPID
		p.Parent = index[e.parent]
		p.ExitCode = e.task.exitCode
		p.Signal = e.task.signal
		tree.Processes = append(tree.Processes, p)
	}
	return tree
}
