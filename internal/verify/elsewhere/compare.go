package elsewhere

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/rules"
)

// sign is how a break shows.
type sign int

const (
	none sign = iota
	// notStarted: the command no longer gets as far as its script.
	notStarted
	fails
	hangs
	otherResult
)

// breakage is a step that worked plainly, and not under a condition.
type breakage struct {
	*step
	sign sign
	// seen follows the command in a sentence.
	seen, diff string
}

// comparison is what the plays under a condition show.
type comparison struct {
	breakages []breakage
	// whole counts the steps that were compared to their ends, and partial those that stop early anyway.
	whole, partial int
	// obstacle says why the later steps show nothing.
	obstacle string
}

func (c comparison) differs() bool { return len(c.breakages) > 0 || c.obstacle != "" }

func (c comparison) hasOtherResult() bool {
	return slices.ContainsFunc(c.breakages, func(b breakage) bool { return b.sign == otherResult })
}

// compare goes through the steps in order. A break has to show in each play under the condition, and in no plain one.
func (t *Trial) compare(a *attempt, plain []*play) (c comparison) {
	last := a.plays[len(a.plays)-1]
	if len(last.unmet) > 0 {
		return c
	}
	for _, first := range compared(a, plain[0]) {
		before := stepsOf(plain, first.key)
		after := stepsOf(a.plays, first.key)
		now := last.step(first.key)
		if now == nil || len(before) < len(plain) {
			continue
		}
		if first.worked() && !now.worked() {
			c.obstacle = obstacle(a, now)
		}
		if c.obstacle != "" {
			return c
		}
		isSteady := func(s *step) bool { return s.isEvidence() && s.worked() == first.worked() }
		if !now.changed || !all(before, isSteady) {
			continue
		}
		if first.worked() {
			c.whole++
		} else {
			c.partial++
		}
		b := breakage{step: now, sign: failure(before, now)}
		if b.sign == none && first.worked() && all(after, (*step).worked) && len(c.breakages) == 0 {
			b = t.changedResult(a, before, after)
		} else if !all(after, func(s *step) bool { return failure(before, s) != none }) {
			continue
		}
		if b.sign != none && (len(c.breakages) == 0 || !b.mayFollow()) {
			c.breakages = append(c.breakages, b)
		}
	}
	return c
}

// compared returns the steps that can show something. An agent that goes on to read a result in
// a read-only skill does not find it, since that went to the view.
func compared(a *attempt, plain *play) []*step {
	steps := plain.steps
	for a.Change.ReadOnly && len(steps) > 0 && !steps[len(steps)-1].counts {
		steps = steps[:len(steps)-1]
	}
	return steps
}

func stepsOf(plays []*play, key string) (steps []*step) {
	for _, p := range plays {
		if s := p.step(key); s != nil {
			steps = append(steps, s)
		}
	}
	return steps
}

func all(steps []*step, holds func(*step) bool) bool {
	return !slices.ContainsFunc(steps, func(s *step) bool { return !holds(s) })
}

// obstacle says why the failure of a step is not the skill's, or "".
func obstacle(a *attempt, s *step) string {
	switch {
	case s.portTaken:
		return "a port that it listens on was taken"
	case !s.counts && s.File != "":
		return fmt.Sprintf("the set-up at %s:%d %s", s.File, s.Line, s.describe())
	case !s.counts, s.othersFailed && len(s.failed) == 0 && !s.mayStopEarly:
		return "a step of the agent's own " + s.describe()
	case a.Change.OldPython && !a.python.promised && len(s.started) == 0 && s.crash == nil:
		return fmt.Sprintf("`%s` cannot be set up for Python %s: %s", s.command, a.python.ShortVersion(), s.said)
	}
	return ""
}

// failure says how a step failed, that got further in each of some plain plays.
func failure(before []*step, now *step) sign {
	plain := before[0]
	isLost := func(script string) bool { return script == plain.script && !slices.Contains(now.started, script) }
	switch {
	case now.timedOut:
		if plain.worked() && all(before, func(s *step) bool { return 2*s.took < now.limit }) {
			return hangs
		}
	case now.crash == nil && slices.ContainsFunc(plain.started, isLost):
		return notStarted
	case plain.worked() && !now.worked():
		return fails
	case now.crash != nil && all(before, func(s *step) bool { return !s.crashesLike(now.ending) }):
		return fails
	}
	return none
}

// mayFollow reports whether it may only lack what an earlier broken step did not make.
func (b breakage) mayFollow() bool {
	if b.crash == nil {
		return b.sign == fails
	}
	own := []lang.CrashReason{lang.BadSyntax, lang.NoName, lang.WriteRefused, lang.NotRunnable}
	return !slices.Contains(own, b.crash.Reason) && !strings.HasPrefix(b.crash.Message, "Unicode")
}

// describe says what was seen, after the command in a sentence.
func (b breakage) describe() string {
	switch b.sign {
	case hangs:
		return fmt.Sprintf("hangs: it had not ended after %s", b.limit.Round(time.Second))
	case otherResult:
		return "gives another result: " + b.seen
	}
	return b.ending.describe()
}

var usageText = lazy.Regexp(`(?im)^ *usage:`)

// changedResult compares what steps that all worked printed and wrote. The sign is none if that is the same.
func (t *Trial) changedResult(a *attempt, before, after []*step) breakage {
	now := after[len(after)-1]
	if t.asksAbout(a, now.script) {
		return breakage{}
	}
	found := func(what string, d output.Difference) breakage {
		return breakage{step: now, sign: otherResult, seen: what + " " + d.Summary, diff: d.Diff}
	}
	printed := func(s *step) (output.Content, bool) {
		if a.Change.CodePage != "" && isInCodePage(now.stdout) {
			return output.OfStdout(outsideASCII().ReplaceAllString(s.stdout, "?")), true
		}
		return output.OfStdout(s.stdout), true
	}
	// A script may well warn of a folder that it cannot write or of its Python, and argparse's help changes with that.
	mayWarn := a.Change.ReadOnly || a.Change.OldPython
	isHelp := a.Change.OldPython && usageText().MatchString(now.stdout)
	if d, differs := difference(before, after, printed); differs && !isHelp && (!mayWarn || !d.OnlyAdds) {
		return found("its output", d)
	}
	for _, name := range slices.Sorted(maps.Keys(before[0].files)) {
		written := func(s *step) (output.Content, bool) {
			content, ok := s.files[name]
			return content, ok
		}
		if d, differs := difference(before, after, written); differs {
			return found(name, d)
		}
		has := func(s *step) bool { _, ok := written(s); return ok }
		lacks := func(s *step) bool { return s.files != nil && !has(s) }
		top, _, _ := strings.Cut(name, "/")
		mayBeCache := a.Change.ReadOnly && (top == jobenv.SkillDir || top == skill.PluginDir)
		if all(before, has) && all(after, lacks) && !mayBeCache {
			return found(name, output.Difference{Summary: "is not written"})
		}
	}
	return breakage{}
}

// asksAbout reports whether a script looks at what a condition changes.
func (t *Trial) asksAbout(a *attempt, script string) bool {
	return a.Asks != "" && mayRun(t.Run.Skill, script, regexp.MustCompile(a.Asks).MatchString)
}

// mayRun reports whether a script, or a file that it may load, has some code.
func mayRun(s *rules.Skill, script string, isIn func(text string) bool) bool {
	for name := range s.Sources.MaybeLoaded(script) {
		if text, _ := s.Read(name); isIn(text) {
			return true
		}
	}
	return false
}

var outsideASCII = lazy.Regexp(`[^\x00-\x3e\x40-\x7f]+`)

// isInCodePage reports whether an output has nothing in UTF-8. What a code page can hold is the same text there.
func isInCodePage(text string) bool {
	return strings.ContainsRune(text, '\ufffd') || !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7f })
}

// difference compares one part of some results. What varies on either side is noise, and so is the order of things.
func difference(before, after []*step, part func(*step) (output.Content, bool)) (output.Difference, bool) {
	var contents []output.Content
	for _, s := range slices.Concat(before, after) {
		content, ok := part(s)
		if !ok {
			return output.Difference{}, false
		}
		contents = append(contents, content)
	}
	plain := contents[:len(before)]
	changed := contents[len(before):]
	d, differs := output.Compare(plain[0], changed[0], changed[1:]...)
	_, differsBack := output.Compare(changed[0], plain[0], plain[1:]...)
	isReordered := len(plain[0].Lines) > 0 && slices.Equal(sortedWords(plain[0]), sortedWords(changed[0]))
	return d, differs && differsBack && !isReordered
}

func sortedWords(c output.Content) []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t,[]{}", r) }
	words := strings.FieldsFunc(strings.Join(c.Lines, " "), isSeparator)
	slices.Sort(words)
	return words
}
