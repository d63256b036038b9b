package node

import (
	"encoding/json"
	"path/filepath"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// maxManifestBytes is more than any package.json has.
const maxManifestBytes = 1 << 20

// Versions returns the installed version of each package that the scripts import.
func Versions(s *skill.Skill, scripts []*lang.Script) map[string]string {
	versions := map[string]string{}
	for _, script := range scripts {
		if script.Language != Language || script.Source == nil {
			continue
		}
		for _, imp := range script.Source.Imports {
			name := PackageOf(imp.Name)
			for dir := range lang.FoldersAbove(script.Name) {
				if name == "" || versions[name] != "" {
					break
				}
				var installed struct{ Version string }
				manifest := disk.Head(filepath.Join(s.Dir, dir, modulesDir, name, PackageJSON), maxManifestBytes)
				if json.Unmarshal(manifest, &installed) == nil {
					versions[name] = installed.Version
				}
			}
		}
	}
	return versions
}
