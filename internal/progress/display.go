// Package progress shows on stderr what a command is doing: the stage that it is
// in, and its log messages. On a terminal one status line is redrawn in place.
// Elsewhere the output is a bounded number of lines, or JSON Lines.
package progress

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/tty"
)

// Mode is a value of --progress.
type Mode string

// Modes.
const (
	Auto  Mode = "auto"
	Human Mode = "human"
	Agent Mode = "agent" // as Human, but never redrawn or coloured
	JSON  Mode = "json"
	Quiet Mode = "quiet"
)

const (
	redrawEvery = 200 * time.Millisecond
	// Away from a terminal, a long stage gets a line after firstReminder, and
	// then at doubling intervals, so that the log stays short.
	firstReminder   = 2 * time.Second
	reminderColumns = 160
)

// Display shows a command's progress and messages. It is safe for concurrent use.
type Display struct {
	mode    Mode
	inPlace bool
	colours tty.Palette

	mu           sync.Mutex
	out          io.Writer
	stage        stage
	began        time.Time // of the stage
	nextReminder time.Duration
	timer        *time.Timer // nil unless a stage is being shown
	drawn        bool        // whether the status line is on the terminal
	messages     int
}

var _ flow.Progress = (*Display)(nil)

// New returns a Display that writes to out. Close it before printing a result.
func New(out io.Writer, mode Mode) *Display {
	d := &Display{out: out, mode: mode}
	if (mode == Auto || mode == Human) && tty.IsTerminal(out) {
		d.inPlace = true
		d.colours = tty.PaletteFor(out)
	}
	return d
}

// Stage implements flow.Progress.
func (d *Display) Stage(name string, step, steps int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stage = stage{Name: name, Step: step, Steps: steps}
	d.began = time.Now()
	d.nextReminder = firstReminder
	if d.mode == JSON {
		d.encode(0)
	}
	if d.timer == nil && d.mode != Quiet {
		d.timer = time.AfterFunc(redrawEvery, d.tick)
	}
}

// Count implements flow.Progress.
func (d *Display) Count(done, reused, total int) {
	if total <= 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	moved := done != d.stage.Done || total != d.stage.Total
	elapsed := time.Since(d.began)
	d.stage.count(done, reused, total, elapsed)
	if d.mode == JSON && moved {
		d.encode(elapsed)
	}
}

// Status implements flow.Progress.
func (d *Display) Status(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stage.Status = text
}

// Close takes the status line away. Messages can still be logged after it.
func (d *Display) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	d.erase()
}

func (d *Display) tick() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer == nil { // closed while this call waited for the lock
		return
	}
	d.timer.Reset(redrawEvery)
	elapsed := time.Since(d.began)
	if d.inPlace {
		d.redraw(elapsed)
	} else if elapsed >= d.nextReminder {
		d.remind(elapsed)
	}
}

func (d *Display) redraw(elapsed time.Duration) {
	line := tty.Fit(d.stage.line(elapsed), tty.Width(d.out)-1)
	fmt.Fprint(d.out, "\r", d.colours.Paint(tty.Dim, line), "\x1b[K")
	d.drawn = true
}

func (d *Display) erase() {
	if d.drawn {
		fmt.Fprint(d.out, "\r\x1b[K")
		d.drawn = false
	}
}

// remind says that the stage is still going on.
func (d *Display) remind(elapsed time.Duration) {
	d.nextReminder *= 2
	if d.mode == JSON {
		d.encode(elapsed)
		return
	}
	fmt.Fprintln(d.out, tty.Fit(d.stage.line(elapsed), reminderColumns))
}

// encode prints the stage as a line of JSON, in the shape of a log entry.
func (d *Display) encode(elapsed time.Duration) {
	entry := d.stage
	entry.Level = "info"
	entry.ElapsedMS = elapsed.Milliseconds()
	encoded, _ := json.Marshal(entry) // it has only strings and numbers
	fmt.Fprintf(d.out, "%s\n", tty.JSON(encoded))
}
