package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/smoke"
)

var (
	// wrongCall matches the crashes that no input, and no lack of one, can cause.
	wrongCall = lazy.Regexp(`^TypeError: \S+\(\) (?:missing \d+ required|takes .* given|got an unexpected keyword|` +
		`got multiple values)|^NotImplementedError|^TypeError: Assignment to constant|bad substitution`)
	// wrongType matches the crashes that are the code's own, unless it was handed nothing or an error in place of data.
	wrongType  = lazy.Regexp(`^(?:AttributeError|TypeError: (?:can only concatenate|unsupported operand|Object of type))`)
	wrongShape = lazy.Regexp(`'(?:str|list|dict|bool|int|tuple)' object`)
	noTerminal = lazy.Regexp(`(?i)setRawMode|curses|termios|\btty\b|terminal|Inappropriate ioctl|\bDISPLAY\b`)
	// onlySoundsLikeLack is for a script that carries on, and for JavaScript's words for a value that is undefined.
	onlySoundsLikeLack = lazy.Regexp(`(?i)\bdefaults?\b|\bfall(?:ing)? ?back\b|\bcreating\b|cannot read propert`)
	usesHome           = lazy.Regexp(`expanduser\(|\.home\(\)|homedir\(|\bHOME\b|XDG_`)
	// emptyValue matches the crashes of code that was handed nothing.
	emptyValue = lazy.Regexp(`\b(?:None(?:Type)?|undefined|null|IndexError|ZeroDivisionError|StopIteration|[Ee]mpty)\b|` +
		`line 1 column 1|Unexpected (?:end of JSON|EOF)|no element found|division by|not enough values`)
	// looksAround matches code that takes data from the machine, and fetches code that takes it from a service.
	looksAround = lazy.Regexp(`(?:glob|listdir|iterdir|scandir|walk|exists|isfile|is_file|isdir|is_dir|which|` +
		`existsSync|readdir|readdirSync|getenv|environ\.get|input)\(|process\.env|stdin|Sync\(0|subprocess|child_process`)
	fetches = lazy.Regexp(`\b(?:urlopen|requests|httpx|aiohttp|urllib3?|socket|axios|curl|wget)\b|\bfetch\(|https?\.get\(`)
)

// failsOnAnyInput reports whether a crash is in the code itself.
func (in *inquiry) failsOnAnyInput(f failure) bool {
	if f.reason == lang.NoName {
		// A name that the file does assign was left unset by something that went wrong earlier.
		return !strings.Contains("\n"+in.Skill.text(f.at.File), " "+f.subject+" = ") || in.lackOf(f) == ""
	}
	if f.reason == lang.BadSyntax || f.reason == lang.NoVariable {
		return true
	}
	crash := f.process.Crash
	if crash == nil {
		return false
	}
	if in.lacksArgument(f) {
		return f.step.planned.Purpose == smoke.Try && !f.step.planned.Partial && !f.step.planned.Starved
	}
	mayBeData := emptyValue().MatchString(crash.Message) || wrongShape().MatchString(crash.Message) || in.diedInPackage(crash)
	isOfTypes := wrongType().MatchString(crash.Message) && !mayBeData && f.step.planned.Purpose == smoke.Try
	return isOfTypes || wrongCall().MatchString(crash.Message)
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
	lacksKey := strings.HasPrefix(crash.Message, "KeyError") || strings.HasPrefix(crash.Message, "configparser.")
	switch {
	case f.step.planned.Partial && (isEmpty || strings.Contains(line, "argv")):
		return "the document does not show all its arguments"
	case noTerminal().MatchString(crash.Message):
		return "it needs a terminal or a display"
	case quotesPlaceholder(crash.Message):
		return "it met a value that you are to fill in"
	case in.diedInPackage(crash):
		return "a package may lack something that this machine does not have"
	case isRaise(line) && !diedInLibrary(crash):
		return "it stopped by its own choice"
	case fetches().MatchString(code) && (isEmpty || lacksKey):
		return "it had no network"
	case in.hasShippedInput(f.call):
	case isEmpty && looksAround().MatchString(code), lacksKey && usesHome().MatchString(code):
		return "it had none of the user's data"
	}
	return ""
}

var rejectedValue = lazy.Regexp(`^ValueError: .*'([^']+)'`)

// quotesPlaceholder reports whether a crash is about a value such as YOUR_PORT, from a copy of an example.
func quotesPlaceholder(message string) bool {
	value := rejectedValue().FindStringSubmatch(message)
	return value != nil && len(usage.PlaceholdersIn(value[1])) > 0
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
		return fmt.Sprintf("%q only stands in for a value or file of yours", in.Skill.short(arg, maxSubject))
	}
	if name := in.unsetKeyOf(f); name != "" {
		return "it needs the variable " + name
	}
	before, _, _ := strings.Cut(f.step.Output(), "Traceback (most recent call last)")
	for line := range strings.Lines(before) {
		if blamesMachine(line) || saysLack().MatchString(line) && !onlySoundsLikeLack().MatchString(line) {
			return fmt.Sprintf("it had said %q", in.Skill.short(line, maxSubject))
		}
	}
	for p := range top.below() {
		if p != f.process && p.Language == "" && !p.Fork && endingOf(p).failed() {
			return p.Name + " had failed"
		}
	}
	if f.step.planned.Starved {
		return "it had no real input"
	}
	if f.step.planned.Undone {
		return "what an earlier command stored among the skill's files was undone"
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
		if isFlag(arg) || in.isShipped(arg, c) || in.wasSaved(arg, c) || isFile && isOutput && !strings.Contains(arg, "/") {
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

// wasSaved reports whether a file holds the output of an earlier command that had all that it needed.
func (in *inquiry) wasSaved(word string, c *call) bool {
	return slices.ContainsFunc(in.steps[:c.step.index], func(st *step) bool {
		saved := filepath.Join(in.Skill.JobDir, st.planned.Saves)
		return st.ExitCode == 0 && len(st.planned.Filled) == 0 && saved == in.Skill.path(word, c.Dir) && st.planned.Saves != ""
	})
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
