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
	d := Document{"a.md", "---\ntitle: x\n---\nIntro.\n\n# Top\n\n## One #\n\n```sh\n# no heading\n```\n> # nor this\n\nTwo\n---\n\n### Deep\ntext\n\n## One\nagain"}
	var got []string
	ids := map[string]bool{}
	for _, s := range d.Sections() {
		got, ids[s.ID] = append(got, fmt.Sprint(s.Line, " ", s.Heading)), true
	}
	if diff := cmp.Diff([]string{"4 x", "8 x > Top > One", "18 x > Top > Two > Deep", "21 x > Top > One"}, got); diff != "" || len(ids) != len(got) {
		t.Errorf("%d IDs; %s", len(ids), diff)
	}
}

func TestSectionsOfGeneratedSites(t *testing.T) {
	table := "| Name | Default |\n|---|---|\n" + strings.Repeat("| option | value |\n", 700)
	d := Document{"a.mdx", "+++\n# a comment\ntitle = 'Acme'\n+++\n# Acme\n<TabItem>\n```sh\na\n\n# no heading\n```\n</TabItem>\n\n<!--\n# nor this\n-->\n<div>\nA warning.\n</div>\n---\n## Options\n" + table}
	var got []string
	for _, s := range d.Sections() {
		got = append(got, s.Heading)
	}
	if diff := cmp.Diff([]string{"Acme", "Acme > Options", "Acme > Options (a table with the columns | Name | Default |)"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNoTextIsLostOrMoved(t *testing.T) {
	soup := seeded.Soup("# ", "## ", "#", "\n", "\n\n", "===\n", "---\n", "```\n", "> ", "- ", "    ", "title", "\nfact\n\n", strings.Repeat("é", 7000))
	seeded.Check(t, func(t *rapid.T) {
		d := Document{"a.md", soup.Draw(t, "text")}
		facts, end := 0, 0
		for _, s := range d.Sections() {
			if s.Start < end || !strings.HasPrefix(d.Text[s.Start:], s.Text) || s.Line != 1+strings.Count(d.Text[:s.Start], "\n") || len(s.Text) > maxSection || !utf8.ValidString(s.Text) {
				t.Fatalf("%+v", s)
			}
			facts, end = facts+strings.Count(s.Text, "fact"), s.Start+len(s.Text)
		}
		if facts != strings.Count(d.Text, "fact") {
			t.Fatalf("%d facts are left", facts)
		}
	})
}

func TestFind(t *testing.T) {
	s := Section{Text: "The limit (soft) is\n  713 a day."}
	for quote, want := range map[string]string{"(soft) is 713": "(soft) is\n  713", " limit ": "limit", "is 731": "", "the limit": "", " ": ""} {
		if start, end, found := s.Find(quote); s.Text[start:end] != want || found != (want != "") {
			t.Errorf("%q gave %q", quote, s.Text[start:end])
		}
	}
}
