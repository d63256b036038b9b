package macos

import (
	"cmp"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// commandLine is the arguments of a tool, as a Mac reads them.
type commandLine struct {
	args []string
	// values has those of each option that is given.
	values   map[string][]string
	operands []string
	// unknown is the first option that the tool lacks, and late the first that comes after an operand.
	unknown string
	late    string
}

var optionWord = lazy.Regexp(`^--?[A-Za-z0-9]`)

func (t tool) refuses(name string, args []string) (faults []Fault) {
	c := t.read(args)
	if t.check != nil {
		faults = t.check(c)
	}
	switch {
	case len(faults) > 0:
	case c.unknown == "--help", c.unknown == "--version": // which is how a script asks whose tool it has
	case c.unknown != "":
		faults = append(faults, Fault{
			Name:    name + " " + c.unknown,
			Problem: "`" + name + "` has no option `" + c.unknown + "`",
			Fix:     t.fixFor(name, c.unknown) + ".",
		})
	case c.late != "":
		faults = append(faults, Fault{
			Name:    name + " with a late option",
			Problem: "`" + name + "` takes `" + c.late + "` for a file, since it follows another argument",
			Fix:     "Put the options of `" + name + "` before its other arguments.",
		})
	}
	for i := range faults {
		faults[i].Program = name
		faults[i].Package = cmp.Or(t.brew, "coreutils")
		faults[i].Twins = append([]string{"g" + name + " -"}, t.twins...)
	}
	return faults
}

func (t tool) fixFor(name, option string) string {
	for options, fix := range t.instead {
		if slices.Contains(strings.Fields(options), option) {
			return fix
		}
	}
	return "Keep to the options that POSIX gives `" + name + "`; or say in SKILL.md that a Mac needs `brew install " +
		cmp.Or(t.brew, "coreutils") + "`, with its `gnubin` folder first on `PATH`"
}

// read stops at an unknown option, after which a value cannot be told from an operand.
func (t tool) read(args []string) commandLine {
	c := commandLine{args: args, values: map[string][]string{}}
	for len(args) > 0 && c.unknown == "" {
		word := args[0]
		args = args[1:]
		isOption := optionWord().MatchString(word)
		switch {
		case word == "--":
			c.operands = append(c.operands, args...)
			return c
		case !isOption && t.runs:
			return c
		case !isOption:
			c.operands = append(c.operands, word)
			continue
		case !t.permutes && slices.ContainsFunc(c.operands, isSurelyOperand):
			c.late = cmp.Or(c.late, word)
		}
		option, takesNext := t.readOption(word, &c)
		if takesNext && len(args) > 0 {
			c.values[option] = append(c.values[option], args[0])
			args = args[1:]
		}
	}
	return c
}

// isSurelyOperand is false for a variable or a placeholder, which may hold options.
func isSurelyOperand(word string) bool {
	return word == "" || !isUnknown(word[:1]) || strings.Contains(word, "/")
}

// readOption returns the last option in a word, and whether the next word is its value.
func (t tool) readOption(word string, c *commandLine) (option string, takesNext bool) {
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, hasValue := strings.Cut(name, "=")
		known := strings.Fields(t.long)
		at := slices.IndexFunc(known, func(long string) bool { return strings.HasPrefix(long, name) })
		if at < 0 && !isUnknown(name) {
			c.unknown = "--" + name
		}
		if hasValue {
			c.values["--"+name] = append(c.values["--"+name], value)
		}
		return "--" + name, at >= 0 && !hasValue && strings.HasSuffix(known[at], "=")
	}
	for i := 1; i < len(word) && !isUnknown(word[i:i+1]); i++ {
		option = "-" + word[i:i+1]
		_, after, known := strings.Cut(t.short, word[i:i+1])
		switch {
		case !known:
			c.unknown = option
			return option, false
		case !strings.HasPrefix(after, ":"):
		case i+1 < len(word):
			c.values[option] = append(c.values[option], word[i+1:])
			return option, false
		default:
			return option, !strings.HasPrefix(after, "::")
		}
	}
	return option, false
}
