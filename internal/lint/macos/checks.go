package macos

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	inPlaceFix = "Write `sed -i.bak`, which both systems take, and then remove the `.bak` file"
	// sedAddress is what may stand before a command of sed.
	sedAddress = `(?:\d+|\$|/(?:[^/\\]|\\.)*/)`
)

var (
	backupSuffix = lazy.Regexp(`^(?:[._~][\w.~-]*|bak|)$`)
	textOnLine   = lazy.Regexp(`^` + sedAddress + `(?:,` + sedAddress + `)? *[aic](?:[^\\\n]|\\[^\n])`)
	// gnuEscape is one that a Mac's sed reads as a plain letter.
	gnuEscape = lazy.Regexp(`(?:^|[^\\])(?:\\\\)*\\[sSwWb]`)
)

func checkSed(c commandLine) (faults []Fault) {
	// GNU's -i has a value only if that is joined to it.
	takesNextWord := func(value string) bool {
		return slices.Contains(c.args, value) && !backupSuffix().MatchString(value)
	}
	scripts := c.values["-e"]
	if at := slices.IndexFunc(c.values["-i"], takesNextWord); at >= 0 {
		faults = append(faults, Fault{
			Name:    "sed -i",
			Problem: "`sed -i` takes the next argument as the suffix of a backup",
			Fix:     inPlaceFix + ".",
		})
		if next := c.values["-i"][at]; !optionWord().MatchString(next) {
			scripts = append(scripts, next)
		}
	}
	if len(scripts)+len(c.values["-f"]) == 0 && c.unknown == "" {
		scripts = c.operands[:min(1, len(c.operands))]
	}
	if slices.ContainsFunc(scripts, textOnLine().MatchString) {
		faults = append(faults, Fault{
			Name:    "sed text",
			Problem: "`sed` refuses text on the same line as its command `a`, `i` or `c`",
			Fix:     "End the line with `\\` after the command's letter, and put the text on the next line.",
		})
	}
	if slices.ContainsFunc(scripts, gnuEscape().MatchString) {
		faults = append(faults, Fault{
			Name:    "sed escape",
			Problem: "`sed` reads `\\s`, `\\w` and `\\b` as plain letters, and so matches something else",
			Fix:     "Write `[[:space:]]` for `\\s` and `[[:alnum:]_]` for `\\w`, or use `perl -pe`.",
		})
	}
	return faults
}

func checkHead(c commandLine) []Fault {
	counts := slices.Concat(c.values["-n"], c.values["-c"], c.values["--lines"], c.values["--bytes"])
	if !slices.ContainsFunc(counts, func(count string) bool { return strings.HasPrefix(count, "-") }) {
		return nil
	}
	return []Fault{{
		Name:    "head with a negative count",
		Problem: "`head` refuses a negative count",
		Fix:     "Write `sed '$d'` for each line to drop from the end.",
	}}
}

func checkBase64(c commandLine) []Fault {
	if len(c.operands) == 0 || c.unknown != "" {
		return nil
	}
	return []Fault{{
		Name:    "base64 FILE",
		Problem: "`base64` takes no file as an argument",
		Fix:     "Write `base64 <FILE`.",
	}}
}

func checkInstall(c commandLine) []Fault {
	if len(c.values["-D"]) == 0 {
		return nil
	}
	return []Fault{{Name: "install -D", Problem: "`install -D` makes no folders", Fix: makeParentsToo + "."}}
}

func checkFind(c commandLine) (faults []Fault) {
	if c.unknown != "" || len(c.args) > 0 && slices.Contains([]string{"-delete", "-empty", "-depth"}, c.args[0]) {
		faults = append(faults, Fault{
			Name:    "find with no folder",
			Problem: "`find` has to be given a folder",
			Fix:     "Write `find .` and then the tests.",
		})
	}
	if c.unknown == "--version" || c.unknown == "--help" {
		return nil
	}
	for _, word := range c.args {
		if fix, ok := gnuPrimaries[word]; ok {
			faults = append(faults, Fault{Name: "find " + word, Problem: "`find` has no `" + word + "`", Fix: fix + "."})
		}
	}
	return faults
}
