package lint

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/testutil/seeded"
)

func TestAnyDocumentCanBeChecked(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		text := seeded.Soup("---\n", "\n", "```sh\n", "`", "[a](", ")", "python ", "scripts/", "a.py", "../", "{baseDir}/", " --x", "cd ", "pip install ", "-r ",
			"/Users/studio/", "<", ">", "\\\n", "# ", "- ", "skills/", "demo/", "sudo ", "uv run ", "'", " #", "env ").Draw(rt, "text")
		tree := &skill.Tree{Entries: map[string]os.FileMode{skill.FileName: 0}, Files: []string{skill.FileName}}
		for _, f := range Check(Input{Skill: &skill.Skill{Tree: tree, Main: skill.FileName, Text: text}, Folder: "demo"}) {
			if f.Line < 1 || f.Line > strings.Count(text, "\n")+1 || !slices.Contains(contract.Kinds(), f.Kind) {
				rt.Fatalf("%+v", f)
			}
		}
	})
}
