package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/tty"
)

// Modes of showing progress.
const (
	ModeAuto  = "auto"
	ModeHuman = "human"
	ModeAgent = "agent"
	ModeJSON  = "json"
	ModeQuiet = "quiet"
)

const (
	redrawEvery = 200 * time.Millisecond
	// Away from a terminal, a stage that lasts is mentioned after firstBeat,
	// and then at doubling intervals, so that the log stays short.
	firstBeat = 2 * time.Second
	maxLines  = 40
)

// event is a log entry as Progress reads it. One with a stage starts that
// stage; one at debug level says what the stage is doing just now, and with a
// total how far it has got; any other is a line for the user.
type event struct {
	Level   string `json:"level"`
	Message string `json:"message,omitempty"`
	Stage   string `json:"stage,omitempty"`
	Step    int    `json:"step,omitempty"`
	Steps   int    `json:"steps,omitempty"`
	Done    int    `json:"done,omitempty"`
	Total   int    `json:"total,omitempty"`
	// Reused is how many of those done took no time, being from an earlier run.
	Reused    int    `json:"reused,omitempty"`
	ElapsedMS int64  `json:"elapsed_ms,omitempty"`
	LeftMS    int64  `json:"estimated_left_ms,omitempty"`
	Case      string `json:"case,omitempty"`
}

// Progress shows a command's log: in place on a terminal, and otherwise as a bounded number of lines.
type Progress struct {
	mu      sync.Mutex
	out     io.Writer
	mode    string
	inPlace bool
	colours tty.Palette

	stage    event
	began    time.Time
	nextBeat time.Duration
	drawn    bool
	lines    int
	timer    *time.Timer
}

// NewProgress returns a Progress that writes to out. Close it before printing a result.
func NewProgress(out io.Writer, mode string) *Progress {
	inPlace := (mode == ModeAuto || mode == ModeHuman) && tty.Width(out) > 0
	return &Progress{out: out, mode: mode, inPlace: inPlace, colours: tty.PaletteFor(out)}
}

// Logger returns the logger whose entries p shows.
func (p *Progress) Logger() zerolog.Logger {
	if p.mode == ModeQuiet {
		return zerolog.Nop()
	}
	return zerolog.New(p)
}

// Write takes one entry from zerolog.
func (p *Progress) Write(entry []byte) (int, error) {
	var e event
	if err := json.Unmarshal(entry, &e); err != nil {
		return 0, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case e.Level == zerolog.LevelDebugValue:
		if p.stage.Message = e.Message; e.Total > 0 {
			p.advance(e)
		}
		return len(entry), nil
	case e.Stage != "":
		p.startStage(e)
	}
	switch {
	case p.mode == ModeJSON:
		_, _ = p.out.Write(entry)
	case e.Stage == "":
		p.print(e)
	}
	return len(entry), nil
}

// Stage starts a stage.
func (p *Progress) Stage(name string, step, steps int) {
	log := p.Logger()
	log.Info().Str("stage", name).Int("step", step).Int("steps", steps).Send()
}

// Count says how much of the stage's work is done.
func (p *Progress) Count(done, reused, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if total > 0 {
		p.advance(event{Done: done, Reused: reused, Total: total})
	}
}

// Status says what the stage is doing.
func (p *Progress) Status(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage.Message = text
}

func (p *Progress) startStage(e event) {
	p.stage, p.began, p.nextBeat = e, time.Now(), firstBeat
	if p.timer == nil {
		p.timer = time.AfterFunc(redrawEvery, p.tick)
	}
}

// advance takes a stage's counts, and estimates the time left from its pace so far.
func (p *Progress) advance(e event) {
	moved := e.Done != p.stage.Done || e.Total != p.stage.Total
	p.stage.Done, p.stage.Total, p.stage.Reused, p.stage.LeftMS = e.Done, e.Total, e.Reused, 0
	elapsed := time.Since(p.began).Milliseconds()
	if worked := e.Done - e.Reused; worked > 0 {
		p.stage.LeftMS = elapsed * int64(e.Total-e.Done) / int64(worked)
	}
	if p.mode == ModeJSON && moved {
		counts := p.stage
		counts.ElapsedMS = elapsed
		_ = json.NewEncoder(p.out).Encode(counts)
	}
}

func (p *Progress) print(e event) {
	text := tty.Plain(e.Message)
	if e.Case != "" && !strings.HasPrefix(text, e.Case) {
		text = tty.Line(e.Case) + ": " + text
	}
	switch e.Level {
	case zerolog.LevelErrorValue:
		text = p.colours.Paint(tty.Red, "error:") + " " + text
	case zerolog.LevelWarnValue:
		text = p.colours.Paint(tty.Yellow, "warning:") + " " + text
	}
	if p.lines++; p.lines > maxLines && e.Level != zerolog.LevelErrorValue && !p.inPlace {
		if p.lines > maxLines+1 {
			return
		}
		text = "(more messages are left out; --progress json has them all)"
	}
	p.erase()
	fmt.Fprintln(p.out, text)
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(redrawEvery)
	elapsed := time.Since(p.began)
	status := fmt.Sprintf("[%d/%d] %s %s", p.stage.Step, p.stage.Steps, p.stage.Stage, elapsed.Truncate(time.Second))
	if p.stage.Total > 0 {
		status += fmt.Sprintf("  %d/%d done", p.stage.Done, p.stage.Total)
	}
	if p.stage.LeftMS >= 1000 {
		status += ", about " + tty.Duration(time.Duration(p.stage.LeftMS)*time.Millisecond) + " left"
	}
	if p.stage.Message != "" {
		status += "  " + tty.Line(p.stage.Message)
	}
	switch {
	case p.inPlace:
		fmt.Fprint(p.out, "\r", p.colours.Paint(tty.Dim, tty.Fit(status, tty.Width(p.out)-1)), "\x1b[K")
		p.drawn = true
	case elapsed < p.nextBeat:
	case p.mode == ModeJSON:
		beat := p.stage
		beat.ElapsedMS, p.nextBeat = elapsed.Milliseconds(), 2*p.nextBeat
		_ = json.NewEncoder(p.out).Encode(beat)
	default:
		p.nextBeat *= 2
		fmt.Fprintln(p.out, tty.Fit(status, 160))
	}
}

func (p *Progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.drawn = false
	}
}

// Close takes the status line away. Messages can still be logged after it.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}
