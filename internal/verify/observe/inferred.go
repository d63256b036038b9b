package observe

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// maxNesting bounds the shells within shells that are read.
const maxNesting = 5

// commandLine is what reading a step's command told of the processes at the start of its Ran.
type commandLine struct {
	planned []shell.Planned
	// otherSuspect is set if the step may have failed in something that is no process.
	otherSuspect bool
}

// infer fills in Ran from a step's command.
func (sc *scene) infer(step *Step) commandLine {
	var line commandLine
	whole := shell.Planned{Args: step.Argv, Dir: sc.env.Dir, Needed: true, Suspect: true}
	sc.inferCommand(step, &line, whole, -1, 0)
	return line
}

func (sc *scene) inferCommand(step *Step, line *commandLine, c shell.Planned, parent, depth int) {
	argv := shell.Unwrap(c.Args)
	if len(argv) == 0 || len(step.Ran) == maxProcesses {
		line.otherSuspect = line.otherSuspect || c.Suspect
		return
	}
	for _, word := range c.Args[:len(c.Args)-len(argv)] {
		if name, _, isSetting := strings.Cut(word, "="); isSetting && !strings.HasPrefix(name, "-") {
			c.Vars = append(slices.Clip(c.Vars), word)
		}
	}
	p := sc.inferredProcess(argv, c)
	p.Parent = parent
	index := len(step.Ran)
	step.Ran = append(step.Ran, p)
	line.planned = append(line.planned, c)
	if !p.isShell() || p.Script != "" || depth == maxNesting {
		return
	}
	given := slices.Concat([]string{"HOME=" + filepath.Join(sc.env.Dir, jobenv.HomeDir)}, sc.env.Vars, c.Vars)
	for _, inner := range shell.Outline(shellOptions(argv)+p.Code, c.Dir, given) {
		line.planned[index].Suspect = false // its commands are
		inner.Vars = slices.Concat(c.Vars, inner.Vars)
		inner.Conditional = inner.Conditional || c.Conditional
		inner.Needed = inner.Needed && c.Needed
		inner.Suspect = inner.Suspect && c.Suspect
		sc.inferCommand(step, line, inner, index, depth+1)
	}
}

// shellOptions returns a line that sets the options which a shell was started with.
func shellOptions(argv []string) string {
	return shell.Join(append([]string{"set"}, argv[1:max(1, shell.InlineScript(argv))]...)) + "\n"
}

func (sc *scene) inferredProcess(argv []string, c shell.Planned) Process {
	p := Process{
		Program:  argv[0],
		Args:     argv[1:],
		Name:     filepath.Base(argv[0]),
		Dir:      sc.path(sc.dir, c.Dir),
		Vars:     sc.vars(c.Vars),
		ExitCode: ExitUnfinished,
		Inferred: true,
	}
	file := sc.findProgram(argv[0], p.Dir, c.Vars)
	p.Program = cmp.Or(file, p.Program)
	sc.readCommand(&p, argv, c.Stdin)
	if p.Language == "" && file != "" {
		sc.readScript(&p, file, p.Args)
	}
	return p
}

// findProgram returns the executable file that a command's first word stands for, or "".
func (sc *scene) findProgram(word, dir string, vars []string) string {
	folders := []string{""}
	if !strings.Contains(word, "/") {
		usual := filepath.Join(sc.env.Venv(), "bin")
		folders = filepath.SplitList(cmp.Or(proc.Getenv(vars, "PATH"), proc.Getenv(sc.env.Vars, "PATH"), usual))
	}
	for _, folder := range folders {
		file := filepath.Join(folder, word)
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if _, err := exec.LookPath(sc.outside(file)); err == nil {
			return sc.path(dir, file)
		}
	}
	return ""
}

// shareStatus gives a step's status to the inferred commands that are certain to have had it.
func (sc *scene) shareStatus(step *Step, line commandLine) {
	if len(line.planned) == 0 {
		return
	}
	switch {
	case step.Stopped(), step.ExitCode == proc.ExitTimeout:
		return
	case step.ExitCode == 0:
		for i, c := range line.planned {
			if c.Needed && step.Ran[i].unfinished() {
				step.Ran[i].ExitCode = 0
			}
		}
	default:
		if at := sc.culprit(step, line); at >= 0 {
			step.Ran[at].settle(step.ExitCode)
		}
	}
	step.Ran[0].settle(step.ExitCode)
}

// dropUnreached takes out the scripts that a line may not have reached, and that would have reported if it had.
func dropUnreached(step *Step, line commandLine) {
	if len(line.planned) == 0 {
		return
	}
	// index has each process's new place.
	index := make([]int, len(step.Ran))
	var kept []Process
	for i, p := range step.Ran {
		isParent := slices.ContainsFunc(step.Ran[i:], func(other Process) bool { return other.Parent == i })
		isSilent := p.Inferred && p.unfinished() && p.wouldReport()
		if isSilent && line.planned[i].Conditional && !isParent {
			continue
		}
		if p.Parent >= 0 {
			p.Parent = index[p.Parent]
		}
		index[i] = len(kept)
		kept = append(kept, p)
	}
	step.Ran = kept
}

// culprit returns the index of the command whose failure a step passed on, or -1 if there is no telling.
func (sc *scene) culprit(step *Step, line commandLine) int {
	var suspects []int
	for i, c := range line.planned {
		p := &step.Ran[i]
		if c.Suspect && p.ExitCode == step.ExitCode {
			return i
		}
		if c.Suspect && (p.unfinished() || p.endedUnflushed(step.ExitCode)) {
			suspects = append(suspects, i)
		}
	}
	if len(suspects) == 1 && !line.otherSuspect && sc.wasReached(step, line, suspects[0]) {
		return suspects[0]
	}
	// One of them failed, and the output may say which.
	for _, i := range suspects {
		if p := &step.Ran[i]; p.Script != "" && len(sc.crashesOf(step, p, step.ExitCode)) > 0 {
			return i
		}
	}
	return -1
}

// wasReached rules out that a line stopped before its only suspect: at a cd, or at a redirection.
func (sc *scene) wasReached(step *Step, line commandLine, at int) bool {
	for _, file := range line.planned[at].Opens {
		if !disk.Exists(sc.path(step.Ran[at].Dir, file)) {
			return false
		}
	}
	return disk.IsDir(step.Ran[at].Dir)
}
