package python

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

var installsFolder = lazy.Regexp(`\b(?:pip[\d.]*|pipx|uv tool) +install +(?:-\S+ +)*` +
	`["']?(?:\.(?:[\s\x60"'\[/]|$)|[$<{])|\bpoetry +install\b`)

// installsOwnFolder reports whether the documents have a user install the skill itself as a package.
func installsOwnFolder(survey *lang.Survey) bool {
	return installsFolder().MatchString(survey.Instructions())
}

// addOwn adds one of the skill's folders as a package, if it is one.
func (m *manifest) addOwn(s *skill.Skill, dir string) {
	isListed := func(r lang.Requirement) bool { return sourceFolder(r) != "" && path.Clean(sourceFolder(r)) == dir }
	for _, base := range []string{pyprojectToml, "setup.py"} {
		if file := path.Join(dir, base); s.HasFile(file) && !slices.ContainsFunc(m.requirements, isListed) {
			m.addLikely(lang.Requirement{Text: "-e ./" + dir, File: file})
		}
	}
}

// sourceFolder returns the path of a requirement whose install runs code from this machine's disk, or "".
func sourceFolder(r lang.Requirement) string {
	location, _, _ := strings.Cut(strings.TrimPrefix(r.Text, "-e "), ";")
	if _, url, named := strings.Cut(location, "@"); named && strings.HasPrefix(strings.TrimSpace(url), "file:") {
		location = url
	}
	location, _, _ = strings.Cut(strings.TrimSpace(location), "[")
	switch {
	case strings.HasSuffix(location, ".whl"):
	case strings.HasPrefix(location, "file://"):
		return disk.PathInURL(location)
	case strings.HasPrefix(location, "file:"), strings.HasPrefix(location, "."), strings.HasPrefix(location, "/"):
		return strings.TrimPrefix(location, "file:")
	}
	return ""
}

// installOwn installs packages whose building runs the skill's code, which must not have the network.
// What the builds need is fetched now, and the rest is put off.
func (in *installer) installOwn(ctx context.Context, own []lang.Requirement) error {
	for i, r := range own {
		fetch := append([]string{"wheel", "--wheel-dir", in.Sealed.Wheels, "--"}, buildRequirements(in.folder(r))...)
		problem, err := in.run(ctx, pipCommand(in.Toolchain, fetch...)...)
		if err != nil {
			return err
		}
		if problem != nil {
			in.reportOwn(r, problem)
			continue
		}
		in.Sealed.Later(func() error {
			problem, err := in.installFolder(ctx, r, filepath.Join(in.Job.Scratch(), "built-"+strconv.Itoa(i)))
			if err == nil {
				in.reportOwn(r, problem)
			}
			return err
		})
	}
	return nil
}

func (in *installer) reportOwn(r lang.Requirement, problem *lang.Problem) {
	if problem == nil {
		in.result.Installed = append(in.result.Installed, r.Text)
		return
	}
	// A build may ask for more than it lists, and another of the skill's packages is on no index.
	problem.Machine = problem.Machine || noVersions().MatchString(problem.Detail) ||
		strings.Contains(problem.Detail, "build dependencies")
	in.result.Fail(r, problem)
}

// folder is sourceFolder, as an absolute path.
func (in *installer) folder(r lang.Requirement) string {
	dir := sourceFolder(r)
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(in.Skill.Dir, dir)
}

// installFolder builds a package under the seal. Only the wheel says what else it needs, so this is the one place
// where an installer has the network after the skill's code has run.
func (in *installer) installFolder(ctx context.Context, r lang.Requirement, built string) (*lang.Problem, error) {
	dir := in.folder(r)
	problem, err := in.sealedPip(ctx, "wheel", "--no-deps", "--wheel-dir", built, dir)
	if problem != nil || err != nil {
		return problem, err
	}
	wheels, err := os.ReadDir(built)
	if err != nil || len(wheels) == 0 || !in.Job.Files().Has(built) {
		return &lang.Problem{Reason: contract.SkipPipFailed, Detail: "pip built no wheel", Machine: true}, nil
	}
	wheel := filepath.Join(built, wheels[0].Name())
	if len(r.Extras) > 0 {
		wheel += "[" + strings.Join(r.Extras, ",") + "]"
	}
	problem, err = in.run(ctx, pipCommand(in.Toolchain, "install", "--no-compile", wheel)...)
	if problem != nil || err != nil || !strings.HasPrefix(r.Text, "-e ") {
		return problem, err
	}
	return in.sealedPip(ctx, "install", "--no-deps", "--force-reinstall", "-e", dir)
}

func (in *installer) sealedPip(ctx context.Context, args ...string) (*lang.Problem, error) {
	return in.Sealed.Run(ctx, in.Skill.Dir, contract.SkipPipFailed, pipCommand(in.Toolchain, args...)...)
}

// buildRequirements returns what building the project in dir takes from an index.
func buildRequirements(dir string) []string {
	var file struct {
		System struct{ Requires []string } `toml:"build-system"`
	}
	text := disk.Head(filepath.Join(dir, pyprojectToml), maxSourceBytes)
	_ = toml.Unmarshal(text, &file) // the build reports a file that cannot be read
	requires := slices.DeleteFunc(file.System.Requires, func(text string) bool {
		r, ok := ParseRequirement(text)
		return !ok || sourceFolder(r) != ""
	})
	// The build backends ask for these only once they run.
	for _, text := range requires {
		switch r, _ := ParseRequirement(text); r.Name {
		case "setuptools":
			return append(requires, "wheel")
		case "hatchling":
			return append(requires, "editables")
		}
	}
	if len(requires) == 0 {
		return []string{"setuptools", "wheel"}
	}
	return requires
}
