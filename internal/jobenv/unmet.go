package jobenv

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/skill/stated"
	"skill-publish-verify/internal/sys/proc"
)

const versionTimeout = 10 * time.Second

// Unmet returns what a skill says it needs, and the job lacks.
func (e *Env) Unmet(ctx context.Context, a *analysis.Analysis) []contract.Unmet {
	needs := stated.Read(a.Skill)
	return slices.Concat(
		unmetSystem(needs.Systems),
		e.unmetVersions(ctx, a, needs),
		e.unmetPrograms(a, needs),
		e.unmetVariables(needs),
	)
}

func unmetSystem(need stated.Choice) []contract.Unmet {
	if len(need.AnyOf) == 0 || slices.Contains(need.AnyOf, runtime.GOOS) {
		return nil
	}
	systems := strings.Join(need.AnyOf, " or ")
	return []contract.Unmet{{
		Kind:    contract.NeedOS,
		Name:    systems,
		Message: fmt.Sprintf("%s says that the skill is for %s, and this is %s", need.File, systems, runtime.GOOS),
	}}
}

func (e *Env) unmetVersions(ctx context.Context, a *analysis.Analysis, needs *stated.Needs) (unmet []contract.Unmet) {
	for _, l := range languages.All {
		need, ok := needs.Versions[l]
		if !ok {
			continue
		}
		atHand := a.Sources.Toolchains[l].Version
		if atHand == (lang.Version{}) {
			atHand = e.askVersion(ctx, l.Versions.Program)
		}
		// An interpreter that is absent is a missing program, and says nothing of the other languages' scripts.
		if atHand == (lang.Version{}) || need.Allows(atHand) {
			continue
		}
		unmet = append(unmet, contract.Unmet{
			Kind: contract.NeedVersion,
			Name: l.Name,
			Message: fmt.Sprintf("the skill needs %s %s (see %s), and the job has %s",
				l.Name, need.Range, strings.Join(need.Files, " and "), atHand),
		})
	}
	return unmet
}

// askVersion returns the version of an interpreter on the job's PATH, or the zero Version.
func (e *Env) askVersion(ctx context.Context, program string) lang.Version {
	c := e.Command(program, "--version")
	c.Timeout = versionTimeout
	result, err := proc.Check(ctx, c)
	if err != nil {
		return lang.Version{}
	}
	return lang.FindVersion(result.Stdout.String())
}

func (e *Env) unmetPrograms(a *analysis.Analysis, needs *stated.Needs) (unmet []contract.Unmet) {
	for _, need := range needs.Programs {
		if slices.ContainsFunc(need.AnyOf, func(name string) bool { return e.LookPath(name) != "" }) {
			continue
		}
		// A command of the skill's own is for the skill to supply.
		known := programs.Of(a)
		if slices.ContainsFunc(need.AnyOf, func(name string) bool { return known.Standing(name) == programs.Own }) {
			continue
		}
		message := fmt.Sprintf("the skill needs the program %s, which is not on PATH", strings.Join(need.AnyOf, " or "))
		if commands := needs.InstallCommands(need); len(commands) > 0 {
			message += "; its metadata installs that with `" + strings.Join(commands, "` or `") + "`"
		}
		unmet = append(unmet, contract.Unmet{Kind: contract.NeedProgram, Name: need.AnyOf[0], Message: message})
	}
	return unmet
}

func (e *Env) unmetVariables(needs *stated.Needs) (unmet []contract.Unmet) {
	for _, need := range needs.Variables {
		if slices.ContainsFunc(need.AnyOf, e.hasVariable) {
			continue
		}
		why := `which the case's "env" does not pass on`
		if slices.ContainsFunc(need.AnyOf, func(name string) bool { return slices.Contains(e.Pass, name) }) {
			why = "which is not set"
		}
		unmet = append(unmet, contract.Unmet{
			Kind:    contract.NeedVariable,
			Name:    need.AnyOf[0],
			Message: fmt.Sprintf("the skill needs the variable %s, %s", strings.Join(need.AnyOf, " or "), why),
		})
	}
	return unmet
}

func (e *Env) hasVariable(name string) bool {
	return proc.Getenv(e.Vars, name) != "" || slices.Contains(e.Pass, name) && os.Getenv(name) != ""
}
