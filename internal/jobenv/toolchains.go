package jobenv

import (
	"context"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
)

// PythonToolchain describes the job's venv.
func (e *Env) PythonToolchain() lang.Toolchain {
	toolchain := python.Toolchain(e.Python)
	toolchain.Prefix = e.Venv()
	toolchain.PackageDir = filepath.Join(e.Venv(), e.Python.SitePackages)
	toolchain.Installer = e.UV
	return toolchain
}

// toolchains has Python from the job's venv, and the machine's own for each other language that needs one.
func (e *Env) toolchains(ctx context.Context, set lang.Set) lang.Toolchains {
	toolchains := lang.Toolchains{python.Language: e.PythonToolchain()}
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
