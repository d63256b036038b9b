package rules

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/smoke"
)

// stop says how far a documented command got that did not end well, through no fault of the skill.
type stop struct {
	reached contract.Reached
	reason  string
}

var (
	// saysLack matches a script's own words for something that it was not given.
	saysLack = lazy.Regexp(`(?i)no such file|can't open|cannot (?:open|find|read|access)|not (?:found|exist|set|a ` +
		`(?:valid )?(?:file|dir|git))|n't exist|could(?: not|n't) (?:find|open|read|connect|fetch)|` +
		`connection (?:refused|error)|fetch failed|max retries|urlopen error|timed out`)
	fileName = lazy.Regexp(`/|\.[A-Za-z]\w{0,9}$|^\.\.?$|\*`)
)

// wantBehind returns how far a documented command got, if what stopped it is no fault. Otherwise it returns no reason.
func (in *inquiry) wantBehind(f failure) stop {
	if f.step.TimedOut() && (f.call == nil || f.call.ending != crashed) {
		if f.step.Exceeded != "" {
			return stop{in.got(f), "it was stopped at " + f.step.Exceeded}
		}
		return stop{in.got(f), fmt.Sprintf("it was still running after %s", f.step.Timeout)}
	}
	if reason := in.knownWant(f); reason != "" {
		return stop{in.got(f), reason}
	}
	c := f.call
	if c == nil || slices.Contains(namedFaults, f.reason) {
		return stop{}
	}
	if f.step.planned.Purpose == smoke.Load || f.step.planned.Purpose == smoke.Import {
		if c.ending == crashed && in.failsOnAnyInput(f) {
			return stop{}
		}
		return stop{contract.ReachedLoaded, in.lastWords(f)}
	}
	if refusal := in.refusalOf(c); refusal != "" {
		return in.wantBehindRefusal(c, refusal)
	}
	if c.ending != crashed {
		return stop{contract.ReachedAccepted, in.lastWords(f)}
	}
	if in.failsOnAnyInput(f) {
		return stop{}
	}
	if doubt := in.doubtOfCrash(f); doubt != "" {
		return stop{contract.ReachedAccepted, doubt + ": " + in.lastWords(f)}
	}
	return stop{}
}

// namedFaults have rules of their own, which tell the skill's fault from the machine's lack.
var namedFaults = []lang.CrashReason{lang.NoModule, lang.NoProgram, lang.NoFile, lang.NoSpace, lang.NotRunnable}

// got returns how far a command got that stopped for a want.
func (in *inquiry) got(f failure) contract.Reached {
	switch purpose := f.step.planned.Purpose; {
	case purpose == smoke.Load, purpose == smoke.Import:
		return contract.ReachedLoaded
	case len(f.step.calls) == 0 && !f.step.TimedOut() && purpose != smoke.SetUp:
		return contract.ReachedSkipped // its launcher stopped, and the script never started
	case f.reason == lang.NoModule:
		return contract.ReachedSkipped
	}
	return contract.ReachedAccepted
}

func (in *inquiry) lastWords(f failure) string {
	if f.hasOwnCrash() {
		return in.Skill.short(crashMessage(f.process), maxQuote)
	}
	return cmp.Or(in.Skill.LastWords(*f.step.Step), fmt.Sprintf("it exited with %d, and gave no reason", f.step.ExitCode))
}

// knownWant goes by the reason that was observed for a failure.
func (in *inquiry) knownWant(f failure) string {
	switch f.reason {
	case lang.NoNetwork:
		if obstacle().MatchString(f.subject) {
			return "it could not run here: " + in.Skill.short(f.subject, maxQuote)
		}
		return "it needs the network"
	case lang.NoInput:
		if f.step.planned.Starved {
			return "it needs the data that the document pipes to it"
		}
		return "it waits for input"
	case lang.WriteRefused:
		return "it writes to " + in.Skill.asUserSees(f.subject) + ", which it may not do here"
	case lang.Exists:
		return in.Skill.asUserSees(f.subject) + " was there already"
	case lang.NoVariable:
		if in.isUsersVariable(f) {
			return "it needs the variable " + f.subject
		}
	case lang.NoFile:
		if !in.shouldBeShipped(f) {
			return "it needs the file " + in.Skill.asUserSees(f.subject)
		}
	case lang.NoModule:
		if f.call != nil && (in.isArgument(f) || path.IsAbs(f.subject) && !in.shouldBeShipped(f)) {
			return "it needs " + in.Skill.asUserSees(f.subject)
		}
	case lang.NoProgram:
		if strings.Contains(f.subject, "/") && !in.shouldBeShipped(f) {
			return "it needs the program " + in.Skill.asUserSees(f.subject)
		}
	}
	return ""
}

// asUserSees returns a path in the job as it would be on a user's machine.
func (s *Skill) asUserSees(file string) string {
	file = strings.TrimPrefix(file, s.Dir+"/")
	return s.short(strings.Replace(file, filepath.Join(s.JobDir, jobenv.HomeDir), "~", 1), maxSubject)
}

// isUsersVariable reports whether a user would have set the variable that a script lacked.
func (in *inquiry) isUsersVariable(f failure) bool {
	if isPositional(f.subject) {
		return f.step.planned.Partial || f.step.planned.Purpose != smoke.Try
	}
	if usage.IsPlaceholder(f.subject) {
		return in.Skill.asksForVariable(f.subject)
	}
	return lang.IsSecretName(f.subject) || in.Skill.staticCause(finding.UndocumentedEnv, f.subject) == ""
}

// shouldBeShipped reports whether the file that a documented command missed is the skill's own.
func (in *inquiry) shouldBeShipped(f failure) bool {
	if f.call == nil {
		return false // reading says whether a documented script is absent
	}
	if in.isArgument(f) || in.mayComeOfEarlierStep(f) {
		return false
	}
	if in.shippedElsewhere(f) != "" || in.Skill.isAuthorsPath(f.subject) {
		return true
	}
	name := in.Skill.Named(f.subject, f.dir())
	switch {
	case name == "" || in.Skill.Has(name):
		return false
	case in.Skill.expects(name), !disk.Within(in.Skill.Dir, f.dir()):
		return true
	}
	// The command ran in the skill's folder, which also stood for the user's project.
	if path.IsAbs(f.subject) {
		return !usesWorkingDir().MatchString(in.Skill.codeOf(f.call.script))
	}
	return path.Dir(name) != "." && in.Skill.Has(path.Dir(name))
}

var usesWorkingDir = lazy.Regexp(`\b(?:getcwd|cwd)\(|\$\{?PWD|\$\(pwd\)|\bresolve\(['"]|abspath\(['"]`)

// isAuthorsPath reports whether reading took a path for one of the author's own machine.
func (s *Skill) isAuthorsPath(file string) bool {
	return slices.ContainsFunc(s.Static, func(f contract.Finding) bool {
		return f.Kind == finding.HardcodedPath.Name && strings.HasPrefix(file, f.Subject)
	})
}

// mayComeOfEarlierStep reports whether an earlier step might have made a missing file, had it been able to finish.
func (in *inquiry) mayComeOfEarlierStep(f failure) bool {
	for _, planned := range in.Plan.Steps {
		if planned.Observed == f.step.ID {
			break
		}
		if planned.Purpose == smoke.SetUp && planned.Skip != "" && strings.Contains(planned.Command, path.Base(f.subject)) {
			return true
		}
	}
	return slices.ContainsFunc(in.steps[:f.step.index], func(earlier *step) bool {
		if earlier.stop.reason == "" || earlier.planned.Purpose == smoke.Load {
			return false
		}
		return earlier.planned.Purpose == smoke.SetUp || slices.ContainsFunc(earlier.calls, func(c *call) bool {
			isOther := in.taskOf(c) != in.taskOf(f.call)
			return isOther && strings.Contains(in.Skill.codeOf(c.script), path.Base(f.subject))
		})
	})
}
