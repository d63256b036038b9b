package corpus

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestSections(t *testing.T) {
	const text = "---\ntitle: x\n---\nIntro.\n\n" +
		"# Top\n\n" +
		"## One #\n\n```sh\n# no heading\n```\n> # nor this\n\n" +
		"Two\n---\n\n" +
		"### Deep\ntext\n\n" +
		"## One\nagain"
	var got []string
	ids := map[string]bool{}
	for _, s := range (Document{"a.md", text}).Sections() {
		got = append(got, fmt.Sprint(s.Line, " ", s.Heading))
		ids[s.ID] = true
	}
	want := []string{"4 x", "8 x > Top > One", "18 x > Top > Two > Deep", "21 x > Top > One"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(ids) != len(got) {
		t.Errorf("%d sections have %d IDs", len(got), len(ids))
	}
}

func TestSectionsOfGeneratedSites(t *testing.T) {
	text := "+++\n# a comment\ntitle = 'Acme'\n+++\n" +
		"# Acme\n<TabItem>\n```sh\na\n\n# no heading\n```\n</TabItem>\n\n" +
		"<!--\n# nor this\n-->\n" +
		"<div>\nA warning.\n</div>\n---\n" +
		"## Options\n| Name | Default |\n|---|---|\n" + strings.Repeat("| option | value |\n", 700)
	var got []string
	for _, s := range (Document{"a.mdx", text}).Sections() {
		got = append(got, s.Heading)
	}
	want := []string{"Acme", "Acme > Options", "Acme > Options (a table with the columns | Name | Default |)"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNoTextIsLostOrMoved(t *testing.T) {
	soup := seeded.Soup("# ", "## ", "#", "\n", "\n\n", "===\n", "---\n", "```\n", "> ", "- ", "    ",
		"title", "\nfact\n\n", strings.Repeat("é", 7000))
	seeded.Check(t, func(t *rapid.T) {
		d := Document{"a.md", soup.Draw(t, "text")}
		var facts, end int
		for _, s := range d.Sections() {
			switch {
			case s.Start < end || !strings.HasPrefix(d.Text[s.Start:], s.Text):
				t.Fatalf("wrong offset: %+v", s)
			case s.Line != 1+strings.Count(d.Text[:s.Start], "\n"):
				t.Fatalf("wrong line: %+v", s)
			case len(s.Text) > maxSection || !utf8.ValidString(s.Text):
				t.Fatalf("badly cut: %+v", s)
			}
			facts += strings.Count(s.Text, "fact")
			end = s.Start + len(s.Text)
		}
		if facts != strings.Count(d.Text, "fact") {
			t.Fatalf("%d facts are left", facts)
		}
	})
}

func TestFind(t *testing.T) {
	s := Section{Text: "The limit (soft) is\n  713 a day."}
	for quote, want := range map[string]string{
		"(soft) is 713": "(soft) is\n  713",
		" limit ":       "limit",
		"is 731":        "",
		"the limit":     "",
		" ":             "",
	} {
		if start, end, found := s.Find(quote); s.Text[start:end] != want || found != (want != "") {
			t.Errorf("%q gave %q", quote, s.Text[start:end])
		}
	}
}
