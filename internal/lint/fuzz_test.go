package lint

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"skill-publish-verify/internal/skill"
)

// FuzzSkill reaches the readers of frontmatter, documents and manifests, and the rules on what they read.
func FuzzSkill(f *testing.F) {
	f.Add("---\nname: a\ndescription: b: c\ndependencies: [x>=1, y]\n---\n# Requirements\n- z\n```sh\npip install q && python3 s.py --f [a](b.md)\n```",
		"x==1 \\\n --hash=a # c\n-r requirements.txt\n-e .\n", "[project]\ndependencies = ['a[b]; os_name == \"x\"']")
	f.Fuzz(func(t *testing.T, main, requirements, pyproject string) {
		dir, err := filepath.EvalSymlinks(t.TempDir())
		for name, text := range map[string]string{"SKILL.md": main, "requirements.txt": requirements, "pyproject.toml": pyproject, "run.sh": requirements} {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
		tree, listErr := skill.List(t.Context(), dir, skill.NewIgnored(dir))
		if err := errors.Join(err, listErr); err != nil {
			t.Fatal(err)
		}
		s, err := skill.Load(dir, tree)
		if err != nil {
			return
		}
		for _, finding := range checkWithoutInterpreters(t, s) {
			if finding.Message == "" || finding.Fix == "" {
				t.Errorf("%+v", finding)
			}
		}
	})
}
