package recording

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/verify/rules"
)

// documentedWords returns those of a step's scripts, flags and subcommands that the documents name.
func documentedWords(s *rules.Skill, summary rules.Summary) []string {
	return slices.DeleteFunc(slices.Clone(summary.Words), func(word string) bool { return !s.Mentions(word) })
}

// checkStale ends the replay if step i is refused only because a script and its documents have changed together.
// The steps after it would fail for want of its work. Whether the new command is right is for lint to say.
func (p *player) checkStale(i int) {
	step := p.recorded.Steps[i]
	result := *p.results[i]
	if p.recorded.FormatVersion < 2 || !step.Skill || step.failed() || p.isAsRecorded() {
		return
	}
	summary := p.summarize(result)
	if !summary.Refused {
		return
	}
	isGone := func(word string) bool { return !p.skill.Mentions(word) }
	if at := slices.IndexFunc(step.Documented, isGone); at >= 0 {
		p.reportStale(i, withoutWord(step.Documented[at]))
		return
	}
	// An argument may also be absent because an earlier step no longer makes it, as in `check.py $(ls out)`.
	if summary.LacksArgument && !p.brokeBefore(i) && slices.ContainsFunc(summary.Words, p.isDocumentedOtherwise) {
		p.reportStale(i, "the script and its documents now ask for other arguments")
	}
}

// brokeBefore reports whether a step before step i did worse than in the recording.
func (p *player) brokeBefore(i int) bool {
	for j, result := range p.results[:i] {
		if result == nil {
			continue
		}
		if _, regressed := p.regression(p.recorded.Steps[j], *result); regressed {
			return true
		}
	}
	return false
}

// checkIgnoredWord is checkStale for a script that passes over a flag which it no longer knows, and so gives
// another result. It reports whether that explains a replay which went differently.
func (p *player) checkIgnoredWord() bool {
	for i, step := range p.recorded.Steps {
		if p.results[i] == nil || p.isAsRecorded() {
			continue
		}
		summary := p.summarize(*p.results[i])
		if summary.Crashed {
			return false
		}
		for _, word := range step.Documented {
			if strings.HasPrefix(word, "--") && !p.skill.Mentions(word) && !p.isInCode(word) {
				p.findings = slices.DeleteFunc(p.findings, isDivergence)
				p.reportStale(i, withoutWord(word))
				return true
			}
		}
	}
	return false
}

func (p *player) isInCode(word string) bool {
	return slices.ContainsFunc(p.skill.Scripts, func(script *lang.Script) bool {
		text, _ := p.skill.Read(script.Name)
		return strings.Contains(text, word)
	})
}

func withoutWord(word string) string {
	return "neither the skill nor its documents have `" + word + "` any more"
}

func (p *player) reportStale(i int, reason string) {
	p.stale = true
	command := rules.Short(*p.results[i], p.skill.JobDir)
	p.cannotTell(command,
		fmt.Sprintf("the recording is out of date: it runs `%s`, and %s; verify it again with --record", command, reason))
}

// cannotTell says why the recording leaves the verdict open. That replaces the plain note that SKILL.md has changed.
func (p *player) cannotTell(subject, message string) {
	p.findings = slices.DeleteFunc(p.findings, func(f contract.Finding) bool {
		return f.Kind == contract.KindRecordingStale && !f.Machine
	})
	f := note(contract.KindRecordingStale, subject, message)
	f.Machine = true
	p.report(f)
}

func (p *player) isDocumentedOtherwise(script string) bool {
	was, known := p.recorded.MadeWith.Commands[script]
	return known && was != commandsOf(p.skill)[script]
}
