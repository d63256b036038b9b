package elsewhere

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// maxQuote bounds what a finding quotes.
const maxQuote = 240

// ending is how a step ended.
type ending struct {
	exitCode int
	timedOut bool
	took     time.Duration
	// started are the skill's scripts that ran, and failed those of them that did not end well.
	started, failed []string
	// crash is that of one of those, and crashedIn the file and line of it.
	crash     *lang.Crash
	crashedIn string
	crashLine int
	// othersFailed is set if code of the agent's own did.
	othersFailed bool
	// portTaken is set if it says that it could not listen.
	portTaken bool
	// said is what it gave as the reason for failing.
	said string
}

var portTaken = lazy.Regexp(`(?i)address already in use|EADDRINUSE|port \d+ is (?:already )?in use`)

func (p *player) endingOf(s observe.Step) ending {
	e := ending{exitCode: s.ExitCode, timedOut: s.TimedOut(), took: time.Duration(s.DurationMS) * time.Millisecond}
	e.portTaken = portTaken().MatchString(s.Output())
	for i := range s.Ran {
		process := &s.Ran[i]
		name := p.skill.Published(process.Script)
		if name != "" && !process.Fork && !slices.Contains(e.started, name) {
			e.started = append(e.started, name)
		}
		if !rules.Failed(process) {
			continue
		}
		if name != "" {
			e.failed = append(e.failed, name)
		}
		place := p.skill.CrashPlace(process.Crash)
		if e.crash == nil && process.Crash != nil && (name != "" || place.File != "") {
			e.crash = process.Crash
			e.crashedIn = cmp.Or(place.File, name)
			e.crashLine = place.Line
		}
		isAgents := name == "" && place.File == "" && process.Code != "" && process.Parent >= 0 && !process.Fork
		e.othersFailed = e.othersFailed || isAgents
	}
	e.said = excerpt.LastLines(cmp.Or(strings.TrimSpace(s.Stderr), s.Stdout), 1)
	if e.crash != nil {
		e.said = e.crash.Message
	} else if line := errorLine().FindString(s.Stderr); line != "" {
		e.said = line
	}
	e.said = strings.NewReplacer(p.Env.Dir+"/", "", p.Env.Dir, ".").Replace(e.said)
	e.said = excerpt.Clip(strings.Join(strings.Fields(e.said), " "), maxQuote)
	return e
}

// errorLine matches the first line of an uncaught error of Node's, whose last line is only its version.
var errorLine = lazy.Regexp(`(?m)^\w*Error\b.*`)

// describe says how it failed, after the command in a sentence.
func (e ending) describe() string {
	text := fmt.Sprintf("exits with %d", e.exitCode)
	switch {
	case e.crashLine > 0:
		text = fmt.Sprintf("crashes at %s:%d", e.crashedIn, e.crashLine)
	case e.exitCode == 0:
		text = "fails"
	}
	if e.said == "" {
		return text
	}
	return text + ": " + e.said
}

// crashesLike reports whether two endings are one sort of crash. Its wording changes with the interpreter.
func (e ending) crashesLike(other ending) bool {
	if e.crash == nil || other.crash == nil {
		return false
	}
	sort, _, _ := strings.Cut(e.crash.Message, ":")
	samePlace := e.crashedIn == other.crashedIn && e.crashLine == other.crashLine
	return samePlace || e.crash.Reason == other.crash.Reason && strings.HasPrefix(other.crash.Message, sort) &&
		e.crash.Reason != lang.NoFile && e.crash.Reason != lang.NoProgram
}
