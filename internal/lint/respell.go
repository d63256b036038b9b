package lint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// endsInPath and startsWithPath match the text on each side of something that is only a part of a path.
	endsInPath     = lazy.Regexp(`[\pL\pN_./\\~$}@%-]$`)
	startsWithPath = lazy.Regexp(`^(?:[\pL\pN_/@%-]|[.\\][\pL\pN])`)
	endsInOpening  = lazy.Regexp(`[\[\x60*]$`)
	linkDefinition = lazy.Regexp(`^ {0,3}\[[^\]]+\]:`)
)

// respell changes a path wherever it stands by itself on a line, or on those that continue it.
func (f *facts) respell(at skill.Place, old, with string) edit.Fix {
	t := f.editor.Open(at.File)
	if t == nil || old == with || old == "" {
		return edit.Fix{}
	}
	var edits []edit.Edit
	for number := at.Line; ; number++ {
		edits = append(edits, respellLine(t, number, old, with)...)
		if line, _ := t.Line(number); !strings.HasSuffix(line, `\`) {
			return edit.New("changed "+old+" to "+with, edits...)
		}
	}
}

func respellLine(t *edit.Text, number int, old, with string) (edits []edit.Edit) {
	line, start := t.Line(number)
	for from := 0; strings.Contains(line[from:], old); {
		at := from + strings.Index(line[from:], old)
		from = at + len(old)
		// The text of a link, or a span by itself, may well give only the name of a file in some folder.
		isLabel := path.Dir(old) == "." && path.Dir(with) != "." && endsInOpening().MatchString(line[max(0, at-1):at])
		if !isLabel && !endsInPath().MatchString(line[max(0, at-4):at]) && !startsWithPath().MatchString(line[from:]) {
			edits = append(edits, t.Replace(start+at, start+from, with))
		}
	}
	return edits
}

// respellReference also finds a link whose target has %20 in it, or is defined elsewhere.
func (f *facts) respellReference(ref usage.Reference, with string) edit.Fix {
	fix := f.respell(ref.Place, ref.Text, with)
	t := f.editor.Open(ref.File)
	if fix.Exists() || ref.Form != usage.InLink || t == nil {
		return fix
	}
	escape := strings.NewReplacer(" ", "%20").Replace
	fix = f.respell(ref.Place, escape(ref.Text), escape(with))
	for number := 1; number <= t.Lines() && !fix.Exists(); number++ {
		if line, _ := t.Line(number); linkDefinition().MatchString(line) {
			fix = f.respell(lineIn(ref.File, number), ref.Text, with)
		}
	}
	return fix
}

// onlyMatch returns the one published file that passes a test, or "" if there are none or several.
func (f *facts) onlyMatch(test func(file string) bool) string {
	at := slices.IndexFunc(f.Files, test)
	if at < 0 || slices.ContainsFunc(f.Files[at+1:], test) {
		return ""
	}
	return f.Files[at]
}

// inOtherCase returns the one file that has a name but for letter case, or "".
func (f *facts) inOtherCase(name string) string {
	return f.onlyMatch(func(file string) bool { return strings.EqualFold(file, name) })
}

// recased returns a path as it is written, with the letter case of the file that it ends in.
// The file's extension may be left out, as in an import.
func recased(written, file string) string {
	parts := strings.Split(written, "/")
	names := strings.Split(file, "/")
	for back := 1; back <= min(len(parts), len(names)); back++ {
		part := &parts[len(parts)-back]
		name := names[len(names)-back]
		if back == 1 && !strings.EqualFold(*part, name) {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		if !strings.EqualFold(*part, name) {
			break
		}
		*part = name
	}
	return strings.Join(parts, "/")
}

// correctReference mends a path that is wrong only in letter case, or a command that leaves out its script's extension.
func (f *facts) correctReference(ref usage.Reference) edit.Fix {
	if file := f.inOtherCase(ref.Name); file != "" {
		return f.respellReference(ref, recased(ref.Text, file))
	}
	if ref.Command == nil || ref.IsModule() || hasExtension(ref.Name) {
		return edit.Fix{}
	}
	file := f.onlyMatch(func(file string) bool { return strings.TrimSuffix(file, path.Ext(file)) == ref.Name })
	if script := f.Script(file); script == nil || !launches(ref.Command, script) {
		return edit.Fix{}
	}
	return f.respell(ref.Place, ref.Text, ref.Text+path.Ext(file))
}

var pathInCode = lazy.Regexp(`(?:/[\pL\pN_.@-]+)+`)

// correctLoad mends the letter case of a path by which a script loads a file.
func (f *facts) correctLoad(absent absentFile) edit.Fix {
	file := ""
	for _, name := range absent.names {
		file = cmp.Or(file, f.inOtherCase(name))
	}
	t := f.editor.Open(absent.at.File)
	if t == nil || file == "" {
		return edit.Fix{}
	}
	line, start := t.Line(absent.at.Line)
	for _, at := range pathInCode().FindAllStringIndex(line, -1) {
		old := line[at[0]:at[1]]
		if with := recased(old, file); with != old {
			return edit.New("changed "+old[1:]+" to "+with[1:], t.Replace(start+at[0], start+at[1], with))
		}
	}
	return edit.Fix{}
}

// makeRelative writes a path to a published file from the skill's folder. That is right only where commands start
// there: not after a cd, in a variable, or in settings that a host or a CI job reads.
func (f *facts) makeRelative(at skill.Place, written, file string) edit.Fix {
	b := f.passageAt(at).block
	isFollowed := b.Line > 0 && (!b.Code || b.IsShell()) && !strings.HasPrefix(b.Text, "#!") && b.Language != "!"
	if !isFollowed || !skill.IsDocument(at.File) || !f.Has(file) || strings.HasPrefix(file, "../") {
		return edit.Fix{}
	}
	for _, line := range f.linesAt(at) {
		args := line.Example.Args
		isKept := len(args) == 0 || args[0] == "alias" || args[0] == "export"
		if isKept || line.Dir != nil {
			return edit.Fix{}
		}
		isBare := !strings.Contains(file, "/")
		if c := line.Command; c != nil && c.Call.Script == written && c.Call.Launcher == "" && isBare {
			file = "./" + file // or the shell would look for it on PATH
		}
	}
	return f.respell(at, written, file)
}

// dropCd takes out a cd to the skill's folder, which is where commands start.
func (f *facts) dropCd(at skill.Place, folder string) edit.Fix {
	t := f.editor.Open(at.File)
	lines := f.linesAt(at)
	if t == nil || len(lines) == 0 || lines[0].Dir != nil {
		return edit.Fix{}
	}
	line, start := t.Line(at.Line)
	match := cdCommand().FindStringSubmatchIndex(line)
	if match == nil || strings.Trim(line[match[4]:match[5]], `"'/`) != strings.Trim(folder, "/") {
		return edit.Fix{}
	}
	done := "took out the cd to " + folder
	b := lines[0].Block
	switch {
	case match[6] >= 0 && match[7] < len(line) && line[match[7]] != '\\':
		return edit.New(done, t.Replace(start+match[2], start+match[3], ""))
	case b.IsShell() && match[6] < 0 && strings.TrimSpace(line) == line[match[2]:match[3]] && len(b.Commands()) > 1:
		_, next := t.Line(at.Line + 1)
		return edit.New(done, t.Replace(start, next, ""))
	}
	return edit.Fix{}
}

// The groups of cdCommand are all of it, the folder, and any && after that.
var cdCommand = lazy.Regexp(`(?:^[\s$]*|\x60)(cd +([^\s&\x60]+)( *&& *)?)`)

// launches reports whether a command's launcher is one of a script's language.
func launches(c *usage.Command, script *lang.Script) bool {
	isIt := func(l lang.Launcher) bool { return l.Program(path.Base(c.Call.Launcher)) }
	return script.Language != nil && slices.ContainsFunc(script.Language.Launchers, isIt)
}
