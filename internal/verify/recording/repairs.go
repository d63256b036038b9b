package recording

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// wholeCommand is the answer to shell.Without that drops a command, and not only some of its words.
var wholeCommand = []int{0}

// withoutRepairs returns a step's command with its repairs taken out, or nil if nothing else is in it.
// An install is judged by the skill as it is at the replay, so a replay can prove that documenting a package fixed it.
func (p *player) withoutRepairs(step Step, argv []string) []string {
	foundEdit := false
	kept := shell.Without(argv, func(c shell.Command) []int {
		if slices.ContainsFunc(step.Repairs, func(file string) bool { return p.changesFile(c, argv, file) }) {
			foundEdit = true
			return wholeCommand
		}
		if install, ok := languages.All.Install(c); ok {
			return p.skipUndocumented(c, install)
		}
		if killsByID(shell.Unwrap(c.Args)) {
			return wholeCommand
		}
		return nil
	})
	for _, file := range step.Repairs {
		p.skipRepair(file, "the change to "+file)
	}
	// If no command is seen to make the change, the whole step is the repair, unless it runs a script of the skill.
	if len(step.Repairs) > 0 && !foundEdit && len(p.skill.ScriptsIn(argv)) == 0 {
		return nil
	}
	return kept
}

// skipRepair notes that a repair is left out of the current step.
func (p *player) skipRepair(subject, description string) {
	p.firstRepair = min(p.firstRepair, p.current)
	p.report(note(contract.KindRepairSkipped, subject, description+" was the agent's own doing, and was not replayed"))
}

// changesFile reports whether a command of a step changes the content or the mode of one of the skill's files.
func (p *player) changesFile(c shell.Command, step []string, file string) bool {
	if skill.Edits(c, file) || p.patches(c, step, file) {
		return true
	}
	args := shell.Unwrap(c.Args)
	return len(args) > 0 && path.Base(args[0]) == "chmod" && skill.AsksChmod(strings.Join(args, " "), file)
}

// patches reports whether a command of a step runs code of the agent's own that names a file.
func (p *player) patches(c shell.Command, step []string, file string) bool {
	args := shell.Unwrap(c.Args)
	if len(args) == 0 || len(p.skill.ScriptsIn(args)) > 0 {
		return false
	}
	call, runsFile := languages.All.Invocation(c)
	if !runsFile { // its code is an argument or a here-document
		isInterpreter := python.IsInterpreter(args[0]) || args[0] == "node"
		return isInterpreter && strings.Contains(strings.Join(step, " "), path.Base(file))
	}
	script := call.Script
	if !path.IsAbs(script) {
		script = path.Join(p.stage.Env.Dir, script)
	}
	text, _ := contract.ReadText(script, maxFileBytes)
	return !call.Module && strings.Contains(text+strings.Join(call.Args, " "), path.Base(file))
}

// maxSignal tells the signal in "kill -9" from the process group in "kill -4242".
const maxSignal = 64

// killsByID reports whether a command signals processes by number or by name. In a replay those
// would be someone else's processes. The job's own are stopped anyway when the job ends.
func killsByID(args []string) bool {
	if len(args) == 0 {
		return false
	}
	switch path.Base(args[0]) {
	case "pkill", "killall":
		return true
	case "kill":
		return slices.ContainsFunc(args[1:], func(arg string) bool {
			id, err := strconv.Atoi(arg)
			return err == nil && (id > 0 || id < -maxSignal)
		})
	}
	return false
}

// installValueOptions take a package or a file as their value, and are dropped with it.
var installValueOptions = []string{"--with", "-e", "--editable", "-r", "--requirement", "--with-requirements"}

// skipUndocumented notes what an install command names and the skill does not, and returns the words to drop.
func (p *player) skipUndocumented(c shell.Command, install lang.InstallCommand) (dropped []int) {
	var undocumented []int
	for _, i := range install.Packages {
		// One with no language is for the system, and a replay never changes the machine.
		if install.Language == nil || !p.skill.Promises(install.Language, c.Args[i]) {
			undocumented = append(undocumented, i)
		}
	}
	for _, i := range install.Files {
		if !p.ships(c.Args[i]) {
			undocumented = append(undocumented, i)
		}
	}
	for _, i := range undocumented {
		p.skipRepair(c.Args[i], "the install of "+c.Args[i])
		dropped = append(dropped, i)
		if slices.Contains(installValueOptions, c.Args[i-1]) {
			dropped = append(dropped, i-1)
		}
	}
	installsNothing := len(undocumented) == len(install.Packages)+len(install.Files)
	if len(undocumented) > 0 && installsNothing && !install.Runs {
		return wholeCommand
	}
	return dropped
}

// ships reports whether an argument names a published file. The command may run in any of the skill's folders.
func (p *player) ships(arg string) bool {
	if p.skill.HasFile(p.skill.Named(arg, "")) {
		return true
	}
	return slices.ContainsFunc(p.skill.Files, func(file string) bool {
		return file == arg || strings.HasSuffix(file, "/"+arg)
	})
}
