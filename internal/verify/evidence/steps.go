package evidence

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// failure is a step to be explained.
type failure struct {
	observe.Step
	// later are the steps after it.
	later []observe.Step
}

// failedSteps explains each failing step by the first rule that can.
func (r *Run) failedSteps() (findings []contract.Finding) {
	rules := []func(failure) (contract.Finding, bool){
		r.missingModule, r.missingNodeModule, r.assumedDirectory, r.missingProgram, r.blockedWrite, r.waitedForInput, r.missingVariable, r.unreachable,
	}
	for i, step := range r.Steps {
		f := failure{step, r.Steps[i+1:]}
		if step.ExitCode == 0 && !r.hidesFailure(step) || step.Stopped() || IsHandOff(step, f.later) {
			continue
		}
		finding, explained := contract.Finding{}, false
		for _, rule := range rules {
			if finding, explained = rule(f); explained {
				break
			}
		}
		if explained {
			findings = append(findings, finding)
		} else if step.ExitCode != 0 || r.Baseline.Crashed(step) {
			findings = append(findings, r.plainFailure(f))
		}
	}
	return findings
}

// hidesFailure reports whether the skill may have failed in a step that ended well.
func (r *Run) hidesFailure(step observe.Step) bool {
	return slices.ContainsFunc(r.Baseline.Scripts(step.Argv), languages.All.IsShell) || hidesStatus(step) && r.Baseline.Involves(step) || foundNoPackage(step)
}

// hidesStatus reports whether a step's status may not be that of each of its commands, as with "script | tail".
func hidesStatus(step observe.Step) bool {
	at := shell.InlineScript(step.Argv)
	return at > 0 && len(shell.Commands(step.Argv)) > 1 && strings.ContainsAny(strings.ReplaceAll(strings.TrimSpace(step.Argv[at]), "&&", ""), "|;\n")
}

var failureLine = lazy.Regexp(`(?mi)^\W{0,4}(?:[\w./-]+: )?(?:\w*error|fatal)[:\]]|^\W{0,4}(?:exit(?:[ _]?(?:code|status))?|rc)[=: ]+[1-9]\d*\W*$`)

// ShowsFailure reports whether a step's output shows a failure that its status may not:
// an envelope that is not ok, or an error message where the status is that of another command.
// A traceback says whose it is, and is left to Baseline.Crashed.
func ShowsFailure(step observe.Step) bool {
	if found := Envelopes(step.Stdout); len(found) > 0 {
		if ok := EnvelopeOK(found[len(found)-1]); ok != nil && !*ok {
			return true
		}
	}
	return hidesStatus(step) && failureLine().MatchString(step.Output()) && len(frames(step.Output())) == 0
}

// IsHandOff reports whether a step is a skill stopping for its agent: exit 2,
// which is also how a usage error ends, and a resume to follow.
func IsHandOff(step observe.Step, later []observe.Step) bool {
	output := strings.ToLower(step.Output())
	if step.ExitCode != contract.ExitToAgent || strings.Contains(strings.ToLower(step.Stderr), "usage:") || strings.Contains(output, "can't open file") {
		return false
	}
	return strings.Contains(output, "resume") || strings.Contains(output, "to_agent") ||
		slices.ContainsFunc(later, func(s observe.Step) bool { return strings.Contains(s.Command, "--resume") })
}

func (r *Run) plainFailure(f failure) contract.Finding {
	command := Short(f.Step, r.Env.Dir)
	finding := contract.Finding{
		Kind: contract.KindStepFailed, Severity: contract.SeverityWarning, Subject: command,
		Message: fmt.Sprintf("`%s` exited with %d", command, f.ExitCode),
		Fix:     "If the skill's documents give or suggest this command, correct it there. No change is needed if it was the agent's own probe.",
	}
	if len(r.Baseline.Scripts(f.Argv)) > 0 && !isProbe(f.Step) {
		finding.Fix = "This ran one of the skill's scripts. Correct the script, or say in SKILL.md what it needs, unless the agent misused it."
	}
	switch f.ExitCode {
	case proc.ExitTimeout:
		finding.Message = fmt.Sprintf("`%s` timed out after %s", command, f.Timeout)
		finding.Fix = "If it needs that long, say so in SKILL.md, and give a driven agent a higher --timeout. Otherwise find out what it waits for."
	case 0:
		finding.Message = fmt.Sprintf("the skill's script failed in `%s`", command)
	}
	// A checker that finds what it looks for says so on stdout, and exits 1. Its last line is then no error message.
	if f.ExitCode == 1 && strings.TrimSpace(f.Stderr) == "" && f.Stdout != "" && !errorLine().MatchString(f.Stdout) && r.Baseline.Involves(f.Step) {
		finding.Message += ", and printed only to stdout"
		finding.Fix = "If that is how the script reports a result, say so in SKILL.md. Otherwise see its output, in the observed steps."
	} else if words := LastWords(f.Step, r.Env.Dir); words != "" && (f.Stderr != "" || r.Baseline.Involves(f.Step) || errorLine().MatchString(words)) {
		finding.Message += ": " + words
	}
	if place, ok := r.Baseline.culprit(frames(f.Output())); ok {
		finding.File, finding.Line = place.File, place.Line
		finding.Fix = "Correct the script, or have it explain what is wrong with its input."
	}
	if noModule().MatchString(f.Output()) && len(r.uninstalled().Packages) > 0 {
		finding.Fix = "The skill names that package, but it was not installed when this ran; nothing in the script needs to change."
	}
	return finding
}

var (
	errorLine = lazy.Regexp(`(?mi)^.*(?:error|exception)\b.*:.*$`)
	complaint = lazy.Regexp(`(?mi)^.*\b(?:failed to|cannot|could not|unable to)\b.*$`)
)

// LastWords returns the line of a step's output that best says why it failed.
func LastWords(step observe.Step, job string) string {
	output := cmp.Or(strings.TrimSpace(step.Stderr), step.Stdout)
	line := excerpt.LastLines(output, 1)
	for _, pattern := range []*regexp.Regexp{complaint(), errorLine()} { // the later, the surer
		if all := pattern.FindAllString(excerpt.LastLines(output, 30), -1); all != nil {
			line = all[len(all)-1]
		}
	}
	return excerpt.Clip(strings.TrimSpace(strings.ReplaceAll(line, job+"/", "")), 200)
}

// recovered reports whether the same command, or the same script, succeeded later.
func (r *Run) recovered(f failure) bool {
	// The last success of each command and of each script is looked up, not searched for, as a run may have thousands of steps.
	if r.succeeded == nil {
		r.succeeded = map[string]int{}
		for i, s := range r.Steps {
			if s.ExitCode != 0 || r.Baseline.Crashed(s) {
				continue
			}
			if r.succeeded["command "+r.commandKey(s.Argv)] = i; !isProbe(s) {
				r.succeeded["scripts "+shell.Join(r.Baseline.Scripts(s.Argv))] = i
			}
		}
	}
	at, scripts := len(r.Steps)-len(f.later)-1, r.Baseline.Scripts(f.Argv)
	return r.succeeded["command "+r.commandKey(f.Argv)] > at || len(scripts) > 0 && r.succeeded["scripts "+shell.Join(scripts)] > at
}

func isProbe(step observe.Step) bool {
	return slices.ContainsFunc(shell.Commands(step.Argv), func(c shell.Command) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains([]string{"--help", "-h", "--version", "-version"}, arg) })
	})
}

// obstructed reports whether a step that the machine stopped leaves the skill
// untested. A probe does not, nor a side step of a run that delivered.
func (r *Run) obstructed(f failure) bool {
	return r.stuck() || !r.recovered(f) && !isProbe(f.Step) && (r.Baseline.Involves(f.Step) || len(r.Artifacts) == 0)
}

var (
	noInput = lazy.Regexp(`EOFError: EOF when reading a line|/dev/tty: No such device|(?s:getpass.*EOFError)|(?s:Traceback.*\bsys\.stdin\b)`)
	// A shell's read fails without a word, so the script has to show it.
	shellRead = lazy.Regexp(`(?m)^[ \t]*read\s[^<\n]*$`)
)

func (r *Run) waitedForInput(f failure) (contract.Finding, bool) {
	place, _ := r.Baseline.culprit(frames(f.Output()))
	waited := noInput().MatchString(f.Output())
	for _, script := range r.Baseline.Scripts(f.Argv) {
		if !languages.All.IsShell(script) || f.ExitCode != 1 || f.Stderr != "" {
			continue
		}
		text := r.Baseline.text(script)
		if at := shellRead().FindStringIndex(text); at != nil {
			place, waited = Place{script, excerpt.LineAt(text, at[0])}, true
		}
	}
	if !waited {
		return contract.Finding{}, false
	}
	command := Short(f.Step, r.Env.Dir)
	return contract.Finding{
		Kind: contract.KindWaitsForInput, Severity: contract.SeverityWarning, Subject: cmp.Or(place.File, command), File: place.File, Line: place.Line,
		Message: fmt.Sprintf("`%s` asked for input, and an agent has no keyboard", command),
		Fix:     "Take the answer from a flag, and show that flag in SKILL.md.",
	}, true
}

var noNetwork = lazy.Regexp(`(?m)^.*(?:Temporary failure in name resolution|Name or service not known|nodename nor servname|Could not resolve host|Network is unreachable|getaddrinfo E(?:NOTFOUND|AI_AGAIN)|Tunnel connection failed|ERR_NAME_NOT_RESOLVED|ERR_INTERNET_DISCONNECTED|No space left on device).*$`)

// unreachable explains a step that the network, or a full disk, stopped.
func (r *Run) unreachable(f failure) (contract.Finding, bool) {
	line := noNetwork().FindString(f.Output())
	if installs(f.Step) {
		line = cmp.Or(line, jobenv.Obstacle(f.Output()))
	}
	if foundNoPackage(f.Step) {
		line = cmp.Or(line, r.indexFault)
	}
	if line == "" || f.ExitCode == 0 && !foundNoPackage(f.Step) {
		return contract.Finding{}, false
	}
	command := Short(f.Step, r.Env.Dir)
	return contract.Finding{
		Kind: contract.KindStepFailed, Severity: contract.SeverityWarning, Subject: command, Machine: r.obstructed(f),
		Message: fmt.Sprintf("`%s` could not run here: %s", command, excerpt.Clip(strings.TrimSpace(line), 200)),
		Fix:     "If the address is right, nothing in the skill needs to change; verify it again on a machine that has what this one lacks.",
	}, true
}
