package recording

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/verify/rules"
)

// Edition says which skill gave a recording's results.
type Edition struct {
	// Files is a digest of the skill, and of its plugin's other files.
	Files string `json:"files"`
	// Packages has the version of each installed one.
	Packages map[string]string `json:"packages,omitempty"`
	// Commands has a digest of the documented commands of each script.
	Commands map[string]string `json:"commands,omitempty"`
}

func editionOf(files string, env *jobenv.Env, s *rules.Skill) Edition {
	return Edition{Files: files, Packages: packagesOf(env, s), Commands: commandsOf(s)}
}

func commandsOf(s *rules.Skill) map[string]string {
	digests := map[string]string{}
	for _, c := range s.Commands {
		if c.Script != "" {
			digests[c.Script] = digest.Of(digests[c.Script], strings.Join(c.Call.Args, " "))[:8]
		}
	}
	return digests
}

func packagesOf(env *jobenv.Env, s *rules.Skill) map[string]string {
	packages := map[string]string{}
	for name, p := range python.Installed(env.PythonToolchain()) {
		if !slices.Contains([]string{"pip", "setuptools", "wheel"}, name) {
			packages[name] = p.Version
		}
	}
	for name, version := range node.Versions(s.Skill, s.Scripts) {
		packages["npm:"+name] = version
	}
	return packages
}
