package evidence

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// failedInstalls reports the declared dependencies that the runner could not install.
func (r *Run) failedInstalls() (findings []contract.Finding) {
	for _, failure := range r.Install.Failures {
		matters := r.Baseline.Tree.Ships(failure.Node) || !failure.Node && len(r.Baseline.Imports) > 0
		if failure.Machine {
			_, installedSince := r.venv.packages[failure.Name]
			matters = !installedSince && (matters || r.stuck())
		}
		findings = append(findings, failure.Finding(matters))
	}
	for _, program := range r.Install.MissingPrograms {
		if r.Env.LookPath(program) == "" {
			findings = append(findings, absentProgram(program, r.stuck()))
		}
	}
	return findings
}

// askIndex asks the index again about the first install that found nothing in it, and returns its fault or "".
func (r *Run) askIndex(ctx context.Context) string {
	if i := slices.IndexFunc(r.Steps, foundNoPackage); i >= 0 {
		return r.Env.IndexFault(ctx, r.Steps[i].Output())
	}
	return ""
}

func foundNoPackage(step Step) bool {
	return strings.Contains(step.Output(), "No matching distribution found") && installs(step)
}

func installs(step Step) bool {
	return slices.ContainsFunc(shell.Commands(step.Argv), func(c shell.Command) bool {
		_, ok := c.Install()
		return ok
	})
}

// installedSince reports whether all that an install asked for is in the venv, or a later step installed just that.
func (r *Run) installedSince(c shell.Command, wanted shell.Install, later []Step) bool {
	if wanted.Ecosystem == shell.Python && len(wanted.Packages) > 0 && len(wanted.Files) == 0 {
		return !slices.ContainsFunc(wanted.Packages, func(i int) bool {
			requirement, _ := skill.ParseRequirement(c.Args[i])
			_, present := r.venv.packages[requirement.Name]
			return !present
		})
	}
	asked := func(c shell.Command, in shell.Install) (args []string) {
		for _, i := range slices.Concat(in.Packages, in.Files) {
			args = append(args, c.Args[i])
		}
		return args
	}
	return slices.ContainsFunc(later, func(s Step) bool {
		return s.ExitCode == 0 && !hidesStatus(s) && slices.ContainsFunc(shell.Commands(s.Argv), func(other shell.Command) bool {
			in, ok := other.Install()
			return ok && in.Ecosystem == wanted.Ecosystem && slices.Equal(asked(other, in), asked(c, wanted))
		})
	})
}

// installWasBlocked reports whether this machine kept declared packages out, of Node or else of Python.
func (r *Run) installWasBlocked(node bool) bool {
	return slices.ContainsFunc(r.Install.Failures, func(f jobenv.Failure) bool {
		_, installedSince := r.venv.packages[f.Name]
		return f.Machine && f.Node == node && !installedSince
	})
}
