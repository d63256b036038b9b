package proc

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// After a command exits, its pipe is read until it has been quiet for lateWait.
// A background process that keeps writing is cut off after lateTotal, or after
// lateLimit bytes: the most that a pipe holds, so the command's own output is whole.
const (
	lateWait  = 20 * time.Millisecond
	lateLimit = 1 << 20
	lateTotal = 200 * time.Millisecond
)

// stream carries one output of a command.
//
// It is a pipe, not a file, because scripts reopen their output ("> /dev/stderr"),
// which truncates a file, and because a flood of output must not fill the disk.
type stream struct {
	r, w   *os.File
	sink   io.Writer
	output Output
	open   chan bool // whether writers were left when reading stopped
}

func newStream(sink io.Writer) (*stream, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &stream{r: r, w: w, sink: sink, open: make(chan bool, 1)}
	go func() { s.open <- s.read() }()
	return s, nil
}

// read copies the pipe until it closes or a read deadline passes, and reports
// whether it was the deadline.
func (s *stream) read() bool {
	buf := make([]byte, 64<<10)
	for {
		if _, err := s.copyOnce(buf); err != nil {
			return errors.Is(err, os.ErrDeadlineExceeded)
		}
	}
}

func (s *stream) copyOnce(buf []byte) (int, error) {
	n, err := s.r.Read(buf)
	s.output.write(buf[:n])
	if n > 0 && s.sink != nil {
		if _, err = s.sink.Write(buf[:n]); err != nil {
			_ = s.r.Close()
		}
	}
	return n, err
}

// readLate reads what is left in the pipe, and reports whether it is still open.
func (s *stream) readLate() bool {
	buf := make([]byte, 64<<10)
	var waited time.Duration
	for total := 0; total < lateLimit && waited < lateTotal; {
		before := time.Now()
		_ = s.r.SetReadDeadline(before.Add(lateWait))
		n, err := s.copyOnce(buf)
		if err != nil {
			// On a busy machine the deadline can pass before the read begins.
			if timeout := errors.Is(err, os.ErrDeadlineExceeded); !timeout || !s.readable() {
				return timeout
			}
			continue
		}
		// A full read means a backlog; time spent on it is the sink's, not the pipe's.
		total += n
		if n < len(buf) {
			waited += time.Since(before)
		}
	}
	return true
}

// finish collects the rest of the output once the command has exited. A server
// left in the background would die of a closed pipe, so with linger the pipe
// is passed to a cat that empties it for as long as anything writes to it.
func (s *stream) finish(linger bool) Output {
	_ = s.w.Close()
	_ = s.r.SetReadDeadline(time.Now())
	if <-s.open && s.readLate() && linger {
		drain := detachedShell(s.r, "command -p cat")
		if startInTurn(drain) == nil {
			go func() { _ = drain.Wait() }()
		}
	}
	_ = s.r.Close()
	return s.output
}

// readable reports whether a read would return at once.
func (s *stream) readable() (ready bool) {
	if conn, err := s.r.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			ready = n > 0
		})
	}
	return ready
}
