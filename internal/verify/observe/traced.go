package observe

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/sys/trace"
)

// shellVariables are those that shells keep for themselves.
var shellVariables = []string{"PWD", "OLDPWD", "SHLVL", "_"}

// traced returns the processes of a trace.
func (res *resolver) traced(seen []trace.Process) []Process {
	var ran []Process
	// index has each traced process's place in ran.
	index := make([]int, len(seen))
	for i, t := range seen {
		p := res.tracedProcess(t)
		if t.Parent >= 0 {
			p.Parent = index[t.Parent]
		}
		switch {
		case t.Parent < 0:
		case t.Fork:
			p.Language = ran[p.Parent].Language
		case res.continuesShebang(&ran[p.Parent], &p):
			// The env of a #! line is no program that anyone called.
			index[i] = p.Parent
			ran[p.Parent].Program = p.Program
			ran[p.Parent].Args = p.Args
			continue
		}
		index[i] = len(ran)
		ran = append(ran, p)
	}
	return ran
}

func (res *resolver) tracedProcess(t trace.Process) Process {
	p := Process{Parent: -1, PID: t.PID, ExitCode: t.ExitCode, Signal: t.Signal, Fork: t.Fork, Vars: res.vars(t.Env)}
	p.Dir = res.path(res.dir, t.Dir)
	p.Program = res.path(p.Dir, t.Executable)
	argv := t.Argv
	if len(argv) == 0 {
		argv = []string{t.Executable}
	}
	p.Name = filepath.Base(argv[0])
	p.Args = argv[1:]
	if t.Fork {
		return p
	}
	if t.Script != "" {
		p.Name = filepath.Base(t.Script)
		// The kernel puts the script after the interpreter and the rest of the #! line.
		at := slices.IndexFunc(p.Args, func(arg string) bool { return filepath.Base(arg) == p.Name })
		res.readScript(&p, res.path(p.Dir, t.Script), p.Args[at+1:])
		return p
	}
	res.readCommand(&p, argv, "")
	if p.Language == "" {
		res.readScript(&p, p.Program, p.Args)
	}
	return p
}

func (res *resolver) continuesShebang(former, p *Process) bool {
	if former.PID != p.PID || former.Script == "" {
		return false
	}
	shebang := shell.Shebang(res.head(former.Script))
	return len(shebang) > 0 && shell.IsWrapper(shebang[0]) && res.path("/", shebang[0]) == former.Program
}

// addInput gives traced interpreters the code that the step's line feeds them, which a trace cannot see.
func (res *resolver) addInput(step *Step) {
	if !strings.Contains(step.Command, "<<") {
		return
	}
	read := Step{Argv: step.Argv}
	line := res.infer(&read)
	for i, planned := range read.Ran {
		at := slices.IndexFunc(step.Ran, func(p Process) bool {
			return p.Language == planned.Language && !p.Fork && p.Code == "" && p.Script == "" &&
				slices.Equal(p.Args, planned.Args)
		})
		if line.planned[i].Stdin != "" && at >= 0 {
			step.Ran[at].Code = planned.Code
		}
	}
}

func (res *resolver) vars(settings []string) (kept []string) {
	for _, setting := range settings {
		setting = res.env.Unhooked(setting)
		name, _, _ := strings.Cut(setting, "=")
		if setting != "" && !slices.Contains(shellVariables, name) && !slices.Contains(res.env.Vars, setting) {
			kept = append(kept, res.masked(setting))
		}
	}
	return kept
}

// masked hides the value of a key that nobody told us of, such as a token that a script fetched.
// What stands in for it still shows whether two processes had the same one.
func (res *resolver) masked(setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	if value == "" || !lang.IsSecretName(name) || res.secrets.Replace(value) != value {
		return setting
	}
	return fmt.Sprintf("%s=[hash:%.4x]", name, sha256.Sum256([]byte(value)))
}
