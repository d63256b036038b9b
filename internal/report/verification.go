package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

// Result prints the end of a verification for whoever is watching.
// The findings come from the details, since those of the result are bounded.
func Result(w io.Writer, r *contract.Result, d *Details) error {
	printGravest(w, "", d.Findings)
	d.printUnmet(w, "", d.Findings)
	printConditions(w, r.Conditions)
	d.printCoverage(w)
	printTrace(w, traceLimit(d.Scope))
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
	fmt.Fprintf(&b, "- Skill: %s\n", markdown(facts.Skill))
	if facts.Source != "" {
		fmt.Fprintf(&b, "- Source: %s\n", markdown(facts.Source))
	}
	if facts.Case != "" {
		fmt.Fprintf(&b, "- Case: %s\n", markdown(facts.Case))
	}
	fmt.Fprintf(&b, "- Demand: %s\n", markdown(shorten(facts.Demand, 500)))
	fmt.Fprintf(&b, "- Verdict: **%s** (%s)\n", facts.Verdict, markdown(facts.Reason))
	if facts.Evidence == contract.EvidenceObserved {
		fmt.Fprintf(&b, "- Evidence: observed (%s)\n", count(len(facts.ObservedSteps), "command"))
	} else {
		b.WriteString("- Evidence: self_reported " +
			"(no command went through exec; packages and files were still compared)\n")
	}
	if n := len(facts.Unobserved); n > 0 {
		fmt.Fprintf(&b, "- Not observed: %s that the agent ran without exec\n", count(n, "command"))
	}
	ScopeOf(facts).markdown(&b)
	fmt.Fprintf(&b, "- Sandbox: %s\n", markdown(strings.TrimSuffix(facts.Sandbox+"; "+facts.SandboxNote, "; ")))
	installed := strings.Join(slices.Concat(facts.Install.Installed, facts.Install.InstalledNode), ", ")
	fmt.Fprintf(&b, "- Installed by the runner: %s\n", cmp.Or(markdown(installed), "nothing"))

	b.WriteString("\n### Findings\n\n")
	if len(facts.Findings) == 0 {
		b.WriteString("None.\n")
	}
	markdownFaults(&b, finding.Group(facts.Findings), nil)

	var g grid
	g.add(0, facts.Skill, facts.Conditions)
	g.markdown(&b)

	if len(facts.ObservedSteps) > 0 {
		b.WriteString("\n### Observed commands\n\n")
		markdownSteps(&b, facts.ObservedSteps)
	}
	return b.String()
}

// ReadVerifiedFacts returns what the text of VerifiedFacts says of a job. Early releases named no case.
func ReadVerifiedFacts(text string) (skill, casePath string, verdict contract.Verdict) {
	field := func(name string) string {
		_, rest, _ := strings.Cut(text, "\n- "+name+": ")
		line, _, _ := strings.Cut(rest, "\n")
		return line
	}
	word, _, _ := strings.Cut(strings.TrimPrefix(field("Verdict"), "**"), "*")
	return markdownUnescapes.Replace(field("Skill")), markdownUnescapes.Replace(field("Case")), contract.Verdict(word)
}

func markdownSteps(w io.Writer, steps []contract.ObservedStep) {
	const maxSteps = 50
	for i, step := range steps[:min(len(steps), maxSteps)] {
		fmt.Fprintf(w, "%d. %s exited with %d", i+1, codeSpan(shorten(step.Command, 300)), step.ExitCode)
		if failure := hiddenFailure(step); failure != "" {
			fmt.Fprintf(w, ", but %s", markdown(failure))
		}
		fmt.Fprintln(w)
	}
	if rest := len(steps) - maxSteps; rest > 0 {
		fmt.Fprintf(w, "\nAnd %d more.\n", rest)
	}
}
