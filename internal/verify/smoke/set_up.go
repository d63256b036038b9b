package smoke

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// maxCarried bounds the settings, and the commands of a prelude, that each step's line repeats.
const maxCarried = 40

// setting is a variable, with its value ready for a shell.
type setting struct{ name, word string }

// setUp follows a line that only prepares for others, and reports whether it was one.
func (p *planner) setUp(line *usage.Line, args []string) bool {
	if len(args) == 0 {
		p.export(line)
		return true
	}
	if dir, ok := languages.All.Environment(args); ok {
		p.linkVenv(line, dir)
		return true
	}
	spelt := line.Example.Spelt[len(line.Example.Spelt)-len(args):]
	switch args[0] {
	case "cd", "pushd":
		if len(args) == 2 && p.skill.Has(p.skill.Resolve(line, args[1]).Name) {
			p.folder = p.skill.Resolve(line, args[1]).Name
		}
	case "unset":
		p.exports = slices.DeleteFunc(p.exports, func(s setting) bool { return slices.Contains(args, s.name) })
	case "source", ".": // the job's venv is always active
		return len(args) == 2 && strings.HasPrefix(path.Base(args[1]), "activate") && !p.skill.Has(line.Script.Name)
	case "mkdir":
		p.mkdir(line, spelt[1:])
	case "chmod":
		p.chmod(line, args[1:])
	case "cp":
		p.copy(line, args[1:], spelt[1:])
	default:
		return false
	}
	return true
}

// export carries the variables that a line exports. One whose value is the user's to give stays unset.
func (p *planner) export(line *usage.Line) {
	for _, s := range line.Example.Settings {
		if !s.Exported || line.Example.Conditional {
			continue
		}
		word, ok := p.writer(line, p.path(line.Folder())).value(s)
		extends := strings.Contains(word, "$"+s.Name) || strings.Contains(word, "${"+s.Name)
		p.exports = slices.DeleteFunc(p.exports, func(old setting) bool {
			return ok && old.name == s.Name && (!extends || old.word == word)
		})
		if ok && len(p.exports) < maxCarried {
			p.exports = append(p.exports, setting{s.Name, word})
		}
	}
}

// carry has a command run before each later one of the block. That it fails is left for those to show.
func (p *planner) carry(command string) {
	if len(p.prelude) < maxCarried {
		p.prelude = append(p.prelude, "{ "+command+" >/dev/null 2>&1 || true; }")
	}
}

// mkdir is carried, since it is the command after it that decides which folder both run in.
func (p *planner) mkdir(line *usage.Line, spelt []string) {
	w := p.writer(line, p.path(line.Folder()))
	dirs := slices.DeleteFunc(slices.Clone(spelt), func(word string) bool { return strings.HasPrefix(word, "-") })
	if words := w.words(dirs); len(words) > 0 && len(w.filled) == 0 {
		p.carry("mkdir -p -- " + strings.Join(words, " "))
	}
}

// chmod keeps to the published files that it makes executable.
func (p *planner) chmod(line *usage.Line, args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(args) < 2 || !strings.Contains(args[0], "x") && !strings.Contains(args[0], "7") {
		return
	}
	var files []string
	for _, arg := range args[1:] {
		pattern := p.skill.Resolve(line, arg).Name
		for _, name := range p.skill.Files {
			matches, _ := path.Match(pattern, name)
			if matches || strings.HasPrefix(name, pattern+"/") || pattern == path.Base(name) {
				files = append(files, name)
			}
		}
	}
	if len(files) > 0 {
		p.prepare(line, p.skill.Dir, shell.Join(append([]string{"chmod", "+x", "--"}, files...)))
	}
}

// copy copies a shipped example to where the documents want it, if that is in the job.
func (p *planner) copy(line *usage.Line, args, spelt []string) {
	if len(args) < 2 || slices.ContainsFunc(args[:len(args)-2], isOperand) {
		return
	}
	from := p.skill.Resolve(line, args[len(args)-2])
	to := args[len(args)-1]
	if from.Foreign || !from.InSkill() || !p.skill.Has(from.Name) || path.IsAbs(to) && !strings.HasPrefix(to, "/tmp/") {
		return
	}
	dir := p.dirOf(line, from.Anchor)
	w := p.writer(line, dir)
	target := w.word(spelt[len(spelt)-1])
	isSame := p.skill.Resolve(line, to).Name == from.Name || to == "." && dir == p.path(path.Dir(from.Name))
	if len(w.filled) > 0 || isSame {
		return
	}
	p.prepare(line, dir, makeParent(target)+" && cp -R -- "+shell.Quote(p.path(from.Name))+" "+target)
}

// linkVenv lets the job's venv stand where the documents make one, for the scripts that look for it there.
func (p *planner) linkVenv(line *usage.Line, dir string) {
	w := p.writer(line, p.path(line.Folder()))
	target := w.word(strings.TrimSuffix(dir, "/"))
	if len(w.filled) == 0 && !path.IsAbs(dir) && !p.skill.Has(p.skill.Resolve(line, dir).Name) && dir != "." {
		p.prepare(line, w.dir, makeParent(target)+" && ln -sfn -- "+shell.Quote(p.env.Venv())+" "+target)
	}
}

// makeParent returns a command that makes the folder of the path in a word. The x keeps "a/" from meaning "a".
func makeParent(word string) string { return "to=" + word + `x && mkdir -p -- "$(dirname -- "$to")"` }

func (p *planner) prepare(line *usage.Line, dir, command string) {
	step := stepAt(line, SetUp)
	step.Shell = p.shellLine(dir, command)
	if _, seen := p.planned[step.Shell]; !seen {
		p.planned[step.Shell] = len(p.preparations)
		p.preparations = append(p.preparations, step)
	}
}
