package proc

import (
	"os/exec"
	"runtime"
	"sync"
	"syscall"

	"skill-publish-verify/internal/sys/trace"
)

// starting lets one process start at a time. Until it runs its program, a child holds every file that was open at its
// fork, and a script that another job was writing just then cannot be run: "Text file busy" (go.dev/issue/22315).
var starting sync.Mutex

func startInTurn(cmd *exec.Cmd) error {
	starting.Lock()
	defer starting.Unlock()
	return cmd.Start()
}

// child is a command that has started.
type child struct {
	pid          int
	traceRefused string
	// done is closed when it has exited. The fields below are set by then.
	done     chan struct{}
	exitCode int
	tree     *trace.Tree
	err      error
}

// start starts the command that newCmd makes. It calls newCmd again if the first cannot be traced.
func (c Command) start(newCmd func() *exec.Cmd) (*child, error) {
	ch := &child{done: make(chan struct{})}
	started := make(chan error)
	// The parent-death signal belongs to the thread that forked, so that thread is held until the child exits.
	// Nothing but its end frees a thread from Landlock or seccomp, or the processes that it traces from it.
	onThread := onLockedThread
	if c.Trace || c.Sandbox.Kind == SandboxLandlock || c.Sandbox.filtersSockets() {
		onThread = onDisposableThread
	}
	go onThread(func() {
		defer close(ch.done)
		if c.Sandbox.filtersSockets() {
			release, err := sealThread(c.Sandbox)
			if err != nil {
				started <- err
				return
			}
			defer release()
		}
		wait, err := c.launch(ch, newCmd)
		started <- err
		if err == nil {
			wait()
		}
	})
	return ch, <-started
}

// launch starts ch from the calling thread, and returns the function that waits for it there.
func (c Command) launch(ch *child, newCmd func() *exec.Cmd) (wait func(), err error) {
	if c.Sandbox.Kind == SandboxLandlock {
		if err := landlockThread(c.Sandbox); err != nil {
			return nil, err
		}
	}
	if c.Trace {
		cmd := newCmd()
		tracer, err := trace.Start(cmd, startInTurn, len(c.wrapper()) > 0)
		if err == nil {
			ch.pid = cmd.Process.Pid
			return func() { ch.waitTraced(tracer) }, nil
		}
		ch.traceRefused = err.Error()
	}
	cmd := newCmd()
	if err := startInTurn(cmd); err != nil {
		return nil, err
	}
	ch.pid = cmd.Process.Pid
	return func() { ch.wait(cmd) }, nil
}

func (ch *child) wait(cmd *exec.Cmd) {
	err := cmd.Wait()
	if cmd.ProcessState == nil {
		ch.err = err
		return
	}
	ch.exitCode = trace.ExitCode(cmd.ProcessState.Sys().(syscall.WaitStatus))
}

func (ch *child) waitTraced(tracer *trace.Tracer) {
	status, tree, err := tracer.Wait()
	if err != nil {
		ch.err = err
		return
	}
	ch.exitCode = trace.ExitCode(status)
	ch.tree = &tree
}

func onLockedThread(f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	f()
}

// onDisposableThread runs f on a thread that ends with the calling goroutine.
func onDisposableThread(f func()) {
	runtime.LockOSThread()
	if !onMainThread() {
		f()
		return
	}
	// Go never ends the main thread. While this goroutine holds it, another gets a different one.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onDisposableThread(func() {
		close(moved)
		f()
	})
	<-moved
}
