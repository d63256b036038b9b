package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// The groups of homePath are the home directory, its user, and the rest of the path.
	homePath = lazy.Regexp(`(?:^|[\s"'\x60=:(,!]|file://)` +
		`((?:/mnt/[a-z]/Users|/Users|/home|[A-Z]:[\\/]+Users)[\\/]+([\w.-]+)[\\/]+)([^\s"'\x60),;]*)`)
	// anyUser matches the names that stand for whoever reads them, or that are the same on every machine.
	anyUser = lazy.Regexp(`(?i)^(?:user\w*|you\w*|your.*|me|my.*|name|someone|example\w*|foo|bar|test|x+|\.+|` +
		`linuxbrew|shared|public|default|all)$`)
	// isSharedUser is for the users of containers and remote hosts, whom a document may well mean.
	isSharedUser = lang.OneOf("ubuntu", "node", "agent", "runner", "vscode", "jovyan", "admin", "app", "appuser",
		"ec2-user", "pi", "claude", "deploy", "dev", "circleci", "git", "www", "root", "sandbox", "oai")
	lineComment = lazy.Regexp(`^\s*(?:#[^!]|//|/?\*)`)
)

var hardcodedPath = rule{name: "hardcoded_path", check: func(f *facts, r *reporter) {
	for _, found := range f.authorsPaths {
		r.report(found.problem(f))
	}
	for _, found := range f.stalePaths {
		r.report(found.problem(f))
	}
	for _, b := range f.Document(f.Main).Blocks {
		checkBlockForHomes(f, r, b)
	}
	for _, script := range f.Scripts {
		switch {
		case script.Source != nil && script.Source.Literals != nil:
			checkLiteralsForHomes(f, r, script)
		case script.Source == nil && script.Language != nil && script.Language.Parser != nil:
			// It was not parsed, and a search of its lines would find its documentation too.
		default:
			checkLinesForHomes(f, r, script)
		}
	}
}}

// home is a path in someone's home directory.
type home struct {
	dir, user, rest string
	// written is all of it, as it stands in the text.
	written string
}

func homeIn(text string) *home {
	if !strings.Contains(text, "/home/") && !strings.Contains(text, "Users") {
		return nil
	}
	for _, match := range homePath().FindAllStringSubmatch(text, -1) {
		if !anyUser().MatchString(match[2]) {
			rest := path.Clean("/" + strings.ReplaceAll(match[3], `\`, "/"))[1:]
			return &home{dir: match[1], user: match[2], rest: rest, written: match[1] + match[3]}
		}
	}
	return nil
}

// checkBlockForHomes searches the text, not the parsed commands: a shell takes the backslashes out of a Windows path.
func checkBlockForHomes(f *facts, r *reporter, b *skill.Block) {
	if homeIn(b.Text) == nil || usage.SkipOf(b) != "" {
		return
	}
	for i, line := range strings.Split(b.Text, "\n") {
		h := homeIn(line)
		if h == nil || isSharedUser(h.user) && h.publishedFile(f) == "" {
			continue
		}
		at := lineIn(f.Main, b.Line+i)
		if p := f.passageAt(at); !f.hasAuthorsPath(at) && !p.isGuarded() && !p.isBadSample() {
			found := h.problem(f, at, h.isInCommand(b, line))
			if found.certain || !b.Code { // the rest of a block may be sample output
				found.edits = f.makeRelative(at, h.written, h.publishedFile(f))
			}
			r.report(found)
		}
	}
}

func checkLiteralsForHomes(f *facts, r *reporter, script *lang.Script) {
	for _, literal := range script.Source.Literals.Paths {
		if h := homeIn(literal.Text); h != nil && !f.isSpare(script, literal.Line) {
			used := script.Documented && !strings.Contains(literal.Text, " ")
			r.report(h.problem(f, lineIn(script.Name, literal.Line), used))
		}
	}
	if h := homeIn(f.Shebang(script.Name)); h != nil {
		r.report(problem{
			kind:    finding.HardcodedPath,
			at:      lineIn(script.Name, 1),
			subject: h.dir,
			message: "the #! line names a program in one person's home directory",
			fix:     "Write `#!/usr/bin/env " + script.Language.Shebang + "`.",
			certain: script.Direct,
		})
	}
}

func checkLinesForHomes(f *facts, r *reporter, script *lang.Script) {
	text, _ := f.Read(script.Name)
	for i, line := range strings.Split(text, "\n") {
		if h := homeIn(line); h != nil && !lineComment().MatchString(line) && !f.isSpare(script, i+1) {
			r.report(h.problem(f, lineIn(script.Name, i+1), script.Documented))
		}
	}
}

var (
	listsCandidates = lazy.Regexp(`(?i)candidates?|fall_?backs?|` +
		`(?:search|possible|known|common)_?(?:paths|dirs|locations)`)
	listsSamples = lazy.Regexp(`(?i)(?:\b|_)(?:bad|invalid|malicious|unsafe|forbidden|blocked|assert\w*|samples?|` +
		`examples?|e\.g|fixtures?)(?:\b|_)`)
	givesUp = lazy.Regexp(`\b(?:exit|raise|throw|die)\b`)
)

// isSpare reports whether a script does without the path on a line: it only tries it, or has it as a sample.
func (f *facts) isSpare(script *lang.Script, line int) bool {
	text, _ := f.Read(script.Name)
	p := passage{lines: f.linesOf(text), index: line - 1}
	const listLength = 5
	lead := p.around(listLength, 0)
	isTried := testsForFile().MatchString(p.around(0, listLength)) && !givesUp().MatchString(p.around(0, listLength))
	return isTried || listsCandidates().MatchString(lead) || listsSamples().MatchString(p.around(2, 0))
}

// isInCommand reports whether a line of a block has the path in a command, and not in sample output or a comment.
func (h *home) isInCommand(b *skill.Block, line string) bool {
	if b.IsScript() {
		before, _, _ := strings.Cut(line, h.dir)
		return !lineComment().MatchString(line) && !strings.Contains(before, " #")
	}
	dir := strings.NewReplacer("/", "", `\`, "").Replace(h.dir)
	return slices.ContainsFunc(b.Commands(), func(c shell.Command) bool {
		call, ok := languages.All.Invocation(c)
		return ok && call.Launcher != "" && strings.Contains(strings.ReplaceAll(call.Script, "/", ""), dir)
	})
}

// publishedFile returns the file of the skill that the path ends in, or "".
func (h *home) publishedFile(f *facts) string {
	for _, name := range f.Files {
		ending := "/" + name
		if !strings.Contains(name, "/") {
			ending = "/" + f.Folder + ending // a base name alone proves little
		}
		if strings.HasSuffix("/"+h.rest, ending) {
			return name
		}
	}
	return ""
}

// problem is certain if the path is used, and ends in one of the skill's own files.
func (h *home) problem(f *facts, at skill.Place, used bool) problem {
	file := h.publishedFile(f)
	fix := "Take the path from an argument or a variable, or build it from the user's own home."
	if file != "" {
		fix = "Refer to `" + file + "` relative to the skill's folder, or to the script's own location."
	}
	return problem{
		kind:    finding.HardcodedPath,
		at:      at,
		subject: h.dir,
		message: h.dir + h.rest + " is in one person's home directory",
		fix:     fix,
		certain: used && file != "",
	}
}
