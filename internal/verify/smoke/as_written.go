package smoke

import (
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// ReadAsWritten is Read for a skill whose path may need quotes. It gets them only where the documents have them.
// A script with a bare relative path is called by its whole one, in quotes, as an agent has to call it.
//
// Where the documents have no cd, a command that Read would run in the skill's folder runs in workDir, if that is set.
func ReadAsWritten(a *analysis.Analysis, env *jobenv.Env, workDir string) *Plan {
	return read(a, env, &asWritten{workDir: workDir})
}

type asWritten struct{ workDir string }

// Start is a documented command up to its arguments, ready for a shell.
type Start struct {
	Line *usage.Line
	// Cd is the folder in the skill that the documents change to first, or "".
	Cd string
	// Settings are the NAME=VALUE words on the command's own line, and Exports those of earlier lines.
	Settings, Exports []string
	// Words are the launcher and the script.
	Words []string
	// MadeUp is set if those have a value that stands for a placeholder.
	MadeUp bool
	// Files has the word for each argument that is a path in the skill, by its name there, after any "--option=".
	Files map[string]string
	// Unquoted are the document's words in which a shell would split the skill's path.
	Unquoted []string
}

// Fed reports whether the document gives the command its input, if only from /dev/null.
func (s *Start) Fed() bool { return s.Line.Example.Input != nil || s.Line.Example.Feed != nil }

// gap stands for an unquoted space in a path until the line is whole, so that the path is still checked as one word.
const gap = "\ue000"

func split(text string) string { return strings.ReplaceAll(text, gap, " ") }

// workDir returns the folder that a call runs in.
func (p *planner) workDir(line *usage.Line, c call) string {
	if p.asWritten != nil && p.asWritten.workDir != "" && line.Dir == nil && c.script != "" && c.dir == p.skill.Dir {
		return p.asWritten.workDir
	}
	return c.dir
}

// start writes a call up to its arguments.
func (w *writer) start(c call) Start {
	start := Start{Line: w.line, Settings: w.settings()}
	start.Words = slices.Concat(w.words(c.lead), c.program)
	start.MadeUp = len(w.filled) > 0
	if w.asWritten == nil {
		return start
	}
	if c.written != "" {
		start.Words[len(start.Words)-1] = w.pathAsWritten("", w.path(c.script+c.built), c.written)
	}
	if spelt := w.cdWord(); spelt != "" && w.dir == w.path(w.line.Folder()) {
		start.Cd = w.pathAsWritten("", w.dir, spelt)
	}
	return start
}

// finish completes a Start once the arguments are written. It returns nil if the plan has no use for one.
func (w *writer) finish(start Start) *Start {
	if w.asWritten == nil {
		return nil
	}
	start.Cd = split(start.Cd)
	for i, word := range start.Words {
		start.Words[i] = split(word)
	}
	for _, s := range w.exports {
		start.Exports = append(start.Exports, s.name+"="+s.word)
	}
	start.Files = w.files
	start.Unquoted = w.unquoted
	return &start
}

// cdWord returns the folder of the cd that the line runs after, as the document spells it; or "".
func (w *writer) cdWord() string {
	if w.line.Dir == nil {
		return ""
	}
	for _, line := range w.skill.Lines {
		args := line.Example.Args
		if line.Place == w.line.Dir.Place && len(args) == 2 && args[1] == w.line.Dir.Text {
			return line.Example.Spelt[1]
		}
	}
	return ""
}

// pathAsWritten returns the word for a path in the skill, after an option, with the quotes that spelt has.
func (w *writer) pathAsWritten(option, path, spelt string) string {
	if w.asWritten == nil || w.inValue || !w.isUnquoted(strings.TrimPrefix(spelt, option)) {
		return shell.Quote(option + path)
	}
	w.unquoted = append(w.unquoted, strings.TrimPrefix(spelt, option))
	// A space in the work root, or in a file's name, is not the user's.
	top, _, _ := strings.Cut(w.inJob(path), "/")
	before, after, found := strings.Cut(top, " ")
	if !found {
		return shell.Quote(option + path)
	}
	first := filepath.Join(w.env.Dir, before)
	return shell.Quote(option+first) + gap + shell.Quote(after+strings.TrimPrefix(path, first+" "+after))
}

// isUnquoted reports whether a word starts with something that is replaced by the skill's path, outside quotes.
// A shell does not split what ~ stands for.
func (w *writer) isUnquoted(spelt string) bool {
	if strings.HasPrefix(spelt, `"`) || strings.HasPrefix(spelt, "'") {
		return false
	}
	anchor := w.skill.Resolve(w.line, shell.Unquote(spelt)).Anchor
	return anchor == usage.SkillDir || anchor == usage.Installed && strings.HasPrefix(spelt, "$")
}
