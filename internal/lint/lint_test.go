package lint

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/testutil/seeded"
)

func TestAnyDocumentCanBeChecked(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		text := seeded.Soup("---\n", "\n", "```sh\n", "`", "[a](", ")", "python ", "scripts/", "a.py", "../",
			"{baseDir}/", " --x", "cd ", "pip install ", "-r ", "/Users/studio/", "<", ">", "\\\n", "# ", "- ",
			"skills/", "demo/", "sudo ", "uv run ", "'", " #", "env ").Draw(rt, "text")
		tree := &skill.Tree{Entries: map[string]os.FileMode{skill.FileName: 0}, Files: []string{skill.FileName}}
		for _, f := range checkWithoutInterpreters(t, &skill.Skill{Tree: tree, Main: skill.FileName, Text: text}) {
			if f.Line < 1 || f.Line > strings.Count(text, "\n")+1 || !slices.Contains(contract.Kinds(), f.Kind) {
				rt.Fatalf("%+v", f)
			}
		}
	})
}

func checkWithoutInterpreters(t *testing.T, s *skill.Skill) []contract.Finding {
	t.Helper()
	sources, err := languages.All.Parse(t.Context(), nil, s)
	if err != nil {
		t.Fatal(err)
	}
	return Check(analysis.Read(sources[0], analysis.Options{Folder: "demo"}))
}

func TestEveryRuleHasTestsAndEveryKindIsReported(t *testing.T) {
	var all strings.Builder
	for _, rule := range rules {
		text, err := os.ReadFile("testdata/" + rule.name + ".txtar")
		if err != nil {
			t.Error(err)
		}
		all.Write(text)
	}
	for _, kind := range finding.Kinds() {
		wanted := regexp.MustCompile(`<- want \w+ ` + string(kind.Name) + `\b`)
		if kind.From&finding.FromLint != 0 && !wanted.MatchString(all.String()) {
			t.Errorf("no rule's tests want %s", kind.Name)
		}
	}
}
