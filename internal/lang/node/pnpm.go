package node

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

const pnpmWorkspace = "pnpm-workspace.yaml"

// installerSigns are the files which show that a package.json beside them is not meant for npm.
var installerSigns = []struct{ file, installer string }{
	{pnpmWorkspace, "pnpm"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {".yarnrc.yml", "yarn"},
	{"bun.lock", "bun"}, {"bun.lockb", "bun"},
}

// translate gives a dependency the version that npm takes for one in a protocol of pnpm, Yarn or Bun.
// It returns what is wrong if their own installer would not find it either.
func (d *dependency) translate(s *skill.Skill) (problem string) {
	protocol, rest, ok := strings.Cut(d.version, ":")
	if !ok {
		return ""
	}
	switch protocol {
	case "catalog":
		d.version = catalogVersion(s, d.File, cmp.Or(rest, "default"), d.Name)
		if d.version == "" {
			return fmt.Sprintf("no catalog that the skill ships, as in %s, has a version of it", pnpmWorkspace)
		}
	case "workspace":
		d.version = memberPath(s, d.Name, rest)
		if d.version == "" {
			return "no package.json that the skill ships has that name"
		}
	case "link", "portal":
		d.version = "file:" + rest
	case "patch", "exec", "jsr":
		d.beyondNpm = true
	default:
		return ""
	}
	d.translated = true
	return ""
}

// catalogs are where pnpm, Yarn and Bun all keep versions, each in its own file.
type catalogs struct {
	Catalog  map[string]string            `json:"catalog"  yaml:"catalog"`
	Catalogs map[string]map[string]string `json:"catalogs" yaml:"catalogs"`
}

func (c catalogs) version(catalog, name string) string {
	if catalog == "default" && c.Catalog[name] != "" {
		return c.Catalog[name]
	}
	return c.Catalogs[catalog][name]
}

func catalogVersion(s *skill.Skill, manifest, catalog, name string) string {
	// What cannot be read has no catalog.
	var all []catalogs
	for _, base := range []string{pnpmWorkspace, ".yarnrc.yml"} {
		for _, file := range lang.PublishedAbove(s, manifest, base) {
			var found catalogs
			text, _ := s.Read(file)
			_ = yaml.Unmarshal([]byte(text), &found)
			all = append(all, found)
		}
	}
	for _, file := range lang.PublishedAbove(s, manifest, PackageJSON) {
		var found struct {
			catalogs
			Workspaces catalogs
		}
		text, _ := s.Read(file)
		_ = json.Unmarshal([]byte(text), &found)
		all = append(all, found.catalogs, found.Workspaces)
	}
	for _, c := range all {
		if version := c.version(catalog, name); version != "" {
			return version
		}
	}
	return ""
}

// memberPath returns a version that leads to a package of the workspace, or "".
// wanted is a range, a path or NAME@RANGE.
func memberPath(s *skill.Skill, name, wanted string) string {
	if strings.HasPrefix(wanted, ".") {
		return "file:" + wanted
	}
	if at := strings.LastIndex(wanted, "@"); at > 0 {
		name = wanted[:at]
	}
	for _, file := range s.Shipped() {
		if path.Base(file) != PackageJSON {
			continue
		}
		var member struct{ Name string }
		text, _ := s.Read(file)
		if json.Unmarshal([]byte(text), &member) == nil && member.Name == name {
			return "file:" + filepath.Join(s.Dir, path.Dir(file))
		}
	}
	return ""
}

var otherInstaller = lazy.Regexp(`(?i)\b(?:pnpm|yarn|bun|deno)\b`)

// refusedByNpm returns the entries in another installer's protocol, if the documents have a user run npm alone.
func (m *manifest) refusedByNpm(survey *lang.Survey) (refusals []lang.Refusal) {
	if !m.notForNpm() || m.name != PackageJSON && len(ownManifests(survey.Skill)) > 1 {
		return nil
	}
	if text := survey.Instructions(); otherInstaller().MatchString(text) || !installsManifest().MatchString(text) {
		return nil
	}
	for _, d := range m.dependencies {
		// npm links the members of a workspace without a look at the version.
		isMember := m.hasWorkspaces && strings.HasPrefix(d.Text, d.Name+"@workspace:")
		if d.translated && !d.Conditional && !isMember {
			refusals = append(refusals, lang.Refusal{
				Place:   skill.Place{File: m.name, Line: d.Line},
				Entry:   d.Text,
				Problem: "the documents say to install with npm, and only pnpm, Yarn or Bun takes such a version",
				Reason:  contract.SkipNpmFailed,
			})
		}
	}
	return refusals
}
