package recording

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// withoutRepair returns a step's command with its repairs taken out, or nil if
// nothing else is in it. Whether an install is one is judged by today's skill,
// so documenting it is a fix that a replay can prove.
func (p *player) withoutRepair(step Step, argv []string) []string {
	found := false
	kept := shell.Without(argv, func(c shell.Command) []int {
		args := shell.Unwrap(c.Args)
		for _, file := range step.Repairs {
			if skill.Edits(c, file) || p.patches(c, argv, file) || len(args) > 0 && path.Base(args[0]) == "chmod" && skill.AsksChmod(strings.Join(args, " "), file) {
				found = true
				return []int{0}
			}
		}
		if in, ok := languages.All.Install(c); ok {
			return p.undocumented(c, in)
		}
		if killsByID(args) {
			return []int{0}
		}
		return nil
	})
	for _, file := range step.Repairs {
		p.skipped(file, "the change to "+file)
	}
	// Some other program made the change. Unless it was the skill's own, the step as a whole is the repair.
	if len(step.Repairs) > 0 && !found && len(p.baseline.Scripts(argv)) == 0 {
		return nil
	}
	return kept
}

// patches reports whether a command of a step runs code of the agent's own that names a file.
func (p *player) patches(c shell.Command, step []string, file string) bool {
	args := shell.Unwrap(c.Args)
	if len(args) == 0 || len(p.baseline.Scripts(args)) > 0 {
		return false
	}
	call, runsFile := languages.All.Invocation(c)
	if !runsFile { // its code is an argument or a here-document
		return (python.IsInterpreter(args[0]) || args[0] == "node") && strings.Contains(strings.Join(step, " "), path.Base(file))
	}
	script := call.Script
	if !path.IsAbs(script) {
		script = path.Join(p.stage.Env.Dir, script)
	}
	text, _ := contract.ReadText(script, maxFileBytes)
	return !call.Module && strings.Contains(text+strings.Join(call.Args, " "), path.Base(file))
}

// killsByID reports whether a command signals processes by number or by name.
// Today those are someone else's; the job's own end with the job.
func killsByID(args []string) bool {
	if len(args) == 0 {
		return false
	}
	name := path.Base(args[0])
	return name == "pkill" || name == "killall" || name == "kill" && slices.ContainsFunc(args[1:], func(arg string) bool {
		id, err := strconv.Atoi(arg)
		return err == nil && (id > 0 || id < -64)
	})
}

// undocumented returns the words to drop from an install command.
func (p *player) undocumented(c shell.Command, in lang.InstallCommand) (dropped []int) {
	count := 0
	drop := func(i int) {
		count++
		p.skipped(c.Args[i], "the install of "+c.Args[i])
		if dropped = append(dropped, i); slices.Contains([]string{"--with", "-e", "--editable", "-r", "--requirement", "--with-requirements"}, c.Args[i-1]) {
			dropped = append(dropped, i-1)
		}
	}
	for _, i := range in.Packages {
		if !p.promised(in.Language, c.Args[i]) {
			drop(i)
		}
	}
	for _, i := range in.Files {
		if p.baseline.Published(c.Args[i]) == "" && !slices.ContainsFunc(p.baseline.Tree.Files, func(file string) bool { return file == c.Args[i] || strings.HasSuffix(file, "/"+c.Args[i]) }) {
			drop(i)
		}
	}
	if count > 0 && count == len(in.Packages)+len(in.Files) && !in.Runs {
		return []int{0}
	}
	return dropped
}

func (p *player) promised(ecosystem *lang.Language, arg string) bool {
	promised, names := p.baseline.Promised, lang.PackageNames(arg)
	switch {
	case ecosystem == nil:
		return false // a replay never changes the machine
	case ecosystem == node.Language:
		return !slices.ContainsFunc(names, func(name string) bool { return !promised.HasNode(name) })
	case p.baseline.Repins(arg) != "":
		return false
	case len(names) == 0 || strings.Contains(arg, "/"): // a folder or a repository
		return promised.HasSource(arg, p.baseline.Dir) || !strings.Contains(arg, "://") && promised.HasSource(p.baseline.Dir, p.baseline.Dir)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		r, _ := python.ParseRequirement(name)
		return !promised.HasPython(r.Name)
	})
}
