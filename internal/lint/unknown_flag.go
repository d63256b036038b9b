package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	longFlag = lazy.Regexp(`^(--[A-Za-z][\w-]*)(?:=|$)`)
	// standsForAnyFlag is for the words of a usage line.
	standsForAnyFlag = lang.OneOf("--flag", "--flags", "--option", "--options", "--args")
)

// maxFlagsShown bounds the flags that a fix lists.
const maxFlagsShown = 12

// unknownFlag compares a command's long flags with those that its script names. A search
// of the script's text would not do: a stale flag often lives on in the script's own help.
var unknownFlag = rule{name: "unknown_flag", check: func(f *facts, r *reporter) {
	lines := map[string][]string{} // of each document that has such a flag
	for _, c := range f.Commands {
		if f.flags[c.Script] == nil {
			continue
		}
		parser := *f.flags[c.Script]
		parser.Flags = wellFormed(parser.Flags)
		for _, flag := range givenFlags(c.Call.Args) {
			if parser.Accepts(flag) {
				continue
			}
			if lines[c.File] == nil {
				text, _ := f.Read(c.File)
				lines[c.File] = strings.Split(text, "\n")
			}
			r.report(problem{
				kind:    finding.UnknownFlag,
				at:      lineIn(c.File, lineOfFlag(lines[c.File], c.Line, flag)),
				subject: flag,
				message: c.Script + " has no flag " + flag,
				fix:     flagFix(flag, parser.Flags),
			})
		}
	}
}}

// wellFormed returns those of a script's flags that are long flags, with --help last.
func wellFormed(named []string) []string {
	flags := slices.DeleteFunc(slices.Clone(named), func(flag string) bool {
		return flag == "--help" || !longFlag().MatchString(flag)
	})
	if slices.Contains(named, "--help") {
		flags = append(flags, "--help")
	}
	return flags
}

func givenFlags(args []string) []string {
	var flags []string
	for _, arg := range args {
		if arg == "--" {
			break
		}
		match := longFlag().FindStringSubmatch(strings.Trim(arg, "[]")) // as a usage line has it
		if match != nil && !standsForAnyFlag(match[1]) {
			flags = append(flags, match[1])
		}
	}
	return flags
}

func flagFix(flag string, known []string) string {
	for _, other := range known {
		if strings.HasSuffix(other, flag[1:]) || strings.HasPrefix(flag, other+"-") {
			return "Write `" + other + "`, if that is what is meant; otherwise add the flag to the script."
		}
	}
	shown := strings.Join(known[:min(len(known), maxFlagsShown)], ", ")
	return "Add it to the script, or correct the command: the script takes " + shown + "."
}

// lineOfFlag follows the command that starts on a line over its continued lines.
func lineOfFlag(lines []string, start int, flag string) int {
	for i := start - 1; i >= 0 && i < len(lines); i++ {
		if strings.Contains(lines[i], flag) {
			return i + 1
		}
		if !strings.HasSuffix(lines[i], `\`) {
			break
		}
	}
	return start
}
