package python

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// uvRun is what a launch by "uv run" asks for.
type uvRun struct {
	// with are the packages, and files the lists of them, that the command adds.
	with, files []string
	// readsBlock is set if uv is handed the script itself. With "uv run python a.py" it never looks inside.
	readsBlock bool
	noProject  bool
	// project is the folder that the command names as the project's, as it is written.
	project string
}

func readUVRun(launch lang.Launch) uvRun {
	run := uvRun{readsBlock: hasExtension(launch.Script)}
	for words := launch.Lead; len(words) > 0; words = words[1:] {
		option, value, joined := strings.Cut(words[0], "=")
		if !joined && len(words) > 1 && takesUVValue(option) {
			words = words[1:]
			value = words[0]
		}
		switch option {
		case "--with", "-w", "--with-editable":
			run.with = append(run.with, splitWith(value)...)
		case "--with-requirements":
			run.files = append(run.files, value)
		case "--project", "--directory":
			run.project = value
		case "--no-project":
			run.noProject = true
		case "--script", "-s", "--gui-script":
			run.readsBlock = true
		default:
			if option == "-m" || IsInterpreter(option) {
				run.readsBlock = false
			}
		}
	}
	return run
}

// splitWith splits a list of packages as uv does: at a comma that is outside brackets and starts no further version.
func splitWith(list string) (all []string) {
	start := 0
	depth := 0
	for i, c := range list {
		depth += strings.Count(string(c), "[") - strings.Count(string(c), "]")
		if c == ',' && depth == 0 && strings.IndexAny(strings.TrimSpace(list[i+1:]), "!=<>~") != 0 {
			all = append(all, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return append(all, strings.TrimSpace(list[start:]))
}

// isPackaged reports whether uv installs the project of a pyproject.toml, and not only its dependencies.
func isPackaged(text string) bool {
	var file struct {
		Tool struct{ UV struct{ Package *bool } }
	}
	if toml.Unmarshal([]byte(text), &file) == nil && file.Tool.UV.Package != nil {
		return *file.Tool.UV.Package
	}
	return strings.Contains(text, "[build-system]")
}

var takesUVValue = lang.OneOf("--with", "-w", "--with-editable", "--with-requirements", "--project", "--directory",
	"--python", "-p")

// added returns the packages that the command itself adds.
func (run uvRun) added(s *skill.Skill) []lang.Requirement {
	var arguments []lang.Argument
	for _, text := range run.with {
		arguments = append(arguments, lang.Argument{Text: text})
	}
	added := pip{}.InInstall("", arguments).Packages
	for _, written := range run.files {
		// Which folder the path starts from is for the rules on paths to judge.
		for _, name := range s.Shipped() {
			if path.Base(name) != path.Base(written) {
				continue
			}
			if block := readBlock(s, name); block != nil {
				added = append(added, block.requirements...)
			} else {
				added = append(added, readRequirements(s, name).requirements...)
			}
		}
	}
	return added
}

// projectOf returns the project that the command runs a script in, or nil. uv looks upwards from
// the working directory, which documents seldom give, so the nearest one above the script stands for it.
func (run uvRun) projectOf(s *skill.Skill, script string, all []*manifest) *manifest {
	if run.noProject {
		return nil
	}
	projects := slices.DeleteFunc(slices.Clone(all), func(m *manifest) bool { return m.table != projectTable })
	for _, m := range projects {
		if strings.HasSuffix(path.Join("/", run.project, pyprojectToml), "/"+m.source) && m.source != pyprojectToml {
			return m
		}
	}
	return nearest(s, projects, script)
}

// nearest returns the manifest in the closest folder above a file, or nil. A requirements.txt comes first.
func nearest(s *skill.Skill, all []*manifest, file string) *manifest {
	for _, base := range []string{requirementsTxt, pyprojectToml} {
		for _, name := range lang.PublishedAbove(s, file, base) {
			if i := slices.IndexFunc(all, func(m *manifest) bool { return m.source == name }); i >= 0 {
				return all[i]
			}
		}
	}
	return nil
}
