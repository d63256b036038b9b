package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/smoke"
)

// stop says how far a documented command got that did not end well, through no fault of the skill.
type stop struct {
	reached contract.Reached
	reason  string
}

var (
	// wrongCall matches the crashes that no input, and no lack of one, can cause.
	wrongCall = lazy.Regexp(`^TypeError: \S+\(\) (?:missing \d+ required|takes .* given|got an unexpected keyword|` +
		`got multiple values)|^NotImplementedError|^TypeError: Assignment to constant|bad substitution`)
	// emptyValue matches the crashes of code that was handed nothing.
	emptyValue = lazy.Regexp(`\b(?:None(?:Type)?|undefined|null|IndexError|ZeroDivisionError|StopIteration|[Ee]mpty)\b|` +
		`line 1 column 1|Unexpected end of JSON|no element found|division by|not enough values`)
	// looksAround matches code that takes data from the machine, and fetches code that takes it from a service.
	looksAround = lazy.Regexp(`(?:glob|listdir|iterdir|scandir|walk|exists|isfile|is_file|isdir|is_dir|which|` +
		`existsSync|readdir|readdirSync|getenv|environ\.get|input)\(|process\.env|stdin|subprocess|child_process`)
	fetches = lazy.Regexp(`\b(?:urlopen|requests|httpx|aiohttp|urllib3?|socket|axios|curl|wget)\b|\bfetch\(|https?\.get\(`)
	// saysLack matches a script's own words for something that it was not given.
	saysLack = lazy.Regexp(`(?i)no such file|can't open|cannot (?:open|find|read|access)|not (?:found|exist|set|a ` +
		`(?:valid )?(?:file|dir|git))|n't exist|could(?: not|n't) (?:find|open|read|connect|fetch)|` +
		`connection (?:refused|error)|fetch failed|max retries|urlopen error|timed out`)
	fileName = lazy.Regexp(`/|\.[A-Za-z]\w{0,9}$|^\.\.?$|\*`)
)

// wantBehind returns how far a documented command got, if what stopped it is no fault. Otherwise it returns no reason.
func (in *inquiry) wantBehind(f failure) stop {
	if f.step.ExitCode == proc.ExitTimeout && (f.call == nil || f.call.ending != crashed) {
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
	case len(f.step.calls) == 0 && f.step.ExitCode != proc.ExitTimeout && purpose != smoke.SetUp:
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
	return cmp.Or(in.Skill.LastWords(*f.step.Step), fmt.Sprintf("it exited with %d, and said nothing", f.step.ExitCode))
}

// knownWant goes by the reason that was observed for a failure.
func (in *inquiry) knownWant(f failure) string {
	switch f.reason {
	case lang.NoNetwork:
		return "it needs the network"
	case lang.NoInput:
		return "it waits for input"
	case lang.WriteRefused:
		return "it writes to " + in.Skill.short(f.subject, maxSubject) + ", which it may not do here"
	case lang.Exists:
		return in.Skill.short(f.subject, maxSubject) + " was there already"
	case lang.NoVariable:
		if in.isUsersVariable(f) {
			return "it needs the variable " + f.subject
		}
	case lang.NoFile:
		if !in.shouldBeShipped(f) {
			return "it needs the file " + in.Skill.short(strings.TrimPrefix(f.subject, in.Skill.Dir+"/"), maxSubject)
		}
	case lang.NoProgram:
		if strings.Contains(f.subject, "/") && !in.shouldBeShipped(f) {
			return "it needs the program " + in.Skill.short(f.subject, maxSubject)
		}
	}
	return ""
}

// isUsersVariable reports whether a user would have set the variable that a script lacked.
func (in *inquiry) isUsersVariable(f failure) bool {
	if isPositional := strings.Trim(f.subject, "0123456789") == ""; isPositional {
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

// failsOnAnyInput reports whether a crash is in the code itself.
func (in *inquiry) failsOnAnyInput(f failure) bool {
	if f.reason == lang.NoName {
		// A name that the file does assign was left unset by something that went wrong earlier.
		return !strings.Contains("\n"+in.Skill.text(f.at.File), " "+f.subject+" = ") || in.lackOf(f) == ""
	}
	if f.reason == lang.BadSyntax || f.reason == lang.NoVariable {
		return true
	}
	return f.process.Crash != nil && wrongCall().MatchString(f.process.Crash.Message)
}

// doubtOfCrash says why a crash may not be the skill's fault, or returns "".
func (in *inquiry) doubtOfCrash(f failure) string {
	if lack := in.lackOf(f); lack != "" {
		return lack
	}
	crash := f.process.Crash
	if crash == nil {
		return ""
	}
	code := in.Skill.codeOf(f.call.script)
	line := in.Skill.Line(f.at)
	isEmpty := emptyValue().MatchString(crash.Message)
	switch {
	case strings.Contains(line, "argv[") && !f.step.planned.Partial:
		return "" // an argument is missing
	case f.step.planned.Partial && (isEmpty || strings.Contains(line, "argv")):
		return "the document does not show all its arguments"
	case in.diedInPackage(crash):
		return "a package may lack something that this machine does not have"
	case isRaise(line) && !diedInLibrary(crash):
		return "it stopped by its own choice"
	case fetches().MatchString(code) && (isEmpty || strings.HasPrefix(crash.Message, "KeyError")):
		return "it had no network"
	case isEmpty && looksAround().MatchString(code) && !in.hasShippedInput(f.call):
		return "it had none of the user's data"
	}
	return ""
}

// diedInPackage reports whether a crash came from inside an installed package, and not from the standard library.
func (in *inquiry) diedInPackage(crash *lang.Crash) bool {
	return slices.ContainsFunc(crash.Frames, func(frame lang.Frame) bool {
		return frame.Library && disk.Within(in.Skill.JobDir, frame.File)
	}) && diedInLibrary(crash)
}

// lackOf returns something that a crashed command is known to have gone without, or "".
func (in *inquiry) lackOf(f failure) string {
	top := f.call.top
	if arg := in.usersArgument(top); arg != "" {
		return "it had no real " + in.Skill.short(arg, maxSubject)
	}
	if name := in.unsetKeyOf(f); name != "" {
		return "it needs the variable " + name
	}
	before, _, _ := strings.Cut(f.step.Output(), "Traceback (most recent call last)")
	if noNetwork().MatchString(before) || saysLack().MatchString(before) {
		return "it said that it lacked something"
	}
	for p := range top.below() {
		if p != f.process && p.Language == "" && !p.Fork && endingOf(p).failed() {
			return p.Name + " had failed"
		}
	}
	if f.step.planned.Starved {
		return "it had no real input"
	}
	if in.followsMadeUpCall(top) {
		return "an earlier command had given it made-up values"
	}
	return ""
}

// usersArgument returns the first argument of a call that a user would supply: a placeholder's value, or an input
// file that the skill does not ship.
func (in *inquiry) usersArgument(c *call) string {
	for i, arg := range c.ScriptArgs {
		option := ""
		if name, value, found := strings.Cut(arg, "="); found && isFlag(arg) {
			option = name
			arg = value
		} else if i > 0 {
			option = c.ScriptArgs[i-1]
		}
		isFile := fileName().MatchString(arg)
		isOutput := option == "-o" || strings.HasPrefix(option, "--out")
		if isFlag(arg) || in.isShipped(arg, c) || isFile && isOutput && !strings.Contains(arg, "/") {
			continue
		}
		if isFile || c.step.isMadeUp(arg) {
			return arg
		}
	}
	return ""
}

func (in *inquiry) isShipped(word string, c *call) bool {
	name := in.Skill.Named(word, c.Dir)
	return name != "" && strings.Contains(word, "/") && in.Skill.Has(name) || in.Skill.HasFile(name)
}

func (in *inquiry) hasShippedInput(c *call) bool {
	return slices.ContainsFunc(c.top.ScriptArgs, func(arg string) bool { return in.isShipped(arg, c.top) })
}

// followsMadeUpCall reports whether a script that writes files has already worked on values that were made up.
func (in *inquiry) followsMadeUpCall(c *call) bool {
	wrote := len(in.Changes) > 0 || len(in.Home) > 0
	return wrote && slices.ContainsFunc(in.allSuccesses, func(earlier *call) bool {
		return order(earlier, c) < 0 && earlier.script == c.script && len(earlier.step.planned.Filled) > 0
	})
}
