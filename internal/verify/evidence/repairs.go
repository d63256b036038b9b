package evidence

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// Repairs reports whether a change to a file in the skill's copy mends the skill,
// and is not just a use of it. Both the verdict and the recording go by this.
func (r *Run) Repairs(name string, onlyMode bool) bool {
	b := r.Baseline
	switch {
	case onlyMode:
		return b.Tree.Has(name) && !b.AsksChmod(name)
	case generated.IsCache(name), b.AsksEdit(name):
		return false
	case !b.Tree.Has(name):
		return r.supplied(name)
	}
	return name != node.PackageJSON || !b.onlyPromisedPackagesAdded()
}

// supplied reports whether a new file is one that the skill should have shipped.
func (r *Run) supplied(name string) bool {
	base := path.Base(name)
	if _, imported := r.Baseline.Imports[strings.TrimSuffix(base, ".py")]; python.Language.HasExtension(name) && imported {
		return true
	}
	if languages.All.IsCode(name) && slices.ContainsFunc(r.Baseline.Findings, func(f contract.Finding) bool { return f.Kind == contract.KindMissingFile && f.Subject == name }) {
		return true
	}
	for i, step := range r.Steps {
		// A file that the agent named itself is its input, not a part of the skill.
		missed := slices.ContainsFunc(notFoundLine().FindAllString(step.Output(), 20), func(line string) bool { return strings.Contains(line, base) })
		scripts := r.Baseline.Scripts(step.Argv)
		if !missed || len(scripts) == 0 || strings.Contains(step.Command, base) {
			continue
		}
		// Another of the skill's scripts may have made it since, as a setup step does.
		return !slices.ContainsFunc(r.Steps[i+1:], func(s observe.Step) bool {
			later := r.Baseline.Scripts(s.Argv)
			return len(later) > 0 && (!slices.Equal(later, scripts) || r.commandKey(s.Argv) != r.commandKey(step.Argv) && !r.writes(name))
		})
	}
	return false
}

// anyCommand reports whether any simple command of the steps satisfies test.
func anyCommand(steps []observe.Step, test func(shell.Command) bool) bool {
	return slices.ContainsFunc(steps, func(s observe.Step) bool { return slices.ContainsFunc(shell.Commands(s.Argv), test) })
}

func (r *Run) writes(name string) bool {
	return anyCommand(r.Steps, func(c shell.Command) bool { return skill.Edits(c, name) })
}

// chmodWasIdle reports whether a file became executable only because a pattern
// swept it up, and was never run as a program.
func (r *Run) chmodWasIdle(name string) bool {
	swept := anyCommand(r.Steps, func(c shell.Command) bool {
		line := strings.Join(c.Args, " ")
		return strings.HasPrefix(line, "chmod ") && !strings.Contains(line, path.Base(name)) && (skill.AsksChmod(line, name) || strings.Contains(line, " -R "))
	})
	refused := slices.ContainsFunc(r.Steps, func(s observe.Step) bool { return strings.Contains(s.Output(), path.Base(name)+": Permission denied") })
	return swept && !refused && !anyCommand(r.Steps, func(c shell.Command) bool {
		call, ok := languages.All.Invocation(c)
		return ok && call.Launcher == "" && path.Base(call.Script) == path.Base(name)
	})
}

// mendedByInstall reports whether a script of the skill crashed, the agent
// installed a version of a package that the skill does not give, and the script then worked.
func (r *Run) mendedByInstall(distribution string) bool {
	for i, step := range r.Steps {
		later := r.Steps[i+1:]
		if !r.Baseline.Crashed(step) || !r.recovered(failure{step, later}) {
			continue
		}
		if anyCommand(later, func(c shell.Command) bool {
			in, _ := languages.All.Install(c)
			return slices.ContainsFunc(in.Packages, func(i int) bool { return r.Baseline.Repins(c.Args[i]) == distribution })
		}) {
			return true
		}
	}
	return false
}

// Repins returns the package of which an argument to an installer asks for a
// version other than the skill's, after the runner has installed it; or "".
func (b *Baseline) Repins(arg string) string {
	wanted, _ := python.ParseRequirement(arg)
	_, installed := b.Packages[wanted.Name]
	same := func(r lang.Requirement) bool {
		return strings.EqualFold(strings.ReplaceAll(r.Text, " ", ""), strings.ReplaceAll(wanted.Text, " ", ""))
	}
	if !installed || !strings.ContainsAny(arg, "<>=") || slices.ContainsFunc(b.Promised.Python, same) {
		return ""
	}
	return wanted.Name
}
