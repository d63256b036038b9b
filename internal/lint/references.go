package lint

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	skillDirWord = lazy.Regexp(`(?i)^(?:\$|\$?[{<\[]+\s*)(?:base_?dir|(?:claude[-_]|this[-_ ]|path[-_ ]to[-_ ](?:this[-_ ]|the[-_ ])?)?skill(?:[-_ ]?(?:dir|directory|path|root|home|folder|base|location))*)\s*[}>\]]*$|^(?-i:(?:CLAUDE_)?SKILL_(?:DIR|PATH|ROOT))$`)
	pattern      = lazy.Regexp(`[*?<>{}$|\[\]…%]|\.\.\.|YYYY|NNN|XXX|(?:^|/)(?:NAME|[A-Z])\.\w+$|(?i:(?:^|/)(?:path/to|(?:foo|bar|baz|x{3,}|file|filename|script[-_]name)(?:\.\w+)?$))`)
	exampleName  = lazy.Regexp(`(?i)(?:^|/)(?:(?:your|my|some|example|new)[-_][^/]*|(?:name|script|example|topic|something)(?:\.\w+)?$)`)
	pathInProse  = lazy.Regexp(`(?:\$?\{[\w -]+\}|<[\w -]+>|[\w.~$@-]+)?(?:[/\\][\w.@*{}<>$-]+)+`)
	scheme       = lazy.Regexp(`^(?:[A-Za-z][\w+.-]+:|//|www\.)`)
	makingVerb   = lazy.Regexp(`(?i)\b(?:creat|sav|writ|wrote|generat|produc|output|stor|add|put|plac|append|export|download|cop(?:y|ie)|log|record|mov|extract|emit|renam|delet|remov|split)(?:e|e?[sd]|ing|ten|ged)?\b((?:[^\w.;|\n]+\w+){0,5}[^\w.;|\n]*)$`)
	showsOutput  = lazy.Regexp(`(?i)(?:\b(?:like|e\.g\.,?|such as|embed\w*(?: \w+)? (?:with|as|using)|(?:copy|rename|save|write)\b[^\n[]* (?:to|as))|format:) +!?\[`)
	forbidden    = lazy.Regexp(`(?i)(?:\b(?:do not|don't|never|instead of)(?: run| use| call)?\W*$|^\s*#\W*(?:wrong|bad|incorrect|don't|do not)\b|❌)`)
	usingWord    = lazy.Regexp(`(?i)\b(?:with|us(?:e|ing)|via|run|see|by|from|per|read|python3?|bash|sh|node)\b`)
	notOurs      = lazy.Regexp(`(?i)\b(?:e\.g\.|for example|such as|examples?\W*:|if (?:it |they |there )?(?:exists?|is present|present|available)|optional|(?:your|the user's|the project's|their|upstream|target) (?:own )?(?:project|repo|repository|codebase|skill)|[\w-]+\W+skill's|skill\W+for)`)
	installing   = lazy.Regexp(`(?i)\binstall(?:ation|ing)?\b`)
	badExample   = lazy.Regexp(`(?i)\b(?:anti-?patterns?|mistakes?|bad|wrong|don'?t|deprecated|migrat\w+|changelog)\b|❌`)
	authoring    = lazy.Regexp(`(?i)\b(?:creat|writ|author|build|generat|scaffold|design|packag|validat|audit|review|test)\w*\b[^.]{0,40}\bskills\b|\bnew (?:\w+ )?skill\b|\bskill[- ](?:creat|writ|author|build)`)
)

// findReferences reads SKILL.md, and those of its linked documents that speak of the skill's scripts.
func (c *checker) findReferences() []reference {
	f := referenceFinder{checker: c}
	if field, ok := c.Front.Get("description"); ok {
		f.authoring = authoring().MatchString(c.Folder + " " + field.Value.Value)
	}
	f.read(c.Document())
	var scripts []string
	for _, name := range c.own {
		if skill.IsCode(name) && !isMaterial(name) && len(scripts) < 200 {
			scripts = append(scripts, path.Base(name))
		}
	}
	lower := strings.ToLower(c.Text)
	for _, name := range c.own {
		if len(scripts) > 0 && name != c.Main && skill.IsDocument(name) && !skill.IsSample(name) && strings.Contains(lower, strings.ToLower(name)) {
			if text, _ := c.Read(name); slices.ContainsFunc(scripts, func(base string) bool { return strings.Contains(text, base) }) {
				f.read(skill.ParseDocument(name, text))
			}
		}
	}
	return f.found
}

type referenceFinder struct {
	*checker
	found []reference
	// authoring is set for a skill about writing skills, whose examples all look like its own files.
	authoring bool

	file string
	// cloned is set once the document has had the reader clone a repository.
	cloned bool
	// elsewhere is set while the block stands in a section about installing the skill, or about what not to do.
	elsewhere, counterexample bool
}

func (f *referenceFinder) read(d *skill.Document) {
	f.file, f.cloned = d.Path, false
	for _, b := range d.Blocks {
		sections := b.Headings[max(0, min(1, len(b.Headings)-1)):] // the first of several is the title
		f.counterexample = slices.ContainsFunc(sections, badExample().MatchString)
		installs := slices.ContainsFunc(sections, installing().MatchString)
		// Installing the skill itself clones its collection and calls that one's scripts; what follows is the skill's own again.
		ofItself := installs && strings.Contains(strings.ToLower(b.Text), "skill")
		f.cloned = f.cloned || strings.Contains(b.Text, "git clone") && !ofItself
		f.elsewhere = f.counterexample || ofItself || installs && f.elsewhere
		if b.Code && !b.IsShell() || !strings.ContainsAny(b.Text, "/.]") {
			continue
		}
		f.readCommands(b)
		if !b.Code && d.Path == f.Main {
			f.readLinks(b)
			f.readProse(b)
		}
	}
}

func (f *referenceFinder) readLinks(b skill.Block) {
	for _, link := range b.Links {
		target, _, _ := strings.Cut(link.Text, "#")
		target, _, _ = strings.Cut(target, "?")
		if decoded, err := url.PathUnescape(target); err == nil && !f.Has(target) {
			target = decoded
		}
		if target != "" && !scheme().MatchString(target) {
			// "Add a row like [this](docs/1.md)" shows what to write; the link is not there to be followed.
			r := f.resolve(target, "", inLink, link.Line)
			r.foreign = !r.escapes() && len(b.Text) < 500 && showsOutput().MatchString(b.Text)
			f.found = append(f.found, r)
		}
	}
}

func (f *referenceFinder) readCommands(b skill.Block) {
	doubted := sync.OnceValue(func() bool { return notOurs().MatchString(b.Text) })
	lines := strings.Split(b.Text, "\n")
	dir, anchored := "", false // where the block has changed to, and whether by a name for the skill's folder
	for _, command := range b.Commands() {
		args := shell.Unwrap(command.Args)
		if len(args) == 2 && (args[0] == "cd" || args[0] == "pushd") {
			dir, anchored = f.changeDir(dir, args[1]), f.resolve(args[1], dir, asArgument, 0).anchor == skillDir
			anchored = anchored && dir != unknownDir
			continue
		}
		call, runs := command.Invocation()
		// A path alone, in a span or in a drawing of a tree, is a mention and not a command.
		explicit := call.Launcher != "" || strings.HasPrefix(call.Script, "./") && (b.Code || len(call.Args) > 0 || skill.IsShell(call.Script)) ||
			!b.Code && len(call.Args) > 0 && skill.IsShell(call.Script)
		if runs = runs && (explicit || b.IsScript()); runs {
			r := f.resolve(call.Script, dir, asCommand, command.Line)
			r.call = call
			r.foreign = r.foreign || r.anchor == bare && f.cloned || !b.Code && r.anchor == bare && doubted()
			if anchored && r.anchor == bare {
				r.anchor = skillDir
			}
			if !f.counterexample && !isForbidden(lines, command.Line-b.Line, b.Code, call) {
				f.found = append(f.found, r)
			}
		}
		for i, arg := range slices.Concat(args, command.Writes) {
			if _, value, isOption := strings.Cut(arg, "="); isOption && strings.HasPrefix(arg, "-") {
				arg = value
			}
			if b.Code && strings.Contains(arg, "/") && !strings.Contains(arg, "\n") && !scheme().MatchString(arg) && (!runs || arg != call.Script) {
				r := f.resolve(arg, dir, asArgument, command.Line)
				r.made = i >= len(args) || i > 0 && (args[i-1] == "-o" || strings.HasPrefix(args[i-1], "--out")) || skill.Edits(command, path.Base(arg)) || args[0] == "mkdir" || args[0] == "touch"
				if in, ok := command.Install(); ok && slices.ContainsFunc(in.Files, func(i int) bool { return command.Args[i] == arg }) {
					r.form, r.foreign = inProse, r.foreign || r.anchor == bare && f.cloned
				}
				f.found = append(f.found, r)
			}
		}
	}
}

// isForbidden reports whether the command on line i of a block is shown as what not to do.
func isForbidden(lines []string, i int, code bool, call shell.Invocation) bool {
	if i < 0 || i >= len(lines) {
		return false
	}
	if code {
		return strings.Contains(lines[i], "❌") || i > 0 && strings.HasPrefix(strings.TrimSpace(lines[i-1]), "#") && forbidden().MatchString(lines[i-1])
	}
	before, _, _ := strings.Cut(lines[i], "`"+cmp.Or(call.Launcher, call.Script))
	return forbidden().MatchString(before)
}

// unknownDir is where a cd to something that the skill does not have leads.
const unknownDir = "\x00"

func (f *referenceFinder) changeDir(dir, to string) string {
	if r := f.resolve(to, dir, asArgument, 0); !r.foreign && r.anchor != absolute && r.anchor != otherSkill && (r.name == "." || f.Has(r.name)) {
		return r.name
	}
	if path.Base(to) == f.Folder {
		return "."
	}
	return unknownDir
}

func (f *referenceFinder) readProse(b skill.Block) {
	line, seen := b.Line, 0
	for _, at := range pathInProse().FindAllStringIndex(b.Text, -1) {
		line, seen = line+strings.Count(b.Text[seen:at[0]], "\n"), at[0]
		before, after, text := b.Text[max(0, at[0]-120):at[0]], b.Text[at[1]:min(at[1]+200, len(b.Text))], strings.TrimRight(b.Text[at[0]:at[1]], ".*")
		inURL := strings.HasSuffix(before, ":/") || strings.HasSuffix(before, "](")
		// Of a link, it is the target that counts and not the text.
		if bracket := strings.IndexAny(after, "[]"); inURL || bracket >= 0 && strings.HasPrefix(after[bracket:], "](") {
			continue
		}
		r := f.resolve(text, "", inProse, line)
		if !f.Has(r.name) {
			// "Save it to a.json" makes the file; "Save it with a.py" does not.
			verb := makingVerb().FindStringSubmatch(before)
			r.made = verb != nil && !usingWord().MatchString(verb[1])
			doubted := f.authoring || notOurs().MatchString(around(b.Text, at[0])) || f.cloned && !strings.HasPrefix(r.name, "references/")
			r.foreign = r.foreign || r.anchor == bare && doubted
		}
		f.found = append(f.found, r)
	}
}

// around returns the line that an offset is in, with the end of the one before it, since a sentence may wrap.
func around(text string, offset int) string {
	before := text[max(0, offset-300):offset]
	after, _, _ := strings.Cut(text[offset:min(offset+300, len(text))], "\n")
	return before[min(strings.LastIndexByte(before, '\n')+1, max(0, len(before)-50)):] + after
}

// resolve works out what a path means, given the directory that a command has changed to.
func (f *referenceFinder) resolve(text, dir string, how form, line int) reference {
	r := reference{place: place{f.file, line}, text: text, form: how}
	parts := strings.Split(strings.ReplaceAll(text, `\`, "/"), "/")
	skills := slices.Index(parts, "skills")
	own := slices.IndexFunc(parts, f.isOwnName)
	switch {
	case skillDirWord().MatchString(parts[0]):
		r.anchor, parts = skillDir, parts[1:]
	case f.Has(path.Clean(text)), parts[0] == ".." && (own < 0 || how == inLink):
	case skills >= 0 && own > skills:
		r.anchor, parts = installed, parts[own+1:]
	case own >= 0 && parts[0] != "" && f.Has(path.Join(parts[own+1:]...)): // from the root of the author's repository
		r.anchor, parts = installed, parts[own+1:]
	case skills >= 0 && len(parts) > skills+2 && how != inLink:
		r.anchor = otherSkill
	case parts[0] == "" || parts[0] == "~" || strings.HasSuffix(parts[0], ":"):
		r.anchor = absolute
	}
	if r.anchor == bare {
		r.foreign = dir == unknownDir
		parts = append([]string{strings.TrimPrefix(dir, unknownDir)}, parts...)
	}
	r.name = path.Join(append([]string{"."}, parts...)...)
	r.foreign = r.foreign || how != inLink && f.elsewhere && r.anchor != skillDir
	return r
}

func (f *referenceFinder) isOwnName(part string) bool {
	field, named := f.Front.Get("name")
	return part != "" && (part == f.Folder || named && part == field.Value.Value)
}
