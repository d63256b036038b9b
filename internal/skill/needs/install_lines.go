package needs

import (
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// installLine matches from the start of an install command to the end of its line or code span.
	installLine = sync.OnceValue(func() *lazy.Pattern {
		var programs []string
		for _, l := range languages.All {
			if l.InstallLines != nil {
				programs = append(programs, l.InstallLines.Start)
			}
		}
		return lazy.MustCompile(`\b(?:` + strings.Join(programs, "|") + `)\b[^\n\x60]*`)
	})
	// commandStart matches the end of what may come before a command that is marked as one.
	commandStart = lazy.Regexp(`(?:^|[\x60$!%;&]|\s-m|\buv|sudo)$`)
)

// mayInstall is a quick test of whether text can have an install command.
func mayInstall(text string) bool {
	return slices.ContainsFunc(languages.All, func(l *lang.Language) bool {
		return l.InstallLines != nil && containsAny(text, l.InstallLines.Hints)
	})
}

// addInstallLines finds install commands wherever they stand: in a fence of any
// language, in a comment, in a code span or in the middle of a sentence.
func (n *Needs) addInstallLines(at skill.Place, text string) {
	if !mayInstall(text) {
		return
	}
	found := arguments{}
	found.search(at, text)
	n.ask(func(l *lang.Language) lang.Mentions { return l.Ecosystem.InInstall(text, found[l]) })
}

// arguments has the packages that install commands name, by language.
type arguments map[*lang.Language][]lang.Argument

// joint replaces the end of a continued line during the search. Its vertical tab is left to count lines by.
const joint = "\\ \v"

var tidy = strings.NewReplacer(joint, " ", "、", " ", "，", " ", "。", " ")

func (found arguments) search(at skill.Place, text string) {
	text = strings.ReplaceAll(text, "\\\n", joint)
	counted := 0
	for _, match := range installLine().FindAllStringIndex(text, -1) {
		start := match[0]
		at.Line += strings.Count(text[counted:start], "\n") + strings.Count(text[counted:start], "\v")
		counted = start

		before := strings.TrimRight(text[strings.LastIndexByte(text[:start], '\n')+1:start], " \t")
		inSentence := skill.IsDocument(at.File) && !commandStart().MatchString(before)
		line := tidy.Replace(text[start:match[1]])
		for _, c := range commandsIn(line) {
			found.add(c, lang.Argument{Place: at, InSentence: inSentence})
		}
		// A second command may hide in a comment on the same line.
		if _, comment, ok := strings.Cut(line, " #"); ok && mayInstall(comment) {
			found.search(at, comment)
		}
	}
}

// add adds the packages of a command, each as a copy of argument.
func (found arguments) add(c shell.Command, argument lang.Argument) {
	install, ok := languages.All.Install(c)
	if !ok {
		return
	}
	argument.Installer = c.Args[0]
	argument.Inline = install.Runs
	for _, i := range install.Packages {
		argument.Text = c.Args[i]
		found[install.Language] = append(found[install.Language], argument)
	}
}

func commandsIn(line string) []shell.Command {
	if commands := shell.ParseExample(line); len(commands) > 0 {
		return commands
	}
	// The prose after it, or the quote that it stands in, breaks the syntax.
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t'\"()", r) })
	return []shell.Command{{Args: words}}
}
