package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// Findings prints findings as a compiler would, each with its fix. Their files are given below dir.
func Findings(w io.Writer, dir string, findings []contract.Finding) {
	indentedFindings(w, "", dir, findings)
}

func indentedFindings(w io.Writer, indent, dir string, findings []contract.Finding) {
	colours := tty.PaletteFor(w)
	for i, f := range findings {
		place := ""
		if f.File != "" {
			place = colours.Paint(tty.Bold, tty.Line(placeOf(dir, f))+":") + " "
		}
		severity := colours.Paint(severityStyles[f.Severity], string(f.Severity))
		fmt.Fprintf(w, "%s%s %s: %s\n", indent+place, severity, f.Kind, tty.Line(f.Message))
		// Findings in a row that share a fix get it once, after the last.
		shared := i+1 < len(findings) && findings[i+1].Fix == f.Fix && findings[i+1].Severity == f.Severity
		if f.Severity != contract.SeverityNote && !shared {
			fmt.Fprintf(w, "%s    %s %s\n", indent, colours.Paint(tty.Dim, "fix:"), tty.Line(f.Fix))
		}
	}
}

func placeOf(dir string, f contract.Finding) string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", filepath.Join(dir, f.File), f.Line)
	}
	return filepath.Join(dir, f.File)
}

// Result prints the end of a verification for whoever is watching.
func Result(w io.Writer, r *contract.Result) error {
	Findings(w, "", r.Findings)
	if r.Omitted > 0 {
		fmt.Fprintf(w, "... and %s in the report\n", count(r.Omitted, "more finding"))
	}
	if r.Agent != nil {
		printAgent(w, *r.Agent)
	}
	fmt.Fprintf(w, "%s: %s\n", paintVerdict(tty.PaletteFor(w), r.Verdict), tty.Line(r.Reason))
	_, err := fmt.Fprintf(w, "report: %s\n", tty.Line(r.ReportPath))
	return err
}

// VerifiedFacts returns the runner's own part of a report, in Markdown.
func VerifiedFacts(facts *contract.Facts) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## Verified facts\n\nWritten by %s from what it saw, not by the agent.\n\n", contract.Tool)
	fmt.Fprintf(&b, "- Skill: %s\n- Demand: %s\n", markdown(facts.Skill), markdown(shorten(facts.Demand, 500)))
	fmt.Fprintf(&b, "- Verdict: **%s** (%s)\n", facts.Verdict, markdown(facts.Reason))
	if facts.Evidence == contract.EvidenceObserved {
		fmt.Fprintf(&b, "- Evidence: observed (%s)\n", count(len(facts.ObservedSteps), "command"))
	} else {
		b.WriteString("- Evidence: self_reported (no command went through exec; packages and files were still compared)\n")
	}
	if n := len(facts.Unobserved); n > 0 {
		fmt.Fprintf(&b, "- Not observed: %s that the agent ran without exec\n", count(n, "command"))
	}
	fmt.Fprintf(&b, "- Sandbox: %s\n", markdown(strings.TrimSuffix(facts.Sandbox+"; "+facts.SandboxNote, "; ")))
	installed := strings.Join(slices.Concat(facts.Install.Installed, facts.Install.InstalledNode), ", ")
	fmt.Fprintf(&b, "- Installed by the runner: %s\n", cmp.Or(markdown(installed), "nothing"))

	b.WriteString("\n### Findings\n\n")
	if len(facts.Findings) == 0 {
		b.WriteString("None.\n")
	}
	markdownFindings(&b, facts.Findings)

	const maxSteps = 50
	if len(facts.ObservedSteps) > 0 {
		b.WriteString("\n### Observed commands\n\n")
	}
	for i, step := range facts.ObservedSteps {
		if i == maxSteps {
			fmt.Fprintf(&b, "\nAnd %d more.\n", len(facts.ObservedSteps)-i)
			break
		}
		fmt.Fprintf(&b, "%d. %s exited with %d\n", i+1, codeSpan(shorten(step.Command, 300)), step.ExitCode)
	}
	return b.String()
}

func markdownFindings(w io.Writer, findings []contract.Finding) {
	for _, f := range findings {
		place := ""
		if f.File != "" {
			place = " at " + codeSpan(placeOf("", f))
		}
		fmt.Fprintf(w, "- **%s** `%s`%s: %s\n", f.Severity, f.Kind, place, markdown(f.Message))
		fmt.Fprintf(w, "  - Fix: %s\n", markdown(f.Fix))
	}
}
