package smoke

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// examples returns a step for each block of SKILL.md that imports the skill's own code.
func (p *planner) examples() (steps []Step) {
	p.prelude = nil
	seen := map[string]bool{}
	for _, b := range p.skill.Document(p.skill.Main).Blocks {
		l := languages.All.OfFence(b.Language)
		if !b.Code || l == nil || l.Loader.Example == nil {
			continue
		}
		example, ok := l.Loader.Example(p.skill.Skill, b, p.locate)
		if !ok {
			continue
		}
		step := Step{Purpose: Import, Command: example.Text, Script: example.Script, Skip: string(usage.SkipOf(b))}
		step.Place = skill.Place{File: p.skill.Main, Line: example.Line}
		if step.Skip == "" {
			step.Shell = p.shellLine(p.path(example.Dir), shell.Join(example.Argv))
		}
		if !seen[step.Shell] || step.Skip != "" {
			steps = append(steps, step)
		}
		seen[step.Shell] = true
	}
	return steps
}

// locate returns the absolute path of what a path in an example means, if it starts at a name for the skill; or "".
func (p *planner) locate(written string) string {
	ref := p.skill.Resolve(&usage.Line{}, written)
	if isAnchored(ref) {
		return p.path(ref.Name)
	}
	return ""
}

func isAnchored(ref usage.Reference) bool {
	return ref.Anchor == usage.SkillDir || ref.Anchor == usage.Installed && strings.Contains(ref.Text, "/")
}

// loads returns a step for each documented script that no other step is sure to load.
func (p *planner) loads(others []Step) (steps []Step) {
	var started []string
	for _, step := range others {
		if step.runs() && step.Script != "" {
			started = append(started, step.Script)
		}
	}
	covered := p.skill.Sources.AlwaysLoaded(started...)
	for _, script := range p.skill.Scripts {
		if !script.Documented || covered[script.Name] || script.Language == nil || isMarked(others, script) {
			continue
		}
		if at, ok := p.mention(script.Name); ok {
			steps = append(steps, p.load(script, at))
		}
	}
	return steps
}

// noteLoad keeps the line that loads the script of a call. It leaves out a call that may give the script other
// packages than a load would, as `uv run --with`, `python -m` and a variable before the command do.
func (p *planner) noteLoad(line *usage.Line, c call, start Start) {
	script := p.skill.Script(c.script)
	if p.asWritten != nil || script == nil || script.Language == nil || p.loadLines[c.script] != "" {
		return
	}
	isModule := line.Command != nil && line.Command.Call.Module
	if len(c.lead) <= 1 && len(start.Settings) == 0 && !isModule {
		p.loadLines[c.script] = p.load(script, line.Place).Shell
	}
}

// isMarked reports whether the author has asked for a command of a script to be skipped.
func isMarked(steps []Step, script *lang.Script) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		return step.Script == script.Name && step.Skip == string(usage.Marked)
	})
}

func (p *planner) load(script *lang.Script, at skill.Place) Step {
	step := Step{Place: at, Purpose: Load, Command: script.Name, Script: script.Name}
	var commands []string
	if load := script.Language.Loader.Script; load != nil {
		for _, argv := range load(p.skill.Skill, script) {
			commands = append(commands, shell.Join(argv))
		}
	}
	if len(commands) == 0 {
		step.Skip = "no command is documented for it, and it cannot be loaded without being run"
		return step
	}
	step.Shell = p.shellLine(p.path(path.Dir(script.Name)), strings.Join(commands, " && "))
	return step
}

// mention returns where the documents first name a script. They name none that only another script loads.
func (p *planner) mention(script string) (skill.Place, bool) {
	for _, ref := range p.skill.References {
		if ref.Name == script || ref.Command != nil && ref.Command.Script == script {
			return ref.Place, true
		}
	}
	for _, line := range p.skill.Lines {
		if line.Skip == "" && slices.Equal(line.Example.Args, []string{path.Base(script)}) {
			return line.Place, true
		}
	}
	return skill.Place{}, false
}
