package smoke

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// Read returns the plan for a job's copy of a skill.
func Read(a *analysis.Analysis, env *jobenv.Env) *Plan { return read(a, env, nil) }

func read(a *analysis.Analysis, env *jobenv.Env, written *asWritten) *Plan {
	p := planner{skill: a, env: env, asWritten: written, programs: programs.Of(a), planned: map[string]int{}}
	p.loadLines = map[string]string{}
	p.declared = sync.OnceValue(p.declaredCommands)
	p.host = sync.OnceValue(func() usage.Host { return usage.HostText(a.Skill) })
	for _, line := range a.Lines {
		p.read(line)
	}
	steps := slices.Concat(p.steps, p.examples())
	steps = append(steps, p.loads(steps)...)
	if slices.ContainsFunc(steps, Step.runs) {
		steps = append(p.preparations, steps...)
	}
	// A document may well have its set-up at the end.
	order := []Purpose{SetUp, Load, Import, Try}
	slices.SortStableFunc(steps, func(a, b Step) int {
		return slices.Index(order, a.Purpose) - slices.Index(order, b.Purpose)
	})
	return &Plan{Steps: steps, Loads: p.loadLines, Published: p.published()}
}

// planner goes through the documents' commands in order, and keeps what a user's shell would.
type planner struct {
	skill    *analysis.Analysis
	env      *jobenv.Env
	programs *programs.Programs
	declared func() []lang.Command
	host     func() usage.Host
	// asWritten is nil if the planner is to quote paths itself.
	asWritten *asWritten

	steps []Step
	// preparations are worth running only if something else is.
	preparations []Step
	// planned has the index in steps of each thing that is run or skipped, so that none is listed twice.
	planned map[string]int
	// loadLines become the plan's Loads.
	loadLines map[string]string

	// exports are the settings that every later command gets.
	exports []setting
	// folder is the last of the skill's folders that the document has changed to.
	folder string
	file   string
	block  *skill.Block
	// prelude are the commands of this block that prepare for its later ones.
	prelude []string
	// tried counts how often this block has had each command.
	tried map[string]int
	pipe  pipe
}

func (p *planner) read(line *usage.Line) {
	p.enter(line)
	args := shell.Unwrap(line.Example.Args)
	if reason := neverRun(line); reason != "" {
		p.skip(line, SetUp, reason)
		return
	}
	if line.Skip == "" && p.setUp(line, args) || len(args) == 0 {
		return
	}
	if install, ok := languages.All.Install(line.Example.Command); ok && !install.Runs {
		return
	}
	if c, ok := p.callOf(line, args); ok {
		p.try(line, c)
	} else if line.Command != nil && !isSlashCommand(args[0]) {
		p.skip(line, Try, p.whyNotOurs(line))
	}
}

// isSlashCommand reports whether a word is for the agent's host, as /review is, and no path.
func isSlashCommand(word string) bool { return strings.LastIndexByte(word, '/') == 0 }

func (p *planner) enter(line *usage.Line) {
	if line.File != p.file {
		p.file = line.File
		p.folder = ""
	}
	if line.Block != p.block {
		p.block = line.Block
		p.prelude = nil
		p.tried = map[string]int{}
	}
}

// neverRun says why a command is not run, whatever it calls; or "".
func neverRun(line *usage.Line) string {
	e := line.Example
	args := shell.Unwrap(e.Args)
	if len(args) == 0 {
		return ""
	}
	if slices.Contains(e.Args[:len(e.Args)-len(args)], "sudo") {
		return "it needs sudo, which is never run"
	}
	if install, ok := languages.All.Install(e.Command); ok && install.Language == nil {
		return "a system's package manager is never run"
	}
	if e.Drain != nil && (args[0] == "curl" || args[0] == "wget") {
		if next := shell.Unwrap(e.Drain.Args); len(next) > 0 && shell.IsShell(next[0]) {
			return "a download that is piped to a shell is never run"
		}
	}
	return ""
}

func (p *planner) whyNotOurs(line *usage.Line) string {
	ref := line.Script
	switch {
	case line.Skip != "":
		return string(line.Skip)
	case !ref.Concrete():
		return "it names no one script"
	case ref.Foreign, !ref.InSkill(), ref.IsModule(), ref.Anchor == usage.Bare && !strings.Contains(ref.Text, "/"):
		return "it runs none of the skill's scripts"
	}
	return "the skill does not publish " + ref.Name
}

func (p *planner) skip(line *usage.Line, purpose Purpose, reason string) {
	step := stepAt(line, purpose)
	step.Skip = reason
	p.add(step, reason+step.Command)
}

func stepAt(line *usage.Line, purpose Purpose) Step {
	step := Step{Place: line.Place, Purpose: purpose, Command: line.Example.Text}
	if line.Command != nil {
		step.Script = line.Command.Script
	}
	return step
}

// add adds a step, unless one has the same key. Of two such, the one that shows all its arguments says more.
func (p *planner) add(step Step, key string) {
	at, seen := p.planned[key]
	switch {
	case !seen:
		p.planned[key] = len(p.steps)
		p.steps = append(p.steps, step)
	case p.steps[at].Partial && !step.Partial:
		p.steps[at] = step
	}
}

// shellLine returns a line that runs a command in a folder, after all that the documents have set.
func (p *planner) shellLine(dir, command string) string {
	return p.lineAfterCd(shell.Quote(dir), command)
}

// lineAfterCd is shellLine for a folder that is ready for a shell.
func (p *planner) lineAfterCd(dir, command string) string {
	parts := []string{"cd " + dir}
	for _, s := range p.exports {
		parts = append(parts, "export "+s.name+"="+s.word)
	}
	return split(strings.Join(slices.Concat(parts, p.prelude, []string{command}), " && "))
}

// path returns the absolute path of one of the skill's.
func (p *planner) path(name string) string { return filepath.Join(p.skill.Dir, name) }

// published returns the files that the steps need to stay as they are, relative to the job.
func (p *planner) published() []string {
	names := slices.Clone(p.skill.Files)
	for _, script := range p.skill.Scripts {
		if p.skill.InPlugin(script.Name) {
			names = append(names, script.Name)
		}
	}
	var files []string
	for _, name := range names {
		if file := p.inJob(p.path(name)); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// inJob returns an absolute path relative to the job, or "" if it is outside.
func (p *planner) inJob(path string) string {
	relative, err := filepath.Rel(p.env.Dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return relative
}
