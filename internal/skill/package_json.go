package skill

import (
	"encoding/json"
	"maps"
	"slices"
)

// PackageJSON is the name of Node's manifest.
const PackageJSON = "package.json"

// NodePackage is a dependency in a package.json.
type NodePackage struct {
	Name, Version string
	Line          int
}

func (p NodePackage) String() string { return p.Name + "@" + p.Version }

// NodePackages returns what "npm install" would install for a published package.json.
func (s *Skill) NodePackages(name string) ([]NodePackage, error) {
	text, err := s.Read(name)
	if err != nil {
		return nil, err
	}
	var file struct {
		Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string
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
