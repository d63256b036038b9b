package needs

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/testutil/skilltest"
)

func TestEachLanguageGetsItsOwnPackagesWithTheirPlaces(t *testing.T) {
	s := skilltest.Load(t, "# Demo\n\n~~~sh\npip install \\\n  'Rich>=13'\nnpm i -g sharp@1\nbrew install jq\n~~~\n",
		"requirements.txt", "# parsers\nlxml",
		"package.json", "{\n\"dependencies\": {\"chalk\": \"5\"}}")
	all := Read(s)
	for language, want := range map[*lang.Language][]string{
		python.Language: {"lxml requirements.txt:2", "rich SKILL.md:4"},
		node.Language:   {"chalk package.json:2", "sharp SKILL.md:6"},
	} {
		var got []string
		for _, r := range all.For(language).Packages {
			if entry := fmt.Sprintf("%s %s:%d", r.Name, r.File, r.Line); !slices.Contains(got, entry) {
				got = append(got, entry)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", language.Name, diff)
		}
	}
}

func TestOnlySomeProseDocumentsAPackage(t *testing.T) {
	for text, want := range map[string]bool{
		"## Requirements\n\n- Pillow":             true,
		"This skill requires the Pillow package.": true,
		"---\ncompatibility: Needs pillow\n---\n": true,
		"## Requirements\n\nNo need for Pillow.":  false,
		"It draws the picture with Pillow.":       false,
	} {
		if got := Read(skilltest.Load(t, text)).For(python.Language).Has("pillow"); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
