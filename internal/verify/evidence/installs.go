package evidence

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// failedInstalls reports the declared dependencies that the runner could not install.
func (r *Run) failedInstalls() (findings []contract.Finding) {
	for _, failure := range r.Install.Failures {
		language := languages.All.Named(failure.Language)
		matters := language.ShippedIn(r.Baseline.Tree) || language == python.Language && len(r.Baseline.Imports) > 0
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
		return python.IndexFault(ctx, r.Env, r.Env.PythonToolchain(), r.Steps[i].Output())
	}
	return ""
}

func foundNoPackage(step observe.Step) bool {
	return strings.Contains(step.Output(), "No matching distribution found") && installs(step)
}

func installs(step observe.Step) bool {
	return slices.ContainsFunc(shell.Commands(step.Argv), func(c shell.Command) bool {
		_, ok := languages.All.Install(c)
		return ok
	})
}

// installedSince reports whether all that an install asked for is in the venv, or a later step installed just that.
func (r *Run) installedSince(c shell.Command, wanted lang.InstallCommand, later []observe.Step) bool {
	if wanted.Language == python.Language && len(wanted.Packages) > 0 && len(wanted.Files) == 0 {
		return !slices.ContainsFunc(wanted.Packages, func(i int) bool {
			requirement, _ := python.ParseRequirement(c.Args[i])
			_, present := r.venv.packages[requirement.Name]
			return !present
		})
	}
	asked := func(c shell.Command, in lang.InstallCommand) (args []string) {
		for _, i := range slices.Concat(in.Packages, in.Files) {
			args = append(args, c.Args[i])
		}
		return args
	}
	return slices.ContainsFunc(later, func(s observe.Step) bool {
		return s.ExitCode == 0 && !hidesStatus(s) && slices.ContainsFunc(shell.Commands(s.Argv), func(other shell.Command) bool {
			in, ok := languages.All.Install(other)
			return ok && in.Language == wanted.Language && slices.Equal(asked(other, in), asked(c, wanted))
		})
	})
}

// installWasBlocked reports whether this machine kept a language's declared packages out.
func (r *Run) installWasBlocked(language *lang.Language) bool {
	return slices.ContainsFunc(r.Install.Failures, func(f lang.Failure) bool {
		_, installedSince := r.venv.packages[f.Name]
		return f.Machine && f.Language == language.Name && !installedSince
	})
}
