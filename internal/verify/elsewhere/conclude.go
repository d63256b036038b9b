package elsewhere

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
)

// maxFindings bounds those of one condition.
const maxFindings = 10

// conclude settles an attempt by its plays, and returns its findings.
func (t *Trial) conclude(a *attempt, plain []*play) (findings []contract.Finding) {
	if a.unaffected != "" {
		a.settle(contract.ConditionHolds, a.unaffected)
		return nil
	}
	if unmet := a.plays[len(a.plays)-1].unmet; len(unmet) > 0 {
		return t.concludeInstall(a, unmet)
	}
	c := t.compare(a, plain)
	for _, b := range c.breakages[:min(len(c.breakages), maxFindings)] {
		findings = append(findings, t.findingOf(a, b))
	}
	switch {
	case len(c.breakages) > 0:
		a.settle(contract.ConditionBreaks, c.breakages[0].sentence())
	case c.obstacle != "":
		a.settle(contract.ConditionUntried, c.obstacle)
	case c.whole > 0:
		a.settle(contract.ConditionHolds, a.python.note)
	case c.partial > 0:
		a.settle(contract.ConditionHolds, "as far as the commands get without the user's files and keys")
	default:
		a.settle(contract.ConditionUntried, "no command that worked here would meet it")
	}
	return findings
}

// concludeInstall is for packages that the older Python cannot have. Only a promise makes that a fault.
func (t *Trial) concludeInstall(a *attempt, unmet []lang.Failure) (findings []contract.Finding) {
	cannot := func(f lang.Failure) string {
		detail := excerpt.Clip(strings.Join(strings.Fields(f.Detail), " "), maxQuote)
		return fmt.Sprintf("%s cannot be installed for Python %s: %s", f.Dep, a.python.ShortVersion(), detail)
	}
	a.settle(contract.ConditionUntried, cannot(unmet[0]))
	for _, f := range unmet {
		if !a.python.promised || f.Reason != contract.SkipPipFailed || f.Machine || f.OnlyDocumented && !f.Prescribed {
			continue
		}
		a.settle(contract.ConditionBreaks, cannot(f))
		found := t.newFinding(a, cannot(f), t.filler(a, "its requirements", "").Replace(a.Fix))
		found.File = f.File
		found.Line = f.Line
		findings = append(findings, found)
	}
	return findings
}

func (t *Trial) findingOf(a *attempt, b breakage) contract.Finding {
	script := cmp.Or(b.crashedIn, b.script, "the script")
	fix := t.filler(a, script, b.command).Replace(a.Fix)
	cause := script
	for name, mended := range map[string]string{"{quoted}": b.quoted(), "{launched}": t.launched(b)} {
		if mended != "" && strings.Contains(a.CommandFix, name) {
			fix = strings.Replace(a.CommandFix, name, mended, 1)
			cause = "documents"
		}
	}
	f := t.newFinding(a, b.sentence(), fix)
	f.File = b.File
	f.Line = b.Line
	f.Diff = b.diff
	f.Cause = strings.Join([]string{string(f.Kind), a.Name, cause}, ":")
	return f
}

func (t *Trial) newFinding(a *attempt, seen, fix string) contract.Finding {
	return contract.Finding{
		Kind:     finding.BreaksElsewhere.Name,
		Severity: finding.BreaksElsewhere.SeverityWhen(a.python.promised),
		Subject:  a.Name,
		Message:  "for " + t.filler(a, "", "").Replace(a.Users) + ", " + seen,
		Fix:      fix,
	}
}

// filler fills in the texts of a condition.
func (t *Trial) filler(a *attempt, script, command string) *strings.Replacer {
	return strings.NewReplacer(
		"{script}", script,
		"{command}", command,
		"{python}", t.Env.Python.ShortVersion(),
		"{old}", a.python.ShortVersion(),
	)
}

// sentence names the command, and says what was seen.
func (b breakage) sentence() string {
	return fmt.Sprintf("`%s` %s", excerpt.Clip(b.command, maxQuote), b.describe())
}

// quoted returns the first path that the command leaves unquoted, in quotes; or "".
func (b breakage) quoted() string {
	if b.start == nil || len(b.start.Unquoted) == 0 {
		return ""
	}
	word := b.start.Unquoted[0]
	if folder, rest, found := strings.Cut(word, "/"); found && strings.ContainsAny(rest, `*?"'`) {
		return `"` + folder + `"/` + rest
	}
	return `"` + word + `"`
}

// launched returns the command with an interpreter before its script, if it has none and could not start; or "".
func (t *Trial) launched(b breakage) string {
	if b.start == nil || b.start.Line.Command == nil || !b.start.Line.Command.Direct {
		return ""
	}
	interpreter := shell.Unwrap(shell.Shebang(t.Run.Skill.Shebang(b.script)))
	if len(interpreter) == 0 {
		interpreter = []string{"bash"}
	}
	interpreter[0] = path.Base(interpreter[0])
	words := b.start.Line.Example.Spelt
	at := len(words) - len(b.start.Line.Command.Args) - 1
	return strings.Join(slices.Concat(words[:at], interpreter, words[at:]), " ")
}
