package lint

import (
	"testing"

	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/testutil/skilltest"
)

// FuzzSkill reaches the readers of frontmatter, documents and manifests, and the rules on what they read.
func FuzzSkill(f *testing.F) {
	f.Add(
		"---\nname: a\ndescription: b: c\ndependencies: [x>=1, y]\n---\n# Requirements\n- z\n"+
			"```sh\npip install q && python3 s.py --f [a](b.md)\n```",
		"x==1 \\\n --hash=a # c\n-r requirements.txt\n-e .\n",
		"[project]\ndependencies = ['a[b]; os_name == \"x\"']")
	f.Fuzz(func(t *testing.T, main, requirements, pyproject string) {
		s := skilltest.Load(t, main, "requirements.txt", requirements, "pyproject.toml", pyproject,
			"run.sh", requirements, "run.js", requirements)
		needs.Read(s) // which the rules do only for a skill that imports a package
		for _, finding := range checkWithoutInterpreters(t, s) {
			if finding.Message == "" || finding.Fix == "" {
				t.Errorf("%+v", finding)
			}
		}
	})
}
