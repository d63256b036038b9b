package skill

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// PackageJSON is the name of Node's manifest.
const PackageJSON = "package.json"

// NodePackage is a dependency in a package.json.
type NodePackage struct {
	Name, Version string
	Line          int
}

func (p NodePackage) String() string { return p.Name + "@" + p.Version }

// NodePackageOf returns the package that an import specifier names, or "" for a path or a URL.
func NodePackageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	switch {
	case parts[0] == "" || strings.ContainsAny(parts[0], ":$") || strings.ContainsRune(".#~", rune(parts[0][0])) || parts[0] == "@":
		return ""
	case parts[0][0] == '@' && len(parts) > 1:
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// DeclareNodeFix tells a maintainer how to declare an npm package.
func DeclareNodeFix(name string) string {
	return fmt.Sprintf("Run `npm install %s` in the skill's folder, and publish the package.json.", name)
}

// HasWorkspaces reports whether the root package.json names further packages to install.
func (s *Skill) HasWorkspaces() bool {
	var file struct{ Workspaces json.RawMessage }
	text, _ := s.Read(PackageJSON)
	return json.Unmarshal([]byte(text), &file) == nil && file.Workspaces != nil
}

// NodePackages returns what "npm install" would install for a published package.json.
func (s *Skill) NodePackages(name string) ([]NodePackage, error) {
	text, err := s.Read(name)
	if err != nil {
		return nil, err
	}
	var file struct {
		Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string
	}
	if !json.Valid([]byte(text)) {
		problems, _ := contract.Decode(text, new(struct{}))
		return nil, errors.New(problems[0])
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, group := range []map[string]string{file.PeerDependencies, file.DevDependencies, file.OptionalDependencies, file.Dependencies} {
		maps.Copy(versions, group)
	}
	var packages []NodePackage
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		packages = append(packages, NodePackage{name, versions[name], lineOf(text, `"`+name+`"`)})
	}
	return packages, nil
}
