package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

// printFixed has a line for each change. One that several findings asked for stands at the first.
func printFixed(w io.Writer, fixed []contract.Fixed) {
	colours := tty.PaletteFor(w)
	said := map[[3]string]bool{}
	for _, f := range fixed {
		change := [3]string{f.Skill, f.Files[0], f.Done}
		if !said[change] {
			place := fmt.Sprintf("%s:%d:", tty.Line(filepath.Join(f.Skill, f.File)), f.Line)
			fmt.Fprintf(w, "%s %s %s: %s\n",
				colours.Paint(tty.Bold, place), colours.Paint(tty.Green, "fixed"), f.Kind, tty.Line(f.Done))
		}
		said[change] = true
	}
}

// printFixSummary says what --fix has done, or else what it would do.
func printFixSummary(w io.Writer, result contract.Lint) {
	files := map[string]bool{}
	for _, f := range result.Fixed {
		for _, file := range f.Files {
			files[filepath.Join(f.Skill, file)] = true
		}
	}
	fixable := 0
	for _, s := range result.Skills {
		fixable += countFixable(s.Findings)
	}
	switch {
	case len(files) > 0:
		fmt.Fprintf(w, "--fix changed %s.\n", count(len(files), "file"))
	case result.Fixed != nil:
		fmt.Fprintln(w, "--fix changed nothing.")
	case fixable > 0:
		fmt.Fprintf(w, "--fix would mend %s; --diff shows how.\n", count(fixable, "finding"))
	}
}

// countFixable counts the faults of which every finding has a fix.
func countFixable(findings []contract.Finding) int {
	remains := map[string]bool{}
	for _, f := range findings {
		remains[f.Cause] = remains[f.Cause] || !f.Fixable
	}
	faults := slices.DeleteFunc(finding.Group(findings), func(f finding.Fault) bool { return remains[f.Cause] })
	return len(faults)
}
