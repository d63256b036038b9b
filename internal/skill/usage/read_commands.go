package usage

import (
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var forbidden = lazy.Regexp(`(?i)(?:\b(?:do not|don't|never|instead of)(?: run| use| call)?\W*$|` +
	`^\s*#\W*(?:wrong|bad|incorrect|don't|do not)\b|❌)`)

// commandReader reads the commands of one block.
type commandReader struct {
	*reader
	block *skill.Block
	lines []string
	dir   workDir
	// cd is the path that led to dir, or nil.
	cd *Reference
	// chained is set if another command follows that cd on its line.
	chained bool
	// doubted reports whether the block is prose which suggests that its commands are someone else's.
	doubted func() bool
}

func (r *reader) readCommands(b *skill.Block) {
	c := commandReader{reader: r, block: b, lines: strings.Split(b.Text, "\n")}
	c.doubted = sync.OnceValue(func() bool { return !b.Code && notOurs().MatchString(b.Text) })
	outer := c
	scope := 0
	for _, example := range b.Examples() {
		if scope == 0 {
			outer = c
		} else if example.Scope == 0 { // a cd in a subshell ends with it
			c = outer
		}
		scope = example.Scope
		c.read(example)
	}
}

func (c *commandReader) read(example *shell.Example) {
	command := c.expand(example)
	call, isCall := languages.All.Invocation(command.Command)
	if isCall && c.startsAfresh(command, call) {
		c.dir = workDir{}
		c.cd = nil
	}
	c.chained = c.chained || c.cd != nil && c.cd.Line == command.Line
	line := &Line{Place: skill.Place{File: c.file, Line: command.Line}, Block: c.block, Example: command}
	line.Skip = c.skip
	line.Dir = c.cd
	line.dir = c.dir
	if line.Skip == "" && len(command.Args) > 0 && c.isForbidden(example) {
		line.Skip = Counterexample
	}
	if line.Skip == "" && isCall && c.isShownToFail(command, call) {
		line.Skip = ShownToFail
	}
	c.usage.Lines = append(c.usage.Lines, line)
	if line.Skip == "" {
		c.learn(command)
	}
	args := shell.Unwrap(command.Args)
	if len(args) == 0 {
		return
	}
	if args[0] == "popd" || len(args) == 2 && args[0] == "cd" && args[1] == "-" {
		c.dir = workDir{}
		c.cd = nil
		return
	}
	if len(args) == 2 && (args[0] == "cd" || args[0] == "pushd") {
		to := c.reference(args[1], c.dir, AsArgument, command.Line)
		c.dir = c.changeDir(to)
		c.cd = &to
		c.chained = false
		return
	}
	script := ""
	if isCall && c.meansToRun(call) {
		script = call.Script
		c.addCommand(call, line)
	}
	if c.block.Code && line.Skip == "" {
		c.addArguments(command.Command, script)
	}
}

// startsAfresh reports whether an earlier line's "cd a && b" was meant for that line alone:
// the command's script is found from the skill's folder, and not from there.
func (c *commandReader) startsAfresh(command *shell.Example, call lang.Invocation) bool {
	if c.cd == nil || !c.chained || c.cd.Line == command.Line || c.dir.unknown {
		return false
	}
	isFoundFrom := func(dir workDir) bool { return c.skill.HasFile(c.resolve(call.Script, dir, AsCommand).Name) }
	return !isFoundFrom(c.dir) && isFoundFrom(workDir{})
}

// meansToRun tells a command from a path alone, which in a span or in a drawing of a tree is only a mention.
func (c *commandReader) meansToRun(call lang.Invocation) bool {
	if call.Launcher != "" || c.block.IsScript() {
		return true
	}
	hasArgs := len(call.Args) > 0
	isShell := languages.All.IsShell(call.Script)
	if strings.HasPrefix(call.Script, "./") {
		return c.block.Code || hasArgs || isShell
	}
	return !c.block.Code && hasArgs && isShell
}

func (c *commandReader) addCommand(call lang.Invocation, line *Line) {
	example := line.Example
	ref := c.reference(call.Script, c.dir, AsCommand, example.Line)
	for _, s := range example.Settings { // as in PYTHONPATH=src python -m a
		if call.Module && strings.HasSuffix(s.Name, "PATH") && c.script(ref, call) == "" {
			folder, _, _ := strings.Cut(s.Value, ":")
			ref = c.reference(call.Script, c.changeDir(c.resolve(folder, c.dir, AsArgument)), AsCommand, example.Line)
		}
	}
	if ref.Anchor == Bare {
		ref.Foreign = ref.Foreign || c.cloned || c.doubted()
		if c.dir.anchored {
			ref.Anchor = SkillDir
		}
	}
	command := &Command{
		Place:   ref.Place,
		Section: c.block.Headings,
		Text:    example.Text,
		Skip:    line.Skip,
		Dir:     line.Dir,
		Call:    call,
		Args:    ReadArgs(example.Spelt[len(example.Spelt)-len(call.Args):]),
		Script:  c.script(ref, call),
	}
	command.Direct = c.isDirect(command)
	command.Partial = !c.block.Code || leavesOut(command.Args)
	line.Command = command
	line.Script = ref
	if command.Skip != "" {
		c.usage.Skipped = append(c.usage.Skipped, command)
		return
	}
	ref.Command = command
	c.usage.Commands = append(c.usage.Commands, command)
	c.add(ref)
}

func (c *commandReader) isDirect(command *Command) bool {
	written := command.Call.Script
	if command.Script == "" || command.Call.Launcher != "" || written == path.Base(written) {
		return false
	}
	return languages.All.IsCode(command.Script) || c.skill.Shebang(command.Script) != ""
}

// isForbidden reports whether the command on a line is shown as what not to do.
func (c *commandReader) isForbidden(example *shell.Example) bool {
	i := example.Line - c.block.Line
	if i < 0 || i >= len(c.lines) {
		return false
	}
	if !c.block.Code {
		before, _, _ := strings.Cut(c.lines[i], "`"+example.Spelt[0])
		isName := len(example.Args) == 1 && !strings.Contains(example.Args[0], "/") // as most spans are
		return !isName && forbidden().MatchString(before)
	}
	if strings.Contains(c.lines[i], "❌") {
		return true
	}
	underComment := i > 0 && strings.HasPrefix(strings.TrimSpace(c.lines[i-1]), "#")
	return underComment && forbidden().MatchString(c.lines[i-1])
}

// addArguments adds the words of a command that are paths, but for its script.
func (c *commandReader) addArguments(command shell.Command, script string) {
	args := shell.Unwrap(command.Args)
	for i, arg := range append(slices.Clip(args), command.Writes...) {
		option := ""
		if name, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(arg, "-") {
			option = name
			arg = value
		} else if i > 0 && i < len(args) && !strings.Contains(args[i-1], "=") {
			option = args[i-1]
		}
		if arg == script || !strings.Contains(arg, "/") || strings.Contains(arg, "\n") || scheme().MatchString(arg) {
			continue
		}
		ref := c.reference(arg, c.dir, AsArgument, command.Line)
		ref.Made = i >= len(args) || isOutput(args[0], option) || skill.Edits(command, path.Base(arg))
		if isRequirementsFile(command, arg) { // which has to exist, as a file in a sentence does
			ref.Form = InProse
			ref.Foreign = ref.Foreign || ref.Anchor == Bare && c.cloned
		}
		c.add(ref)
	}
}

// isOutput reports whether a program makes the path that it is given after an option.
func isOutput(program, option string) bool {
	return program == "mkdir" || program == "touch" || option == "-o" || strings.HasPrefix(option, "--out")
}

func isRequirementsFile(command shell.Command, arg string) bool {
	install, ok := languages.All.Install(command)
	return ok && slices.ContainsFunc(install.Files, func(i int) bool { return command.Args[i] == arg })
}
