package jobenv

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

// python installs everything in one call if it can, which is what makes it
// fast. Only after a failure does it go one by one, to learn which entries are
// to blame; each is added to those that worked, so that a conflict shows too.
func (in *installer) python(ctx context.Context, m skill.Manifest) error {
	if len(m.Requirements) == 0 {
		return nil
	}
	if !in.options.Disabled {
		zerolog.Ctx(ctx).Info().Msgf("installing Python packages (%d)", len(m.Requirements))
	}
	p := pythonInstall{installer: in, header: m.Options}
	good := m.Requirements
	all, err := p.together(ctx, good)
	if err != nil {
		return err
	}
	if !all {
		good = nil
		for _, r := range m.Requirements {
			// pip wants hashes for all of a list or for none.
			alike := slices.DeleteFunc(slices.Clone(good), func(g skill.Requirement) bool { return (g.Hashes == nil) != (r.Hashes == nil) })
			failed, err := p.diagnose(ctx, append(alike, r))
			if err != nil {
				return err
			}
			if failed == nil {
				good = append(good, r)
				continue
			}
			f := failed.failure(r.Text, r.Name)
			f.File, f.Line = r.File, r.Line
			in.result.fail(f)
		}
	}
	var present map[string]Package
	if slices.ContainsFunc(good, func(r skill.Requirement) bool { return r.Conditional }) {
		present = in.Packages()
	}
	for _, r := range good {
		if _, ok := present[r.Name]; ok || !r.Conditional {
			in.result.Installed = append(in.result.Installed, r.Text)
		}
	}
	return nil
}

type pythonInstall struct {
	*installer
	header []string // the option lines of the requirements file
	// offline is set once the index has failed to answer, to stop waiting for it.
	offline bool
}

// together tries all requirements at once: with uv, and since uv is stricter
// than what most users have, again with pip.
func (p *pythonInstall) together(ctx context.Context, all []skill.Requirement) (bool, error) {
	file, err := p.writeList(all)
	if err != nil {
		return false, err
	}
	if p.UV != "" {
		failed, err := p.run(ctx, p.skill.Dir, contract.SkipPipFailed, p.UV, "pip", "install", "--python", p.Interpreter(), "--no-python-downloads", "-r", file)
		if err != nil || failed == nil {
			return err == nil, err
		}
	}
	if len(all) == 1 {
		return false, nil // diagnose makes the same call
	}
	failed, err := p.pip(ctx, file)
	return failed == nil && err == nil, err
}

// diagnose installs a list whose last entry is the one in question.
func (p *pythonInstall) diagnose(ctx context.Context, list []skill.Requirement) (*setback, error) {
	file, err := p.writeList(list)
	if err != nil {
		return nil, err
	}
	var flags []string
	if len(list[0].Hashes) > 0 {
		flags = append(flags, "--no-deps") // part of a hashed list lacks the hashes of what it needs
	}
	failed, err := p.pip(ctx, file, flags...)
	if failed != nil && !failed.machine {
		if line := p.IndexFault(ctx, failed.detail); line != "" {
			failed, p.offline = &setback{contract.SkipIndexUnreachable, line, true}, true
		}
	}
	return failed, err
}

func (p *pythonInstall) pip(ctx context.Context, file string, flags ...string) (*setback, error) {
	if p.offline {
		flags = append(flags, "--retries", "0", "--timeout", "5")
	}
	argv := []string{p.Interpreter(), "-I", "-m", "pip", "install", "--no-compile", "--progress-bar", "off", "-r", file}
	failed, err := p.run(ctx, p.skill.Dir, contract.SkipPipFailed, append(argv, flags...)...)
	p.offline = p.offline || failed != nil && failed.reason == contract.SkipIndexUnreachable
	return failed, err
}

func (p *pythonInstall) writeList(list []skill.Requirement) (string, error) {
	lines := slices.Clone(p.header)
	for _, r := range list {
		lines = append(lines, strings.Join(append([]string{r.Text}, r.Hashes...), " --hash="))
	}
	text := strings.Join(lines, "\n") + "\n"
	fmt.Fprintf(p.options.Log, "\nto install:\n%s", text)
	file := filepath.Join(p.Dir, TmpDir, "requirements.txt")
	return file, os.WriteFile(file, []byte(text), 0o600)
}
