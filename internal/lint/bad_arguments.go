package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
)

// badArguments reports all that a script refuses of a command, but for a flag that it does not have at all.
var badArguments = rule{name: "bad_arguments", check: func(f *facts, r *reporter) {
	for _, refused := range f.refusals {
		if refused.isUnknownFlag() {
			continue
		}
		p := refused.explain()
		p.kind = finding.BadArguments
		p.at = refused.at
		p.subject = cmp.Or(p.subject, refused.Text)
		p.message = refused.command() + " " + p.message
		r.report(p)
	}
}}

// explain returns a problem whose message follows the command's name.
func (r refusal) explain() problem {
	name := ""
	if r.Parameter != nil {
		name = r.Parameter.Name()
	}
	switch r.Objection {
	case lang.UnknownOption:
		return r.explainMisplaced()
	case lang.UnknownSubcommand:
		return problem{message: "has no subcommand " + r.Text, fix: "Use " + oneOf(subcommandsOf(r.level())) + "."}
	case lang.MissingSubcommand:
		fix := "Add " + oneOf(subcommandsOf(r.level())) + "."
		return problem{subject: r.script, message: "needs a subcommand", fix: fix}
	case lang.NotAChoice:
		message := fmt.Sprintf("does not take %q for %s", r.Text, name)
		return problem{message: message, fix: "Use " + oneOf(r.Parameter.Choices) + "."}
	case lang.WrongType:
		wanted := map[lang.ValueType]string{lang.Integer: "a whole number", lang.Number: "a number"}[r.Parameter.Type]
		message := fmt.Sprintf("needs %s for %s, and is given %q", wanted, name, r.Text)
		return problem{message: message, fix: "Give " + wanted + ", or change the type in the script."}
	case lang.NoValue:
		fix := "Put what it takes after `" + r.Text + "`."
		return problem{message: "is given too few values for " + r.Text, fix: fix}
	case lang.UnwantedValue:
		return problem{subject: name, message: "takes no value for " + name, fix: "Write `" + name + "` alone."}
	case lang.Surplus:
		if r.level().Unread {
			return problem{
				subject: r.script,
				message: fmt.Sprintf("only defines functions or classes, so running it does nothing with %q", r.Text),
				fix:     "Give the script a main part that reads its arguments, or show how to import and call it.",
			}
		}
		return problem{message: fmt.Sprintf("has no place for the argument %q", r.Text), fix: r.surplusFix()}
	case lang.MissingParameter:
	}
	if name == "" {
		message := fmt.Sprintf("is given too few arguments: it needs %d", r.Parameter.Min)
		return problem{subject: r.script, message: message, fix: "Add what is missing to the command."}
	}
	if r.TakenBy != nil {
		option := r.TakenBy.Name()
		message := "requires " + name + ", and " + option + " takes every word after it"
		return problem{subject: name, message: message, fix: "Put " + name + " before the options, or after `--`."}
	}
	fix := "Add " + name + " to the command, or give it a default in the script."
	return problem{subject: name, message: "requires " + name + ", and the command leaves it out", fix: fix}
}

func (r refusal) explainMisplaced() problem {
	p := problem{message: "does not take " + r.Text + " there"}
	for depth, above := range r.Path[:len(r.Path)-1] {
		if above.Option(r.Text) != nil {
			p.fix = "Put `" + r.Text + "` before `" + r.Path[depth+1].Names[0] + "`."
			return p
		}
	}
	names, _ := owner(r.Path[0], r.Text)
	p.fix = "Remove `" + r.Text + "`, or put it after a subcommand that has it, such as `" +
		strings.Join(names, " ") + "`."
	return p
}

func (r refusal) surplusFix() string {
	if strings.HasPrefix(r.Text, " -") {
		return "Remove the backslash before it, which makes the space a part of the word. " +
			"In YAML, a backslash continues a line only below `|`."
	}
	options := r.level().Options
	if r.level().Option("--"+r.Text) != nil {
		return "Write `--" + r.Text + "`, if that is what is meant."
	}
	offers := func(p lang.Parameter) bool { return slices.Contains(p.Choices, r.Text) }
	if at := slices.IndexFunc(options, offers); at >= 0 {
		return "Write `" + options[at].Name() + " " + r.Text + "`, if that is what is meant."
	}
	return "Remove it, or give it to a flag that takes a value: the script " + flagsOf(r.level())
}

// subcommandsOf has aliases too, since the words of one branch of a switch need not mean the same.
func subcommandsOf(cli *lang.CLI) (names []string) {
	for _, sub := range cli.Subcommands {
		names = append(names, sub.Names...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func oneOf(names []string) string {
	if len(names) == 1 {
		return "`" + names[0] + "`"
	}
	return "one of " + listNames(names)
}
