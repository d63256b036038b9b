package report

import (
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// Initialized prints what init did, and what is left to do.
func Initialized(w io.Writer, result contract.Initialized) error {
	colours := tty.PaletteFor(w)
	var text strings.Builder
	wrapped := func(line string) { fmt.Fprintln(&text, tty.Wrap(line, "     ", tty.Width(w))) }
	wrapped(fmt.Sprintf("%s in %s", count(result.Skills, "skill"), tty.Line(result.Root)))
	for _, name := range result.Written {
		wrapped(colours.Paint(tty.Green, "wrote") + " " + tty.Line(name))
	}
	for _, name := range result.Kept {
		wrapped(colours.Paint(tty.Dim, "kept") + "  " + tty.Line(name))
	}
	if result.Baselined > 0 {
		wrapped(fmt.Sprintf("The baseline accepts %s of today; lint --no-baseline shows what it holds.",
			count(result.Baselined, "fault")))
	}
	for _, note := range result.Notes {
		wrapped(colours.Paint(tty.Yellow, "note:") + " " + tty.Line(note))
	}
	text.WriteString("\nNext:\n")
	for i, step := range result.Next {
		words, command, hasCommand := strings.Cut(step, "\n")
		wrapped(fmt.Sprintf("  %d. %s", i+1, tty.Line(words)))
		if hasCommand { // on one line, so that it can be copied
			fmt.Fprintln(&text, "      ", colours.Paint(tty.Bold, tty.Line(command)))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
