package elsewhere

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/smoke"
)

const (
	// A step hangs if it takes slowFactor times as long as it did plainly, and then some patience.
	// One that waits for stdin has nothing to fetch or build first, and gets less.
	slowFactor    = 5
	patience      = 30 * time.Second
	stdinPatience = 2 * time.Second
	// maxFiles bounds the files of a step that are compared.
	maxFiles = 20
)

// step is one step of a play.
type step struct {
	// key is the same in every play.
	key string
	// counts is set if it runs the skill as the documents say. The others only prepare for those.
	counts bool
	// mayStopEarly is set if it may lack the user's file or key, and shows something even so.
	mayStopEarly bool
	// leavesStdin is set if nothing says where its input comes from.
	leavesStdin bool
	// writesIntoSkill is set if it was the agent's idea to have it write there.
	writesIntoSkill bool

	// Place, command and start are the documented command's, and script is the file that it runs.
	skill.Place
	command, script string
	start           *smoke.Start

	// changed is set if the condition was in force, and limit is the time that it had.
	changed bool
	limit   time.Duration
	ending
	stdout string
	files  map[string]output.Content
}

// worked reports whether the step ended well, and each of the skill's scripts in it.
func (s *step) worked() bool { return s.exitCode == 0 && len(s.failed) == 0 }

// isEvidence reports whether a plain step shows anything that a condition could break.
func (s *step) isEvidence() bool {
	return s.counts && (s.worked() || s.mayStopEarly && !s.timedOut && len(s.started) > 0)
}

// watch puts a call under the condition, and has s filled in when it ends.
func (p *player) watch(s *step, call observe.Call) observe.Call {
	p.steps = append(p.steps, s)
	s.exitCode = observe.ExitUnfinished
	if !s.counts {
		call.Done = func(observed observe.Step) { s.ending = p.endingOf(observed) }
		return call
	}
	if p.view != "" && !p.hasView {
		p.hasView = true
		p.err = p.makeView(p.Env)
	}
	change := p.attempt.Change
	plain := p.first.step(s.key)
	openStdin := change.OpenStdin && s.leavesStdin && plain != nil && plain.worked()
	readOnly := change.ReadOnly && !s.writesIntoSkill
	s.changed = openStdin == change.OpenStdin && readOnly == change.ReadOnly
	switch {
	case openStdin:
		call.Timeout = min(call.Timeout, slowFactor*plain.took+stdinPatience)
	case plain != nil && plain.worked():
		call.Timeout = min(call.Timeout, slowFactor*plain.took+patience)
	}
	s.limit = call.Timeout

	var vars []string
	if change.CodePage != "" {
		vars = python.CodePageVars(change.CodePage, !p.mendsStreamsOnWindows(s.script))
	}
	thaw := func() {}
	before := p.scan()
	if readOnly && p.Env.Sandbox.Kind != proc.SandboxBwrap {
		thaw = freeze(p.Env, p.top)
	}
	call.Alter = func(c *proc.Command) {
		c.Env = append(c.Env, vars...)
		c.OpenStdin = openStdin
		if readOnly {
			c.Sandbox.ReadOnly = []string{p.top}
		}
	}
	call.Done = func(observed observe.Step) {
		thaw()
		s.ending = p.endingOf(observed)
		s.stdout = p.clean(observed.Stdout)
		s.files = p.writtenSince(before)
	}
	return call
}

var streamsOnWindows = lazy.Regexp(`(?s)(?:["']win(?:32)?["']|["']nt["']|["']Windows["']).{0,400}` +
	`(?:reconfigure|TextIOWrapper|getwriter|PYTHONIOENCODING|PYTHONUTF8)`)

// mendsStreamsOnWindows reports whether a script sets the encoding of its output only there, which is enough.
func (p *player) mendsStreamsOnWindows(script string) bool {
	return mayRun(p.skill, script, streamsOnWindows().MatchString)
}

func (p *player) scan() observe.Snapshot {
	return observe.Scan(p.Env.Dir, flow.PrivateDir(""), jobenv.VenvDir, jobenv.HomeDir, jobenv.TmpDir)
}

// writtenSince describes the files that have changed, by the names that they would have in a plain job.
func (p *player) writtenSince(before observe.Snapshot) map[string]output.Content {
	now := p.scan()
	written := slices.DeleteFunc(now.Files(), func(name string) bool {
		_, existed := before[name]
		isMountPoint := strings.HasPrefix(name, jobenv.SlashTmpDir+"/") && now[name].Size == 0 // of bubblewrap's making
		return !now[name].Mode.IsRegular() || isMountPoint || existed && now[name].SameContent(before[name])
	})
	if len(written) > maxFiles { // there is no telling which of them another play would keep
		return nil
	}
	files := map[string]output.Content{}
	for _, name := range written {
		content := output.OfFile(filepath.Join(p.Env.Dir, name), p.clean)
		name = strings.TrimPrefix(name, p.attempt.Change.Prefix)
		if rest, inView := strings.CutPrefix(name, viewDir+"/"); inView && p.view != "" {
			name = strings.TrimPrefix(filepath.Join(p.top, rest), p.Env.Dir+"/")
		}
		files[name] = content
	}
	return files
}

var notLetters = lazy.Regexp(`[^A-Za-z/]+`)

// clean takes out of a result what only tells one side job from another.
func (p *player) clean(text string) string {
	text = p.Env.Redactor().Replace(text)
	if prefix := p.attempt.Change.Prefix; prefix != "" {
		// A path is printed in many forms: escaped for a shell, for JSON, or in a URL.
		anyForm := notLetters().ReplaceAllString(prefix, `[^/\n]{1,20}?`)
		text = regexp.MustCompile(anyForm+`(skill|plugin)`).ReplaceAllString(text, "$1")
	}
	if p.view != "" {
		text = strings.ReplaceAll(text, filepath.Join(p.Env.Dir, viewDir), p.top)
	}
	return strings.NewReplacer(
		p.Env.Dir, "/tmp/job",
		filepath.Base(p.Env.Dir), "job",
		p.Env.Python.Version, "<version>",
	).Replace(text)
}
