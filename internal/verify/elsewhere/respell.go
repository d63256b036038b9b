package elsewhere

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/smoke"
)

// respeller rewrites one of the agent's steps, so that each call of the skill is spelt as the documents spell it.
// The agent's arguments and its other commands stay.
type respeller struct {
	*player
	step *step
	plan *smoke.Plan
	line string
	// cwd is where the line has changed to, with no link resolved. It is "" if that is not known.
	cwd   string
	edits []shell.Span
	// toView are the edits of each cd into a read-only skill. They are for a step that runs a documented command.
	toView []shell.Span
}

// respell returns the argv to run, and notes in s which documented command it has.
func (p *player) respell(s *step, argv []string, plan *smoke.Plan) []string {
	inShell := argv
	at := shell.InlineScript(argv)
	if at == 0 || !shell.IsShell(argv[0]) {
		inShell = []string{"bash", "-c", shell.Join(argv)}
		at = 2
	}
	r := respeller{player: p, step: s, plan: plan, line: inShell[at], cwd: p.Env.Dir}
	// A cd in a subshell ends with it.
	var outer []shell.Span
	for _, c := range shell.Locate(r.line) {
		for len(outer) > 0 && outer[len(outer)-1].End <= c.Words[0].Start {
			r.cwd = outer[len(outer)-1].Text
			outer = outer[:len(outer)-1]
		}
		if len(c.Args) == 2 && (c.Args[0] == "cd" || c.Args[0] == "pushd") {
			outer = append(outer, shell.Span{End: c.ScopeEnd, Text: r.cwd})
			r.changeDir(c.Words[1])
		} else {
			r.command(c)
		}
	}
	if s.counts {
		r.edits = append(r.edits, r.toView...)
	}
	if len(r.edits) == 0 {
		return argv
	}
	return slices.Concat(inShell[:at], []string{shell.Replace(r.line, r.edits)}, inShell[at+1:])
}

func (r *respeller) replace(at shell.Span, text string) {
	r.edits = append(r.edits, shell.Span{Start: at.Start, End: at.End, Text: text})
}

// path returns the absolute path that a word means, or "" if only a shell can tell.
func (r *respeller) path(word string) string {
	for _, here := range []string{"$PWD", "${PWD}", "$(pwd)", "`pwd`"} {
		if rest, found := strings.CutPrefix(word, here); found && (rest == "" || rest[0] == '/') {
			word = "." + rest
		}
	}
	switch {
	case word == "", strings.ContainsAny(word, "$`*?~"), word[0] == '-':
		return ""
	case filepath.IsAbs(word):
		return filepath.Clean(word)
	case r.cwd == "":
		return ""
	}
	return filepath.Join(r.cwd, word)
}

// nameOf returns an absolute path relative to the skill, or "" if it is neither in that nor in its plugin.
func (r *respeller) nameOf(path string) string {
	usual := filepath.Join(r.Env.Dir, jobenv.SkillDir)
	if disk.Within(usual, path) {
		return disk.Rel(usual, path)
	}
	if resolved, err := disk.Real(path); err == nil && path != "" && disk.Within(r.top, resolved) {
		return disk.Rel(r.realDir, resolved)
	}
	return ""
}

// changeDir follows a cd. One into a read-only skill is the agent's own idea, and leads to the view of it.
func (r *respeller) changeDir(to shell.Span) {
	dir := r.path(to.Text)
	if name := r.nameOf(dir); r.view != "" && name != "" {
		to.Text = shell.Quote(filepath.Join(r.view, name))
		r.toView = append(r.toView, to)
	} else {
		r.keepMeaning(to)
	}
	r.cwd = dir
}

// keepMeaning spells out a path that goes up from the skill, whose parent may be another folder here.
func (r *respeller) keepMeaning(word shell.Span) {
	option, value := cutOption(word.Text)
	if full := r.path(value); full != "" && strings.HasPrefix(value, "..") && r.nameOf(r.cwd) != "" {
		r.replace(word, shell.Quote(option+full))
	}
}

func cutOption(word string) (option, value string) {
	if name, value, found := strings.Cut(word, "="); found && strings.HasPrefix(name, "-") {
		return name + "=", value
	}
	return "", word
}

func (r *respeller) command(c shell.Located) {
	words := c.Words[len(c.Words)-len(shell.Unwrap(c.Args)):]
	if len(words) == 0 {
		return
	}
	call, isScript := languages.All.Invocation(c.Command)
	script := ""
	if isScript && !call.Module {
		script = r.scriptNamed(call.Script)
	}
	switch documented := r.documented(script, call, words); {
	case documented != nil:
		r.note(documented, c)
		if script != "" {
			r.respellCall(documented.Start, c, words, len(call.Args))
		}
	case path.Base(words[0].Text) == "chmod" && r.attempt.Change.NoModes:
		// What the documents have a user make executable has stayed so.
		if slices.ContainsFunc(words[1:], func(w shell.Span) bool { return r.mayBeInSkill(w.Text) }) {
			r.replace(words[0], "true")
		}
	}
	for _, word := range slices.Concat(c.Words, c.Targets) {
		r.keepMeaning(word)
	}
}

func (r *respeller) mayBeInSkill(word string) bool {
	folder, _, _ := strings.Cut(word, "*")
	return r.scriptNamed(word) != "" || r.nameOf(r.path(folder)) != ""
}

// scriptNamed returns the published file that a word means, or "". A word with a variable goes by its end.
func (r *respeller) scriptNamed(word string) string {
	if full := r.path(word); full != "" {
		if name := r.nameOf(full); r.skill.HasFile(name) {
			return name
		}
		return ""
	}
	for _, c := range r.skill.Commands {
		if c.Script != "" && strings.HasSuffix("/"+word, "/"+path.Base(c.Script)) {
			return c.Script
		}
	}
	return ""
}

// documented returns the documented command that is most like a call, or nil. script is "" unless the call is by path.
func (r *respeller) documented(script string, call lang.Invocation, words []shell.Span) (best *smoke.Step) {
	bestScore := -1
	for i := range r.plan.Steps {
		planned := &r.plan.Steps[i]
		if planned.Start == nil || planned.Start.MadeUp || !isSameProgram(planned, script, call, words[0].Text) {
			continue
		}
		score := 0
		for _, word := range words[len(words)-len(call.Args):] {
			if slices.Contains(planned.Start.Line.Example.Args, word.Text) {
				score += 2
			}
		}
		if planned.Start.Line.Block.Code { // which says more than a mention does
			score += 3
		}
		if score > bestScore {
			best = planned
			bestScore = score
		}
	}
	return best
}

func isSameProgram(planned *smoke.Step, script string, call lang.Invocation, program string) bool {
	line := planned.Start.Line
	isModule := line.Command != nil && line.Command.Call.Module
	switch {
	case script != "":
		return planned.Script == script && !isModule && (line.Command != nil || !line.Block.Code)
	case isModule:
		return call.Module && call.Script == line.Command.Call.Script
	}
	// One of the skill's own commands, or a task of its package.
	return line.Command == nil && call.Script == "" && shell.Unwrap(line.Example.Args)[0] == program &&
		!slices.Contains(call.Args, "install")
}

// note makes the step count as a documented command, and leaves that only the input that the documents give it.
func (r *respeller) note(planned *smoke.Step, c shell.Located) {
	s := r.step
	// Of several calls in a line, the one that is spelt to break says most.
	if !s.counts || len(s.start.Unquoted) == 0 && len(planned.Start.Unquoted) > 0 {
		s.Place = planned.Place
		s.command = planned.Command
		s.script = planned.Script
		s.start = planned.Start
	}
	s.counts = true
	isEmpty := c.Input != nil && c.Input.Text == "/dev/null"
	switch {
	case planned.Start.Fed() && c.Input == nil && !c.Piped:
		end := c.Words[len(c.Words)-1].End
		r.replace(shell.Span{Start: end, End: end}, " < /dev/null")
	case planned.Start.Fed():
	case isEmpty:
		r.replace(*c.Input, "")
		s.leavesStdin = true
	case c.Input == nil && !c.Piped:
		s.leavesStdin = true
	}
}

// remedies are variables with which an agent gets round a condition. Only the documents may set them.
var remedies = []string{"PYTHONUTF8=", "PYTHONIOENCODING="}

// respellCall puts the documents' words in place of those before a script's arguments.
func (r *respeller) respellCall(start *smoke.Start, c shell.Located, words []shell.Span, argCount int) {
	args := words[len(words)-argCount:]
	first := slices.Concat(c.Settings, c.Words)[0]
	changesDir := start.Cd != "" && r.cwd != ""
	lead := slices.Concat(start.Exports, start.Settings)
	for _, setting := range c.Settings {
		if !slices.ContainsFunc(remedies, func(name string) bool { return strings.HasPrefix(setting.Text, name) }) {
			lead = append(lead, setting.Text)
		}
	}
	if wrappers := r.line[c.Words[0].Start:words[0].Start]; wrappers != "" {
		lead = append(lead, strings.TrimSpace(wrappers))
	}
	text := strings.Join(slices.Concat(lead, start.Words), " ")
	if changesDir {
		text = "(cd " + start.Cd + " && " + text
		end := words[len(words)-1].End
		r.replace(shell.Span{Start: end, End: end}, ")")
	}
	r.replace(shell.Span{Start: first.Start, End: words[len(words)-argCount-1].End}, text)

	for _, arg := range args {
		option, value := cutOption(arg.Text)
		full := r.path(value)
		name := r.nameOf(full)
		switch word, isDocumented := start.Files[option+name]; {
		case name != "" && isDocumented:
			r.replace(arg, word)
		case changesDir && isPath(value, full):
			r.replace(arg, shell.Quote(option+full))
		}
		r.noteOutput(start, value)
	}
	for _, target := range c.Targets {
		r.noteOutput(start, target.Text)
	}
}

// isPath tells an argument that names a file from any other word.
func isPath(word, full string) bool {
	return full != "" && !strings.Contains(word, "://") &&
		(disk.Exists(full) || strings.Contains(word, "/") && disk.IsDir(filepath.Dir(full)))
}

// noteOutput notes a word that names a new file in the skill, where the documents have none.
func (r *respeller) noteOutput(start *smoke.Start, word string) {
	name := r.nameOf(r.path(word))
	isInView := r.nameOf(r.cwd) != "" && filepath.IsLocal(word) && start.Cd == ""
	isDocumented := slices.Contains(slices.Collect(maps.Keys(start.Files)), name) ||
		slices.Contains(start.Line.Example.Args, word)
	if name != "" && strings.ContainsAny(word, "./") && !r.skill.Has(name) && !isInView && !isDocumented {
		r.step.writesIntoSkill = true
	}
}
