package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/sys/lazy"
)

var longFlag = lazy.Regexp(`^(--[A-Za-z][\w-]*)(?:=|$)`)

// unknownFlag compares a command's long flags with the whole string literals of
// its script. A search for the text would not do: a stale flag often lives on in the script's own help.
func unknownFlag(c *checker) {
	parsers := map[string][]string{}
	for _, r := range c.references {
		name := c.script(r)
		if c.source(name) == nil {
			continue
		}
		known, seen := parsers[name]
		if !seen {
			known = c.flagsOf(name)
			parsers[name] = known
		}
		for _, arg := range r.call.Args {
			if arg == "--" || known == nil {
				break
			}
			m := longFlag().FindStringSubmatch(strings.Trim(arg, "[]")) // as a usage line has it
			// argparse takes any prefix of a flag.
			if m == nil || slices.ContainsFunc(known, func(flag string) bool { return strings.HasPrefix(flag, m[1]) }) || slices.Contains([]string{"--flag", "--flags", "--option", "--options", "--args"}, m[1]) {
				continue
			}
			fix := fmt.Sprintf("Add it to the script, or correct the command: the script takes %s.", strings.Join(known[:min(len(known), 12)], ", "))
			if i := slices.IndexFunc(known, func(flag string) bool { return strings.HasSuffix(flag, m[1][1:]) || strings.HasPrefix(m[1], flag+"-") }); i >= 0 {
				fix = fmt.Sprintf("Write `%s`, if that is what is meant; otherwise add the flag to the script.", known[i])
			}
			c.report(contract.KindUnknownFlag, true, place{r.file, c.lineOfFlag(r, m[1])}, m[1], fmt.Sprintf("%s has no flag %s", name, m[1]), fix)
		}
	}
}

// flagsOf returns every long flag that a script may take, or nil if there is no telling.
func (c *checker) flagsOf(name string) []string {
	flags, strict := map[string]bool{}, false
	for file := range c.reach([]string{name}, true) {
		source := c.source(file)
		if source == nil || source.SyntaxError != nil || source.Has(pysrc.TakesAnyFlag) {
			return nil
		}
		strict = strict || source.Has(pysrc.ParsesArgs) && slices.ContainsFunc(source.Imports, func(i pysrc.Import) bool { return i.Module == "argparse" })
		for _, flag := range source.Flags {
			if flags[flag] = true; source.Has(pysrc.NegatesFlags) {
				flags["--no-"+strings.TrimPrefix(flag, "--")] = true
			}
		}
	}
	// A script that reads sys.argv itself is not bound by the parser of a module that it imports.
	if main := c.source(name); !strict || !main.Has(pysrc.ParsesArgs) && main.Has(pysrc.ReadsArgv) {
		return nil
	}
	delete(flags, "--help")
	return append(slices.DeleteFunc(slices.Sorted(maps.Keys(flags)), func(flag string) bool { return !longFlag().MatchString(flag) }), "--help")
}

// lineOfFlag follows a command over its continued lines.
func (c *checker) lineOfFlag(r reference, flag string) int {
	lines := c.lines[r.file]
	if lines == nil {
		text, _ := c.Read(r.file)
		lines = strings.Split(text, "\n")
		c.lines[r.file] = lines
	}
	for i := r.line - 1; i >= 0 && i < len(lines); i++ {
		if strings.Contains(lines[i], flag) {
			return i + 1
		}
		if !strings.HasSuffix(lines[i], `\`) {
			break
		}
	}
	return r.line
}
