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
func (res *resolver) infer(step *Step) commandLine {
	var line commandLine
	whole := shell.Planned{Args: step.Argv, Dir: res.env.Dir, Needed: true, Suspect: true}
	res.inferCommand(step, &line, whole, -1, 0)
	return line
}

func (res *resolver) inferCommand(step *Step, line *commandLine, c shell.Planned, parent, depth int) {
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
	p := res.inferredProcess(argv, c)
	p.Parent = parent
	index := len(step.Ran)
	step.Ran = append(step.Ran, p)
	line.planned = append(line.planned, c)
	if !p.isShell() || p.Script != "" || depth == maxNesting {
		return
	}
	given := slices.Concat([]string{"HOME=" + filepath.Join(res.env.Dir, jobenv.HomeDir)}, res.env.Vars, c.Vars)
	for _, inner := range shell.Outline(shellOptions(argv)+p.Code, c.Dir, given) {
		line.planned[index].Suspect = false // its commands are
		inner.Vars = slices.Concat(c.Vars, inner.Vars)
		inner.Conditional = inner.Conditional || c.Conditional
		inner.Needed = inner.Needed && c.Needed
		inner.Suspect = inner.Suspect && c.Suspect
		res.inferCommand(step, line, inner, index, depth+1)
	}
}

// shellOptions returns a line that sets the options which a shell was started with.
func shellOptions(argv []string) string {
	return shell.Join(append([]string{"set"}, argv[1:max(1, shell.InlineScript(argv))]...)) + "\n"
}

func (res *resolver) inferredProcess(argv []string, c shell.Planned) Process {
	p := Process{
		Program:  argv[0],
		Args:     argv[1:],
		Name:     filepath.Base(argv[0]),
		Dir:      res.path(res.dir, c.Dir),
		Vars:     res.vars(c.Vars),
		ExitCode: ExitUnfinished,
		Inferred: true,
	}
	file := res.findProgram(argv[0], p.Dir, c.Vars)
	p.Program = cmp.Or(file, p.Program)
	res.readCommand(&p, argv, c.Stdin)
	if p.Language == "" && file != "" {
		res.readScript(&p, file, p.Args)
	}
	return p
}

// findProgram returns the executable file that a command's first word stands for, or "".
func (res *resolver) findProgram(word, dir string, vars []string) string {
	folders := []string{""}
	if !strings.Contains(word, "/") {
		usual := filepath.Join(res.env.Venv(), "bin")
		folders = filepath.SplitList(cmp.Or(proc.Getenv(vars, "PATH"), proc.Getenv(res.env.Vars, "PATH"), usual))
	}
	for _, folder := range folders {
		file := filepath.Join(folder, word)
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if _, err := exec.LookPath(res.outside(file)); err == nil {
			return res.path(dir, file)
		}
	}
	return ""
}

// shareStatus gives a step's status to the inferred commands that are certain to have had it.
func (res *resolver) shareStatus(step *Step, line commandLine) {
	if len(line.planned) == 0 {
		return
	}
	switch {
	case step.Stopped(), step.TimedOut():
		return
	case step.ExitCode == 0:
		for i, c := range line.planned {
			if c.Needed && step.Ran[i].unfinished() {
				step.Ran[i].ExitCode = 0
			}
		}
	default:
		if at := res.culprit(step, line); at >= 0 {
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
func (res *resolver) culprit(step *Step, line commandLine) int {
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
	if len(suspects) == 1 && !line.otherSuspect && res.wasReached(step, line, suspects[0]) {
		return suspects[0]
	}
	// One of them failed, and the output may say which.
	for _, i := range suspects {
		if p := &step.Ran[i]; p.Script != "" && len(res.crashesOf(step, p, step.ExitCode)) > 0 {
			return i
		}
	}
	return -1
}

// wasReached rules out that a line stopped before its only suspect: at a cd, or at a redirection.
func (res *resolver) wasReached(step *Step, line commandLine, at int) bool {
	for _, file := range line.planned[at].Opens {
		if !disk.Exists(res.path(step.Ran[at].Dir, file)) {
			return false
		}
	}
	return disk.IsDir(step.Ran[at].Dir)
}
