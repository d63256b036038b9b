package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
)

// unknownFlag compares the flags in documents with those of the script's parser. A search
// of the script's text would not do: a stale flag often lives on in the script's own help.
var unknownFlag = rule{name: "unknown_flag", check: func(f *facts, r *reporter) {
	for _, refused := range append(f.flagsInProse(), f.refusals...) {
		if !refused.isUnknownFlag() {
			continue
		}
		r.report(problem{
			kind:    finding.UnknownFlag,
			at:      refused.at,
			subject: refused.Text,
			message: refused.script + " has no flag " + refused.Text,
			fix:     flagFix(refused.Text, refused.level()),
		})
	}
}}

// isUnknownFlag reports whether the refusal is of a flag that no subcommand of the script has either.
func (r refusal) isUnknownFlag() bool {
	_, elsewhere := owner(r.Path[0], r.Text)
	return r.Objection == lang.UnknownOption && !elsewhere
}

func flagFix(flag string, cli *lang.CLI) string {
	switch {
	case cli.Unread:
		return "The script never reads its command line. Have it do so, or correct the document."
	case cli.Pooled:
		return "Add it to the script, or correct the document: the script's `--help` lists its flags."
	}
	for _, option := range cli.Options {
		other := option.Name()
		if len(flag) > 2 && (strings.HasSuffix(other, flag[1:]) || strings.HasPrefix(flag, other+"-")) {
			return "Write `" + other + "`, if that is what is meant; otherwise add the flag to the script."
		}
	}
	return "Add it to the script, or correct the command: the script " + flagsOf(cli)
}

// flagsOf returns the end of a sentence that lists a command's flags.
func flagsOf(cli *lang.CLI) string {
	var names []string
	for _, option := range cli.Options {
		if name := option.Name(); !lang.AsksForHelp(name) {
			names = append(names, name)
		}
	}
	for _, sub := range cli.Subcommands { // which a script that goes by position may spell as flags
		if len(sub.Names) > 0 && strings.HasPrefix(sub.Names[0], "-") {
			names = append(names, sub.Names[0])
		}
	}
	if cli.Option("--help") != nil {
		names = append(names, "--help")
	}
	if len(names) == 0 {
		return "takes no flags there."
	}
	return "takes " + listNames(names) + "."
}
