package rules

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/smoke"
)

var (
	unknownWord = lazy.Regexp(`(?i)\b(?:unknown|unrecogni[sz]ed|unexpected|illegal|no such|ambiguous)\b`)
	lacksWord   = lazy.Regexp(`(?i)\b(?:required|missing|expected (?:one|at least|\d))\b`)
	// ownRequirement matches a script's own words for a flag that it was not given.
	ownRequirement = lazy.Regexp(`(?mi)^.*(?:\s--?[a-z][\w-]*\b.*\b(?:is|are) required|` +
		`\b(?:missing|required) (?:required )?(?:arg(?:ument)?|option|flag|parameter)s?\b).*$`)
	usageLine = lazy.Regexp(`(?im)^\W*(?:usage|用法)\s*[:：]?.*(?:\n.*){0,2}`)
	asksHelp  = lang.OneOf("usage", "--usage", "-?", "--man", "examples", "--examples", "commands")
)

// plannedRefusal returns the words with which a script, that has no parser to speak for it, turned down a
// documented command; or "". A script that only prints its usage has done so too, whatever its status.
func (in *inquiry) plannedRefusal(c *call) string {
	st := c.step
	if st.planned.Purpose != smoke.Try || c != c.top || isProbe(c.ScriptArgs) ||
		slices.ContainsFunc(c.ScriptArgs, asksHelp) {
		return ""
	}
	output := strings.TrimSpace(st.Stderr + "\n" + st.Stdout)
	stranger := in.wordNotInCode(c)
	// A script turns a command down before it does any work. Later lines are its report on something else.
	lines := strings.SplitAfterN(output, "\n", maxTitleLines+2)
	opening := strings.Join(lines[:min(len(lines), maxTitleLines+1)], "")
	for _, line := range refusalLine().FindAllString(opening, maxLinesRead) {
		namesArgument := slices.ContainsFunc(c.ScriptArgs, func(arg string) bool { return quotes(line, arg) })
		isEarly := c.ending != succeeded || strings.HasPrefix(output, strings.TrimSpace(line))
		if !usageLine().MatchString(line) && isEarly && (namesArgument || stranger != "") {
			return strings.TrimSpace(line)
		}
	}
	if line := ownRequirement().FindString(opening); line != "" && c.ending != succeeded {
		return strings.TrimSpace(line)
	}
	isFixedText := output != "" && strings.Contains(in.Skill.text(c.script), output)
	if stranger != "" && isFixedText && strings.Contains(output, path.Base(c.script)) {
		return "it only printed its help"
	}
	at := usageLine().FindStringIndex(output)
	stem := strings.TrimSuffix(path.Base(c.script), path.Ext(c.script))
	if at == nil || !strings.Contains(output[at[0]:at[1]], stem) && (stranger == "" || c.ending == succeeded) {
		return ""
	}
	before := output[:at[0]]
	switch {
	case stranger != "" && (c.ending != succeeded || strings.Count(before, "\n") <= maxTitleLines):
	case before != "", in.usersArgument(c) != "", st.planned.Starved:
		return "" // it did some work first, or it checks its input and shows the usage for that too
	case len(c.ScriptArgs) == 0 && c.ending == succeeded:
		return "" // which is how many scripts show their help
	}
	line, _, _ := strings.Cut(output[at[0]:at[1]], "\n")
	return "it only printed its usage: " + strings.TrimSpace(line)
}

// maxTitleLines is how much a script's help may say before its usage.
const maxTitleLines = 4

// wordNotInCode returns the documented subcommand or a documented flag of a call, if its script does not act on that.
func (in *inquiry) wordNotInCode(c *call) string {
	code := in.Skill.codeOf(c.script)
	for i, arg := range c.ScriptArgs {
		word, _, _ := strings.Cut(arg, "=")
		isSubcommand := i == 0 && isKeyword(word) && in.formsOf(c.script).subcommand(c.ScriptArgs) == word
		if c.step.isMadeUp(word) {
			continue
		}
		if isSubcommand && !actsOn(code, word) || strings.HasPrefix(word, "--") && !strings.Contains(code, word[2:]) {
			return word
		}
	}
	return ""
}

// actsOn reports whether code has a word as a string, as a label of a case, as a key, or as the name of a function.
func actsOn(code, word string) bool {
	name := strings.ReplaceAll(word, "-", "_")
	forms := []string{
		`"` + word + `"`, "'" + word + "'", "`" + word + "`", " " + word + ")", "\t" + word + ")", "\n" + word + ")",
		"|" + word + ")", " " + word + "|", " " + word + " |", " " + word + ":", name + "(",
	}
	for line := range strings.Lines(code) {
		isHelp := strings.Contains(strings.ToLower(line), "usage")
		if !isHelp && slices.ContainsFunc(forms, func(form string) bool { return strings.Contains("\n"+line, form) }) {
			return true
		}
	}
	return false
}

// quotes reports whether a complaint names an argument. getopts says "illegal option -- o".
func quotes(complaint, arg string) bool {
	return hasWord(complaint, arg) || len(arg) == 2 && isFlag(arg) && strings.HasSuffix(complaint, "-- "+arg[1:])
}

// wantBehindRefusal returns how far a command got, if it was refused for what smoke left out or made up.
func (in *inquiry) wantBehindRefusal(c *call, refusal string) stop {
	st := c.step
	said := in.Skill.short(refusal, maxQuote)
	if c != c.top || st.planned.Purpose != smoke.Try {
		if in.usersArgument(c.top) != "" || st.planned.Partial {
			return stop{contract.ReachedAccepted, said}
		}
		return stop{}
	}
	isUnknown := unknownWord().MatchString(refusal) && !saysLack().MatchString(refusal)
	refusesFlag := slices.ContainsFunc(c.ScriptArgs, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return isFlag(flag) && !st.isMadeUp(flag) && quotes(refusal, flag)
	})
	stranger := in.wordNotInCode(c)
	if isUnknown && refusesFlag || stranger != "" && unknownWord().MatchString(refusal) && quotes(refusal, stranger) {
		return stop{}
	}
	if saysLack().MatchString(refusal) || wantsKey().MatchString(refusal) || in.offersVariable(c, refusal) {
		return stop{contract.ReachedAccepted, said}
	}
	for _, arg := range c.ScriptArgs {
		if _, value, found := strings.Cut(arg, "="); found && isFlag(arg) {
			arg = value
		}
		isUsers := st.isMadeUp(arg) || !isUnknown && fileName().MatchString(arg) && !in.isShipped(arg, c)
		if isUsers && quotes(refusal, arg) {
			return stop{contract.ReachedLoaded, "it refused a value that was made up for it: " + said}
		}
	}
	isShort := lacksWord().MatchString(refusal) || c.ending != refused && !isUnknown && stranger == ""
	if isShort && (st.planned.Partial || st.planned.Starved || in.isBareMention(c, st.planned.Place)) {
		return stop{contract.ReachedLoaded, "the document does not show all its arguments: " + said}
	}
	return stop{}
}

// offersVariable reports whether a variable that was not set could have taken the place of what a call lacked.
func (in *inquiry) offersVariable(c *call, refusal string) bool {
	for _, name := range variableName().FindAllString(refusal, maxLinesRead) {
		if lang.IsSecretName(name) || strings.Contains(strings.ToLower(refusal), "env") {
			return true
		}
	}
	// HUB_TOKEN stands for --token.
	return lacksWord().MatchString(refusal) &&
		slices.ContainsFunc(variableName().FindAllString(in.Skill.codeOf(c.script), -1), func(name string) bool {
			last := strings.ToLower(name[strings.LastIndexByte(name, '_'):])
			return strings.Contains(refusal, "-"+last[1:]) && in.Skill.asksForVariable(name)
		})
}
