package main

import (
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/tty"
)

// fixFlags are those of lint that mend findings.
type fixFlags struct {
	Fix  bool `help:"Make each fix that has one right form, and report what is left."`
	Diff bool `help:"Write nothing, and print those fixes as a patch for git apply."`
}

func (l *lintCmd) fixMode() (lint.FixMode, error) {
	switch {
	case l.Diff && l.UpdateBaseline:
		return 0, contract.Errorf(contract.CodeUsage, "--diff writes nothing, so leave out --update-baseline")
	case l.Diff && l.GitHub:
		return 0, contract.Errorf(contract.CodeUsage, "--diff prints only a patch, so leave out --github")
	case l.Diff:
		return lint.ShowFixes, nil
	case l.Fix:
		return lint.WriteFixes, nil
	}
	return lint.NoFix, nil
}

// text prints a result for people. With --diff, w gets only the patch.
func (f fixFlags) text(out *console, result contract.Lint) func(w io.Writer) error {
	return func(w io.Writer) error {
		if !f.Diff {
			return report.Lint(w, result)
		}
		patch := result.Diff
		if tty.IsTerminal(w) {
			patch = tty.Plain(patch)
		}
		_, err := io.WriteString(w, patch)
		if out.textOnStderr() {
			_ = report.Lint(out.stderr, result) // the patch is the result
		}
		return err
	}
}
