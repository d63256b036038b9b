package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownTracees makes wait report the tracees of the calling thread and nothing else. Other goroutines may have
// started children on this thread earlier: WCLONE passes over those, and has no effect on a tracee.
const ownTracees = unix.WNOTHREAD | unix.WCLONE

// Tracer follows one command.
type Tracer struct {
	cmd *exec.Cmd
	// tasks has every live thread by its ID. The threads of a process share one value.
	tasks     map[int]*task
	history   history
	inspector *inspector
}

func newTracer(cmd *exec.Cmd) *Tracer {
	return &Tracer{cmd: cmd, tasks: map[int]*task{}, inspector: newInspector(cmd.Environ())}
}

// event is a thread's stop or end.
type event struct {
	tid    int
	status syscall.WaitStatus
}

// Wait follows the command until its first process ends, and returns the status of that.
func (t *Tracer) Wait() (syscall.WaitStatus, Tree, error) {
	defer func() { _ = t.cmd.Process.Release() }()
	for {
		events, err := pendingEvents()
		if err != nil {
			return 0, Tree{}, fmt.Errorf("waiting for a traced command: %w", err)
		}
		var last *event
		for _, e := range events {
			if e.status.Stopped() {
				t.stopped(e)
				continue
			}
			t.ended(e)
			if e.tid == t.cmd.Process.Pid {
				last = &e
			}
		}
		if last != nil {
			return last.status, t.history.tree(), nil
		}
	}
}

// pendingEvents waits for an event, and returns all that there are. The kernel
// reports the newest tracee first, so taken one by one a busy tracee could starve the others.
func pendingEvents() ([]event, error) {
	e, err := wait(-1, ownTracees)
	if err != nil {
		return nil, err
	}
	var events []event
	for err == nil && e.tid > 0 {
		events = append(events, e)
		e, err = wait(-1, ownTracees|unix.WNOHANG)
	}
	return events, nil
}

// stopped notes why a thread stopped, and lets it do what it would have done untraced.
func (t *Tracer) stopped(e event) {
	t.adopt(e.tid)
	request := unix.PTRACE_CONT
	signal := 0
	switch int(e.status >> 16) {
	case 0:
		signal = int(e.status.StopSignal())
	case unix.PTRACE_EVENT_STOP:
		// SIGTRAP marks a new thread or the end of a stop. Any other signal stopped the process until SIGCONT.
		if e.status.StopSignal() != unix.SIGTRAP {
			request = unix.PTRACE_LISTEN
		}
	case unix.PTRACE_EVENT_FORK, unix.PTRACE_EVENT_VFORK, unix.PTRACE_EVENT_CLONE:
		if child, err := unix.PtraceGetEventMsg(e.tid); err == nil {
			t.adopt(int(child))
		}
	case unix.PTRACE_EVENT_EXEC:
		t.executed(e.tid)
	}
	_ = ptrace(request, e.tid, signal) // it fails if the thread was killed meanwhile, which is reported next
}

// adopt places a thread in the tree, if it is new. Its own first stop and that of its maker come in
// either order. At the earlier one the maker has not yet moved on, so /proc still has the right parent.
func (t *Tracer) adopt(tid int) {
	if t.tasks[tid] != nil {
		return
	}
	status := t.inspector.read(tid, "status")
	pid := statusField(status, "Tgid")
	switch {
	case statusField(status, "TracerPid") == 0: // its end has been reported already
	case pid != tid:
		t.tasks[tid] = t.tasks[pid]
	default:
		t.tasks[tid] = t.history.fork(pid, t.tasks[statusField(status, "PPid")])
		t.tasks[tid].ownPID = cmp.Or(statusField(status, "NStgid"), pid)
	}
}

func (t *Tracer) executed(pid int) {
	// A thread that runs a program takes the ID of the process, and no end is reported for its own.
	if former, err := unix.PtraceGetEventMsg(pid); err == nil && int(former) != pid {
		delete(t.tasks, int(former))
	}
	program := t.inspector.program(pid)
	if task := t.tasks[pid]; task != nil {
		t.history.exec(task, program)
	}
	_ = unix.PtraceSetOptions(pid, optionsFor(program))
}

func (t *Tracer) ended(e event) {
	// The first thread is reported last, with the status of the whole process.
	if task := t.tasks[e.tid]; task != nil && task.pid == e.tid {
		task.end(e.status)
	}
	delete(t.tasks, e.tid)
}

func wait(pid, flags int) (event, error) {
	for {
		var status syscall.WaitStatus
		tid, err := syscall.Wait4(pid, &status, flags, nil)
		if !errors.Is(err, syscall.EINTR) {
			return event{tid, status}, err
		}
	}
}

// ptrace makes a request with a number as its data, which package unix offers for only some.
func ptrace(request, tid, data int) error {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, uintptr(data), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
