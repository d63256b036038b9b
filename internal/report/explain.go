package report

import (
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// finders word where a kind is found.
var finders = map[string]string{
	"lint":       "reading (lint, smoke and the four steps)",
	"run":        "running (smoke or the four steps)",
	"replay":     "--replay",
	"gate":       "gate",
	"conditions": "--conditions",
}

// Kind prints an entry of the catalogue.
func Kind(w io.Writer, k contract.ExplainedKind) error {
	const indent = "          "
	colours := tty.PaletteFor(w)
	var text strings.Builder
	field := func(label, value string) {
		label = colours.Paint(tty.Dim, fmt.Sprintf("%-*s", len(indent), label))
		fmt.Fprintln(&text, tty.Wrap(label+value, indent, tty.Width(w)))
	}
	fmt.Fprintf(&text, "%s\n\n", tty.Wrap(colours.Paint(tty.Bold, string(k.Kind)+":")+" "+k.Summary, "  ", tty.Width(w)))
	field("Example", k.Example)
	field("Fix", k.Fix)
	if k.ErrorWhen == "" {
		field("Severity", string(k.Severity))
	} else {
		field("Severity", "warning, or error if: "+k.ErrorWhen)
	}
	var foundBy []string
	for _, name := range k.FoundBy {
		foundBy = append(foundBy, finders[name])
	}
	field("Found by", strings.Join(foundBy, "; "))
	_, err := io.WriteString(w, text.String())
	return err
}

// Kinds prints a line for each entry of the catalogue.
func Kinds(w io.Writer, kinds []contract.ExplainedKind) error {
	nameWidth := 0
	for _, k := range kinds {
		nameWidth = max(nameWidth, len(k.Kind))
	}
	for _, k := range kinds {
		line := fmt.Sprintf("%-*s  %s", nameWidth, k.Kind, k.Summary)
		if width := tty.Width(w); width > 0 {
			line = shorten(line, width-1)
		}
		fmt.Fprintln(w, line)
	}
	_, err := fmt.Fprintf(w, "\nFor an example and the fix: %s explain KIND\n", contract.Tool)
	return err
}
