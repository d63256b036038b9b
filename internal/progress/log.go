package progress

import (
	"fmt"
	"io"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/tty"
)

// maxMessages bounds the messages that are printed away from a terminal. Errors are always printed.
const maxMessages = 40

// caseField is the log field in which a suite names the case that a message is about.
const caseField = "case"

// Logger returns a logger whose messages d shows, each on one line whatever names it quotes.
// In JSON they keep all their fields.
func (d *Display) Logger() zerolog.Logger {
	switch d.mode {
	case Quiet:
		return zerolog.Nop()
	case JSON:
		return zerolog.New(lockedWriter{d}).Level(zerolog.InfoLevel)
	default:
		// A hook cannot see an entry's fields, but ConsoleWriter can. Its own layout is not used.
		fields := zerolog.ConsoleWriter{Out: io.Discard, PartsOrder: []string{}, FormatPrepare: d.printEntry}
		return zerolog.New(fields).Level(zerolog.InfoLevel)
	}
}

// lockedWriter keeps log entries from mixing with each other, or with lines of progress.
type lockedWriter struct{ d *Display }

func (w lockedWriter) Write(entry []byte) (int, error) {
	w.d.mu.Lock()
	defer w.d.mu.Unlock()
	_, _ = w.d.out.Write(tty.JSON(entry)) // zerolog would report a failure on the same stderr
	return len(entry), nil
}

func (d *Display) printEntry(fields map[string]any) error {
	level, _ := fields[zerolog.LevelFieldName].(string)
	message, _ := fields[zerolog.MessageFieldName].(string)
	caseName, _ := fields[caseField].(string)
	if message == "" {
		return nil
	}
	if !strings.HasPrefix(message, caseName) {
		message = caseName + ": " + message
	}
	d.print(level, tty.Line(message))
	return nil
}

// Error shows why a command failed, even in the mode Quiet. Unlike a log message, it may take several lines.
func (d *Display) Error(err error) {
	if d.mode == JSON {
		log := d.Logger()
		log.Error().Msg(err.Error())
		return
	}
	d.print(zerolog.LevelErrorValue, tty.Message(err))
}

func (d *Display) print(level, text string) {
	switch level {
	case zerolog.LevelErrorValue:
		text = d.colours.Paint(tty.Red, "error:") + " " + text
	case zerolog.LevelWarnValue:
		text = d.colours.Paint(tty.Yellow, "warning:") + " " + text
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.messages++
	switch {
	case d.inPlace || d.messages <= maxMessages || level == zerolog.LevelErrorValue:
		d.erase()
		fmt.Fprintln(d.out, text)
	case d.messages == maxMessages+1:
		fmt.Fprintln(d.out, "(more messages are left out; --progress json has them all)")
	}
}
