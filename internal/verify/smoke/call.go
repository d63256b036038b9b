package smoke

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// call is a documented command that runs something of the skill's.
type call struct {
	// name is that of the script, command or task.
	name string
	// script is the published file that it runs, if that is known, and built the one that a build has to make first.
	script, built string
	// dir is where it runs.
	dir string
	// lead are the words before the program, as the document spells them.
	lead []string
	// program are the words that start it, ready for a shell.
	program []string
	// written is the document's word for the script's path, if the last of program stands for that.
	written string
	// args are its own arguments, as the document spells them.
	args []string
	skip string
}

var (
	setUpName = lazy.Regexp(`^(?:set-?up|install|bootstrap|build|compile)(?:[-_:](?:deps|dependencies|env|venv))?$`)
	checkName = lazy.Regexp(`^(?:test|lint|format|typecheck|release|publish)(?::|$)`)
)

// callOf returns what a line runs, if that is the skill's. args are without any wrapper.
func (p *planner) callOf(line *usage.Line, args []string) (call, bool) {
	spelt := line.Example.Spelt[len(line.Example.Spelt)-len(args):]
	if c, ok := p.scriptCall(line, spelt); ok {
		return c, true
	}
	if c, ok := p.shorthandCall(line, args, spelt); ok {
		return c, true
	}
	if c, ok := p.taskCall(line, args, spelt); ok {
		return c, true
	}
	return p.ownCall(line, args, spelt)
}

func (p *planner) scriptCall(line *usage.Line, spelt []string) (call, bool) {
	command := line.Command
	if command == nil {
		return call{}, false
	}
	ref := line.Script
	c := call{script: command.Script, args: spelt[len(spelt)-len(command.Args):]}
	if c.script == "" {
		if ref.Foreign || !ref.InSkill() || !ref.Concrete() || !languages.All.IsBuilt(p.skill.Skill, ref.Name) {
			return call{}, false
		}
		c.built = ref.Name
	}
	file := c.script + c.built
	c.name = strings.TrimSuffix(path.Base(file), path.Ext(file))
	c.lead = jobLead(command.Call.Lead, spelt)
	written := spelt[len(spelt)-len(c.args)-1]
	c.dir = p.dirOf(line, ref.Anchor)
	isThere := func(dir string) bool { return path.Join(dir, ref.Text) == p.path(file) }
	if line.Dir == nil && ref.Anchor == usage.Bare && !isThere(c.dir) && isThere(p.path(p.folder)) {
		c.dir = p.path(p.folder)
	}
	switch {
	case command.Call.Module:
		c.dir = p.path(line.Folder())
		c.program = []string{shell.Quote(shell.Unquote(written))}
	case len(c.lead) == 0 && !command.Direct && c.script != "": // its name alone, as if it were on PATH
		c.program = quoteAll(p.documentedStarter(file))
	case isThere(c.dir) && (p.asWritten == nil || line.Dir != nil):
		c.program = []string{shell.Quote(ref.Text)}
	default:
		c.program = []string{shell.Quote(p.path(file))}
		c.written = written
	}
	return c, true
}

// shorthandCall is for inline code that leaves out the launcher, as "go.py list" in a table does.
func (p *planner) shorthandCall(line *usage.Line, args, spelt []string) (call, bool) {
	if line.Block.Code || line.Command != nil || len(args) < 2 {
		return call{}, false
	}
	at := slices.IndexFunc(p.skill.Commands, func(c *usage.Command) bool {
		return c.Script != "" && !c.Call.Module && strings.HasSuffix("/"+c.Script, "/"+args[0])
	})
	if at < 0 {
		return call{}, false
	}
	c := call{script: p.skill.Commands[at].Script, dir: p.dirOf(line, usage.Bare), args: spelt[1:]}
	c.program = quoteAll(p.documentedStarter(c.script))
	isSubcommand := func(sub *lang.CLI) bool { return slices.Contains(sub.Names, args[1]) }
	return c, strings.HasPrefix(args[1], "--") || slices.ContainsFunc(p.cliOf(c).Subcommands, isSubcommand)
}

// documentedStarter returns the words that run a script as the documents do where they give its launcher.
func (p *planner) documentedStarter(file string) []string {
	for _, c := range p.skill.Commands {
		if lead := c.Call.Lead; c.Script == file && len(lead) > 0 && !c.Call.Module {
			words := slices.Clone(languages.All.JobLead(lead))
			words[0] = path.Base(words[0])
			return append(words, p.path(file))
		}
	}
	return p.starter(file)
}

// jobLead returns the words that stand for a launcher, as the document spells them unless the job has others.
func jobLead(lead, spelt []string) []string {
	if inJob := languages.All.JobLead(lead); !slices.Equal(inJob, lead) {
		return quoteAll(inJob)
	}
	words := slices.Clone(spelt[:len(lead)])
	// The author's interpreter is not here, but the skill's packages may have one.
	if len(lead) > 0 && strings.Contains(lead[0], "/") && !strings.Contains(lead[0], "node_modules/") {
		words[0] = shell.Quote(path.Base(lead[0]))
	}
	return words
}

// dirOf returns where a line is run: in the skill, unless it finds the skill's files from anywhere.
func (p *planner) dirOf(line *usage.Line, anchor usage.Anchor) string {
	if line.Folder() == "" && anchor != usage.Bare {
		return filepath.Join(p.env.Dir, projectDir)
	}
	return p.path(line.Folder())
}

// starter returns the words that run a file which an install would have made a command of.
func (p *planner) starter(file string) []string {
	words := shell.Unwrap(shell.Shebang(p.skill.Shebang(file)))
	if l := languages.All.Of(p.skill.Skill, file); len(words) == 0 && l != nil && l.Shebang != "" {
		words = []string{l.Shebang}
	}
	return append(languages.All.JobLead(words), p.path(file))
}

func (p *planner) taskCall(line *usage.Line, args, spelt []string) (call, bool) {
	if line.Dir != nil && line.Folder() == "" { // in some other project
		return call{}, false
	}
	task, ok := languages.All.Task(p.skill.Skill, line.Folder(), args)
	if !ok {
		return call{}, false
	}
	c := call{name: task.Name, dir: p.path(task.Dir), program: []string{shell.Quote(args[0])}, args: spelt[1:]}
	if checkName().MatchString(task.Name) {
		c.skip = "it is a task for maintainers"
	}
	return c, true
}

// ownCall is for a command of the skill's that is run by its name, perhaps through a launcher such as npx.
func (p *planner) ownCall(line *usage.Line, args, spelt []string) (call, bool) {
	invocation, _ := languages.All.Invocation(line.Example.Command)
	own, ok := p.ownCommand(invocation.Script)
	isNamed := len(invocation.Lead) > 0 && own.Manifest != "" || len(invocation.Lead) == 0 && own.Certain
	if !ok || !isNamed || !programs.IsMeantToRun(line.Block, args) {
		return call{}, false
	}
	c := call{name: own.Name, dir: p.dirOf(line, usage.SkillDir), args: spelt[len(spelt)-len(invocation.Args):]}
	if len(invocation.Lead) > 0 {
		c.dir = p.dirOf(line, usage.Bare)
	} else if reason, _ := p.programs.Unavailable(own.Name); reason != "" {
		c.skip = reason
	}
	if p.skill.HasFile(own.Target) {
		c.script = own.Target
	}
	l := languages.All.Of(p.skill.Skill, own.Target)
	switch {
	case own.Target == "":
	case own.Entry != "" && l != nil && l.Loader.Command != nil:
		c.program = quoteAll(l.Loader.Command(p.skill.Skill, own.Command))
	case own.Manifest == "" && p.env.LookPath(own.Name) != "" && p.skill.PluginRoot != "":
		c.program = []string{shell.Quote(own.Name)}
	default:
		c.program = quoteAll(p.starter(own.Target))
		if c.script == "" {
			c.built = own.Target
		}
	}
	if len(c.program) == 0 {
		c.skip = cmp.Or(c.skip, "nothing shows which of the skill's files is `"+own.Name+"`")
	}
	return c, true
}

func (p *planner) ownCommand(name string) (programs.OwnCommand, bool) {
	for _, own := range p.programs.OwnCommands() {
		if own.Name == name {
			return own, true
		}
	}
	for _, declared := range p.declared() {
		if declared.Name == name {
			return programs.OwnCommand{Command: declared}, true
		}
	}
	return programs.OwnCommand{}, false
}

// declaredCommands returns the commands of the skill's manifests, whether or not the documents run them by name.
func (p *planner) declaredCommands() (all []lang.Command) {
	for _, l := range languages.All {
		if l.Commands != nil {
			all = append(all, l.Commands(p.skill.Skill)...)
		}
	}
	return all
}

// try plans a call.
func (p *planner) try(line *usage.Line, c call) {
	if reason := cmp.Or(string(line.Skip), c.skip); reason != "" {
		p.skip(line, Try, reason)
		return
	}
	w := p.writer(line, p.workDir(line, c))
	start := w.start(c)
	words := slices.Concat(start.Settings, start.Words, w.arguments(c.args, p.cliOf(c)))
	command := w.withInput(strings.Join(words, " "))

	p.noteLoad(line, c, start)

	step := stepAt(line, Try)
	step.Script = c.script
	step.Shell = p.lineAfterCd(cmp.Or(start.Cd, shell.Quote(w.dir)), command)
	step.Start = w.finish(start)
	step.Filled = w.filled
	step.Partial = w.partial || !line.Block.Code
	step.Starved = w.starved
	step.Saves = w.output()
	step.Appends = step.Saves != "" && line.Example.Output.Operator == ">>"
	if c.built != "" {
		step.Built = p.inJob(p.path(c.built))
	}
	step.Piped = w.piped
	// A block is a sequence, in which a command may need those before it, and may come twice on purpose.
	key := step.Shell + step.Saves + strings.Join(w.unquoted, " ")
	earlier := p.tried[key]
	takesNothing := len(p.tried) == 0 && len(w.filled) == 0 && line.Example.Feed == nil && !hasOperands(line, c)
	if takesNothing && setUpName().MatchString(c.name) {
		step.Purpose = SetUp
	} else {
		p.tried[key]++
	}
	key += "#" + strconv.Itoa(earlier)
	p.add(step, key)
	p.pipe = pipe{drain: line.Example.Drain, step: p.planned[key]}
	if len(c.lead) == 1 && (c.lead[0] == "source" || c.lead[0] == ".") && len(w.filled) == 0 {
		p.carry(shell.Join([]string{"source", p.path(c.script + c.built)}))
	}
}

// hasOperands tells `build.py report.md`, which is the skill's work, from a build of the skill.
func hasOperands(line *usage.Line, c call) bool {
	return c.script != "" && line.Command != nil && slices.ContainsFunc(c.args, isOperand)
}

func isOperand(arg string) bool { return !strings.HasPrefix(arg, "-") }

func (p *planner) cliOf(c call) *lang.CLI {
	if c.script != "" {
		if cli := p.skill.Sources.CLI(c.script); cli != nil {
			return cli
		}
	}
	return &lang.CLI{}
}

func quoteAll(words []string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shell.Quote(word)
	}
	return quoted
}
