package jobenv

import (
	"context"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/stated"
)

// findPython returns the Python that the user named, or else the default one, unless the skill rules that out.
func (o Options) findPython(ctx context.Context) (venv.Interpreter, error) {
	usual, err := venv.Find(ctx, o.Python)
	if err != nil || o.Python != "" || o.Skill == "" {
		return usual, err
	}
	s, err := stated.Peek(o.Skill)
	if err != nil {
		return usual, nil // the copy reports a skill that cannot be read
	}
	allowed := stated.VersionsOf(s, python.Language).Range
	chosen := venv.FindAllowed(ctx, usual, allowed)
	if chosen.Executable != usual.Executable {
		zerolog.Ctx(ctx).Info().Msgf("the skill needs Python %s, so the job has %s", allowed, chosen.Executable)
	}
	return chosen, nil
}

// PythonToolchain describes the job's venv.
func (e *Env) PythonToolchain() lang.Toolchain {
	toolchain := python.Toolchain(e.Python)
	toolchain.Prefix = e.Venv()
	toolchain.PackageDir = filepath.Join(e.Venv(), e.Python.SitePackages)
	toolchain.Installer = e.UV
	toolchain.MemoDir = flow.PrivateDir(e.Dir)
	return toolchain
}

// ownToolchains has those that are inside the job.
func (e *Env) ownToolchains() lang.Toolchains {
	return lang.Toolchains{python.Language: e.PythonToolchain()}
}

// toolchains has the job's own, and the machine's for each other language that needs one.
func (e *Env) toolchains(ctx context.Context, set lang.Set) lang.Toolchains {
	toolchains := e.ownToolchains()
	for _, l := range set {
		if _, ours := toolchains[l]; ours || l.Locate == nil {
			continue
		}
		toolchain, err := l.Locate(ctx, "")
		if err != nil {
			zerolog.Ctx(ctx).Warn().Msgf("the rules on %s source are skipped: %v", l.Name, err)
			continue
		}
		toolchains[l] = toolchain
	}
	return toolchains
}

// Parse reads the code of the job's copy of a skill, with the job's interpreters.
func (e *Env) Parse(ctx context.Context, s *skill.Skill) (*lang.Sources, error) {
	all, err := languages.All.Parse(ctx, e.toolchains(ctx, languages.All), s)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}
