package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/lint/macos"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	namesOtherMachine = lazy.Regexp(`(?i)\b(?:linux|ubuntu|debian|fedora|centos|rhel|alpine|wsl2?|gnu|windows|` +
		`docker(?:file)?|(?:in|inside) (?:a|the|your) (?:container|pod|vm)|on (?:a|the|your) (?:\w+ )?(?:server|cluster)|` +
		`slurm|colab|github actions)\b`)
	// runsOnLinux matches commands that show the whole block to be for another machine.
	runsOnLinux = lazy.Regexp(`(?m)^\W*(?:sudo )?(?:systemctl|journalctl|nvidia-smi|sbatch|srun|` +
		`module load|ssh \S+\s*$|RUN|FROM)\b|^#SBATCH|\s/(?:proc|sys)/`)
	// unmatchedPattern matches a word that zsh takes for a pattern of files: a package's extras, or a URL's query.
	unmatchedPattern = lazy.Regexp(`^(?:[\w.-]+\[[\w,-]+\]|https?://[^"'\\$<{]*\?[^"'\\]*)$`)
)

func isWindowsShell(b *skill.Block) bool { return b.Language == "powershell" || b.Language == "cmd" }

func (m *macReader) readDocuments() {
	for rest := m.Lines; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(line *usage.Line) bool { return line.Block != rest[0].Block })
		if end < 0 {
			end = len(rest)
		}
		m.readBlock(rest[:end])
		rest = rest[end:]
	}
}

// readBlock checks the commands of one block.
func (m *macReader) readBlock(lines []*usage.Line) {
	b := lines[0].Block
	if isWindowsShell(b) || b.Code && runsOnLinux().MatchString(b.Text) {
		return
	}
	// The block as a whole shows the branches and the fallbacks. Its lines have the documents' variables put in.
	script := shell.AsScript(b.Text)
	var whole runs.Recorder
	if b.Code {
		whole.Script(script)
	}
	read := whole.Programs()
	followed := map[int]site{}
	// What follows an install for Linux is for Linux too.
	if at := slices.IndexFunc(lines, installsOnLinux); at >= 0 && b.Code {
		lines = lines[:at+1]
	}
	for _, line := range lines {
		if line.Skip != "" {
			continue
		}
		at := site{Place: line.Place, code: b.Text, line: m.passageAt(line.Place).line()}
		at.looksFor = func(program string) bool { return slices.Contains(read.LookedFor, program) }
		if m.isForOtherMachine(line) {
			continue
		}
		followed[line.Line] = at
		if len(line.Example.Args) > 0 && isToBeRun(line) {
			m.checkLine(line, at, read)
		}
	}
	if !b.IsScript() {
		return
	}
	// An agent's commands go to zsh, or with some hosts to bash.
	orZsh := !strings.HasPrefix(b.Text, "#!") || strings.Contains(m.linesOf(b.Text)[0], "zsh")
	for _, use := range macos.NewerBash(script, orZsh) {
		if at, ok := followed[b.Line+use.Line-1]; ok {
			m.checkFault(use.Fault, at)
		}
	}
}

func installsOnLinux(line *usage.Line) bool {
	args := shell.Unwrap(line.Example.Args)
	return len(args) > 0 && macos.IsInstaller(args[0])
}

// isToBeRun tells a command from the mention of a program or of an option, such as `grep -P`.
func isToBeRun(line *usage.Line) bool {
	args := line.Example.Args
	if line.Block.IsScript() || line.Command != nil {
		return true
	}
	isOperand := func(word string) bool { return !strings.HasPrefix(word, "-") }
	isWhole := slices.ContainsFunc(args[1:], isOperand) && (len(args) > 2 || strings.ContainsAny(args[1], "./"))
	isSentence := !strings.ContainsAny(strings.Join(args, ""), "-./=$0123456789") && !slices.Contains(args, "install")
	return isWhole && !isSentence &&
		(shell.IsWrapper(args[0]) && len(shell.Unwrap(args)) > 1 || programs.IsMeantToRun(line.Block, args))
}

func (m *macReader) checkLine(line *usage.Line, at site, block runs.Programs) {
	args := line.Example.Args
	if slices.Contains(block.Functions, args[0]) {
		return
	}
	context := runs.Context{Line: line.Line, Alternative: strings.Contains(at.line, "||")}
	for _, call := range block.Calls {
		if line.Block.Line+call.Line-1 == line.Line && call.Args[0] == args[0] {
			context = call.Context
			break
		}
	}
	var own runs.Recorder
	own.Command(args, context)
	for _, call := range own.Programs().Calls {
		m.checkCall(call, at)
	}
	if !context.Alternative && !strings.HasPrefix(at.code, "#!") {
		m.checkPatterns(line)
	}
}

func (m *macReader) checkPatterns(line *usage.Line) {
	words := line.Example.Spelt
	for _, word := range words[1:] {
		takesIt := slices.Contains(words, "install") || slices.Contains(words, "add") || strings.HasPrefix(word, "http")
		if takesIt && words[0] != "noglob" && isProgramCall(line.Example) && unmatchedPattern().MatchString(word) {
			m.breaks(line.Place, breakage{
				name:    "zsh pattern",
				problem: "the shell is zsh, which stops at " + word + " with \"no matches found\"",
				fix:     "Put each word that has `[` or `?` in quotes, as in `'" + word + "'`.",
			})
		}
	}
}

// isForOtherMachine goes by what is said nearest to a command: its comment, the lead-in, and then each heading.
func (m *macReader) isForOtherMachine(line *usage.Line) bool {
	p := m.passageAt(line.Place)
	said := slices.Concat(line.Block.Sections, []string{p.remarks(), p.commentAbove()})
	for _, text := range slices.Backward(said) {
		if namesOtherMachine().MatchString(text) {
			// A sentence that names both may give a command for each.
			return !namesMac().MatchString(text) || !line.Block.Code
		}
		if namesMac().MatchString(text) {
			return false
		}
	}
	return false
}

// commentAbove returns the comment that opens the line's group of commands.
func (p passage) commentAbove() string {
	const maxLinesBack = 20
	for i := min(p.index, len(p.lines)) - 1; p.block.Code && i >= max(0, p.index-maxLinesBack); i-- {
		if line := strings.TrimSpace(p.lines[i]); line == "" || strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}
