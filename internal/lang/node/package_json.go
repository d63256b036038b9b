package node

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// PackageJSON is the name of Node's manifest.
const PackageJSON = "package.json"

// npm is Node's lang.Ecosystem.
type npm struct{}

// manifestNames returns the published package.json files, but for samples.
func manifestNames(s *skill.Skill) (names []string) {
	for _, name := range s.Files {
		if path.Base(name) == PackageJSON && !skill.IsSample(name) {
			names = append(names, name)
		}
	}
	return names
}

// ownManifests returns those that serve the skill's scripts, and are not there to be read or copied.
func ownManifests(s *skill.Skill) (all []*manifest) {
	for _, name := range manifestNames(s) {
		if !skill.IsMaterial(name) && !s.InNestedSkill(name) {
			all = append(all, readManifest(s, name))
		}
	}
	return all
}

func (npm) Declared(s *skill.Skill) lang.Mentions {
	var mentions lang.Mentions
	for _, name := range manifestNames(s) {
		m := readManifest(s, name)
		mentions.Packages = append(mentions.Packages, m.requirements()...)
		// A refusal is a finding of its own, and what it names is not undeclared as well.
		if len(m.refusals) > 0 {
			text, _ := s.Read(name)
			for _, key := range jsonKey().FindAllStringSubmatch(text, -1) {
				mentions.Names = append(mentions.Names, lang.Normalize(key[1]))
			}
		}
	}
	return mentions
}

var jsonKey = lazy.Regexp(`["']([^"'\s]+)["']\s*:`)

func (npm) Refused(survey *lang.Survey) (refusals []lang.Refusal) {
	for _, m := range ownManifests(survey.Skill) {
		refusals = slices.Concat(refusals, m.refusals, m.refusedByNpm(survey))
	}
	return refusals
}

func (npm) InFile(*skill.Skill, string) lang.Mentions { return lang.Mentions{} }

// plainVersion matches a version, a range or a tag, and no placeholder.
var plainVersion = lazy.Regexp(`^(?:[~^]|[<>]=?)?(?:\d(?:[\w.*+-]*[\w*])?|latest|next|beta)$`)

func (npm) InInstall(_ string, arguments []lang.Argument) lang.Mentions {
	var mentions lang.Mentions
	for _, argument := range arguments {
		for _, name := range lang.PackageNames(argument.Text) {
			requirement := lang.Requirement{Text: name, Name: name}
			if version, ok := strings.CutPrefix(argument.Text, name+"@"); ok && plainVersion().MatchString(version) {
				requirement.Text = argument.Text
			}
			mentions.Packages = append(mentions.Packages, argument.Locate(requirement))
		}
	}
	return mentions
}

// dependency is an entry of a package.json. An optional one is Conditional.
type dependency struct {
	lang.Requirement
	// version is in a form that npm takes, unless beyondNpm is set. translated is set if it was written in another.
	version        string
	translated     bool
	beyondNpm      bool
	forDevelopment bool
}

// manifest is a published package.json.
type manifest struct {
	name string
	// dependencies are what "npm install" would install for it.
	dependencies []dependency
	// selfName is the name by which the files below it may import it, if they may.
	selfName      string
	hasWorkspaces bool
	// installer is the program that it is written for.
	installer string
	refusals  []lang.Refusal
}

// notForNpm reports whether it is written for pnpm, Yarn or Bun, which take more than npm does.
func (m *manifest) notForNpm() bool { return m.installer != "npm" }

func (m *manifest) requirements() (all []lang.Requirement) {
	for _, d := range m.dependencies {
		all = append(all, d.Requirement)
	}
	return all
}

func (m *manifest) refuse(entry string, line int, problem string) {
	at := skill.Place{File: m.name, Line: line}
	refusal := lang.Refusal{Place: at, Entry: entry, Problem: problem, Reason: contract.SkipNpmFailed}
	m.refusals = append(m.refusals, refusal)
}

// packageFile is a package.json as far as installers care. A value in a group should be a string.
type packageFile struct {
	Name, PackageManager                                                  string
	Exports, Workspaces                                                   json.RawMessage
	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]any
}

func readManifest(s *skill.Skill, name string) *manifest {
	m := &manifest{name: name, installer: "npm"}
	text, err := s.Read(name)
	if err != nil {
		m.refuse(name, 1, err.Error())
		return m
	}
	if encoding := s.Encoding(name); encoding == skill.UTF16 {
		m.refuse(name, 1, encoding.Complaint())
		return m
	}
	var file packageFile
	// Installers pass over a field of the wrong type, as Unmarshal does.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &file)); ok {
		problems, _ := contract.Decode(text, new(struct{}))
		m.refuse(name, excerpt.LineAt(text, max(0, int(syntax.Offset)-1)), append(problems, syntax.Error())[0])
		return m
	}
	if file.Exports != nil {
		m.selfName = file.Name
	}
	isBeside := func(base string) bool { return s.Has(path.Join(path.Dir(name), base)) }
	m.hasWorkspaces = file.Workspaces != nil || isBeside(pnpmWorkspace)
	for _, sign := range installerSigns {
		byFile := isBeside(sign.file) && !isBeside("package-lock.json")
		if byFile || strings.HasPrefix(file.PackageManager, sign.installer) {
			m.installer = sign.installer
		}
	}
	m.readDependencies(s, file, text)
	return m
}

func (m *manifest) readDependencies(s *skill.Skill, file packageFile, text string) {
	versions := map[string]any{}
	maps.Copy(versions, file.PeerDependencies)
	maps.Copy(versions, file.DevDependencies)
	maps.Copy(versions, file.Dependencies)
	maps.Copy(versions, file.OptionalDependencies)
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		line := excerpt.LineOf(text, `"`+name+`"`)
		version, ok := versions[name].(string)
		if !ok {
			m.refuse(name, line, "its version is not a string")
			continue
		}
		d := dependency{version: version}
		d.Requirement = lang.Requirement{Text: name + "@" + version, Name: name, File: m.name, Line: line}
		d.Conditional = file.OptionalDependencies[name] != nil
		d.forDevelopment = file.DevDependencies[name] != nil && file.Dependencies[name] == nil
		if problem := d.translate(s); problem != "" {
			m.refuse(d.Text, line, problem)
			continue
		}
		if d.translated && m.installer == "npm" {
			m.installer = "pnpm"
		}
		m.dependencies = append(m.dependencies, d)
	}
}
