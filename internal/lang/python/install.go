package python

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python/venv"
)

// Install installs the first of the skill's manifests into the job's venv.
func (pip) Install(ctx context.Context, request *lang.InstallRequest, result *lang.Installation) error {
	// An installer would take half a package, left by an interrupted install, for a whole one.
	if err := venv.Empty(request.Job.Files(), request.Toolchain.PackageDir); err != nil {
		return err
	}
	m := declared(request.Skill)
	var rest provision
	switch {
	case request.Sealed != nil:
		survey, err := request.Sealed.Survey()
		if err != nil {
			return err
		}
		rest = m.provide(survey, request.Documented)
	// Without Python of its own, a skill's install lines are about the user's project.
	case len(request.Documented) > 0 && len(Files(request.Skill)) > 0:
		m.addDocumented(request.Documented)
	}
	result.Source = m.source
	fmt.Fprintf(request.Log, "dependencies declared in: %s\n", m.source)

	in := &installer{InstallRequest: request, manifest: m, result: result}
	for _, entry := range m.others {
		in.skip(entry)
	}
	for _, refusal := range m.refusals {
		result.Refuse(refusal)
	}
	if request.Sealed != nil {
		return in.installSealed(ctx, rest)
	}
	return in.install(ctx)
}

type installer struct {
	*lang.InstallRequest
	manifest *manifest
	result   *lang.Installation
	// offline is set once the index has failed to answer, to stop waiting for it.
	offline bool
	// wheelDir, if set, gets the packages as wheels, and the venv gets nothing.
	wheelDir string
}

func (in *installer) python() string { return venv.Python(in.Toolchain.Prefix) }

func (in *installer) skip(entry other) {
	detail := "not the name of a package"
	if entry.program != "" {
		if found := in.Job.LookPath(entry.program); found != "" {
			detail = "a program; found at " + found
		} else {
			detail = "a program; it is not on PATH"
			in.result.MissingPrograms = append(in.result.MissingPrograms, entry.program)
		}
	}
	skipped := contract.Skipped{Dep: entry.text, Reason: contract.SkipNotAPipPackage, Detail: detail}
	in.result.Skipped = append(in.result.Skipped, skipped)
}

// install installs everything in one call if it can, which is what makes it fast.
// Only after a failure does it go one by one.
func (in *installer) install(ctx context.Context) error {
	good := in.manifest.requirements
	if len(good) == 0 {
		return nil
	}
	if !in.Disabled {
		zerolog.Ctx(ctx).Info().Msgf("installing Python packages (%d)", len(good))
	}
	worked, err := in.together(ctx)
	if err != nil {
		return err
	}
	if !worked {
		if good, err = in.oneByOne(ctx); err != nil {
			return err
		}
	}
	var present map[string]Package
	if slices.ContainsFunc(good, func(r lang.Requirement) bool { return r.Conditional }) {
		present = Installed(in.Toolchain)
	}
	for _, r := range good {
		if _, ok := present[r.Name]; ok || !r.Conditional {
			in.result.Installed = append(in.result.Installed, r.Text)
		}
	}
	return nil
}

// together tries all requirements at once: with uv, and since uv is stricter
// than what most users have, again with pip.
func (in *installer) together(ctx context.Context) (worked bool, err error) {
	file, err := in.writeList(in.manifest.requirements)
	if err != nil {
		return false, err
	}
	if uv := in.Toolchain.Installer; uv != "" && in.wheelDir == "" {
		problem, err := in.run(ctx, uv, "pip", "install", "--python", in.python(), "--no-python-downloads", "-r", file)
		if err != nil {
			return false, err
		}
		if problem == nil {
			return true, nil
		}
	}
	if len(in.manifest.requirements) == 1 {
		return false, nil // oneByOne makes the same call
	}
	problem, err := in.pip(ctx, file)
	return problem == nil, err
}

// oneByOne finds the entries that are to blame, and returns the others.
// Each is added to those that worked, so that a conflict shows too.
func (in *installer) oneByOne(ctx context.Context) (good []lang.Requirement, err error) {
	for _, r := range in.manifest.requirements {
		// pip wants hashes for all of a list or for none.
		alike := slices.DeleteFunc(slices.Clone(good), func(g lang.Requirement) bool {
			return (g.Hashes == nil) != (r.Hashes == nil)
		})
		problem, err := in.diagnose(ctx, append(alike, r))
		if err != nil {
			return nil, err
		}
		if problem == nil {
			good = append(good, r)
		} else {
			in.result.Fail(r, problem)
		}
	}
	return good, nil
}

// diagnose installs a list whose last entry is the one in question.
func (in *installer) diagnose(ctx context.Context, list []lang.Requirement) (*lang.Problem, error) {
	file, err := in.writeList(list)
	if err != nil {
		return nil, err
	}
	var flags []string
	if len(list[0].Hashes) > 0 {
		flags = append(flags, "--no-deps") // part of a hashed list lacks the hashes of what it needs
	}
	problem, err := in.pip(ctx, file, flags...)
	if problem == nil || problem.Machine {
		return problem, err
	}
	if line := IndexFault(ctx, in.Job, in.Toolchain, problem.Detail); line != "" {
		in.offline = true
		return &lang.Problem{Reason: contract.SkipIndexUnreachable, Detail: line, Machine: true}, nil
	}
	if in.Sealed != nil && isForOtherMachines(ctx, in.Job, in.Toolchain, problem.Detail) {
		problem.Machine = true
		problem.Detail = "it has no build for this system and this Python: " + problem.Detail
	}
	return problem, nil
}

func (in *installer) pip(ctx context.Context, file string, flags ...string) (*lang.Problem, error) {
	action := []string{"install", "--no-compile"}
	if in.wheelDir != "" {
		action = []string{"wheel", "--wheel-dir", in.wheelDir}
	}
	argv := slices.Concat(pipCommand(in.Toolchain, action...), []string{"--progress-bar", "off", "-r", file}, flags)
	if in.offline {
		argv = append(argv, "--retries", "0", "--timeout", "5")
	}
	problem, err := in.run(ctx, argv...)
	if problem != nil && problem.Reason == contract.SkipIndexUnreachable {
		in.offline = true
	}
	return problem, err
}

func pipCommand(toolchain lang.Toolchain, args ...string) []string {
	return append([]string{venv.Python(toolchain.Prefix), "-I", "-m", "pip"}, args...)
}

func (in *installer) run(ctx context.Context, argv ...string) (*lang.Problem, error) {
	return in.Run(ctx, in.Skill.Dir, contract.SkipPipFailed, argv...)
}

func (in *installer) writeList(list []lang.Requirement) (string, error) {
	lines := slices.Clone(in.manifest.options)
	for _, r := range list {
		lines = append(lines, strings.Join(append([]string{r.Text}, r.Hashes...), " --hash="))
	}
	text := strings.Join(lines, "\n") + "\n"
	fmt.Fprintf(in.Log, "\nto install:\n%s", text)
	file := filepath.Join(in.Job.Scratch(), requirementsTxt)
	return file, in.Job.Files().WriteFile(file, []byte(text), 0o600)
}
