package dataset

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"skill-publish-verify/internal/fidelity/skillfid"
)

// skillfidFiles returns the files of the dataset that the command's scripts use, by name.
func skillfidFiles(t *testing.T) map[string][]byte {
	t.Helper()
	archive, err := txtar.ParseFile("../../../cmd/skill-publish-verify/testdata/fixtures/skillfid.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, "set/"); ok {
			files[name] = file.Data
		}
	}
	return files
}

func writeFile(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	_ = os.Remove(path) // some file systems flush a file that is overwritten
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		writeFile(t, dir, name, data)
	}
	return dir
}

func TestSkillfidsDatasetOpensWithEitherLineEnd(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		files := skillfidFiles(t)
		for name, data := range files {
			files[name] = bytes.ReplaceAll(data, []byte("\n"), []byte(lineEnd))
		}
		d, err := Load(writeFiles(t, files))
		if err != nil {
			t.Fatal(err)
		}
		q := d.Questions[1]
		if got := d.Sections()[q.SectionID].Text; got != "## Birch\n\nIt is “strict”. The birch limit is 40." {
			t.Errorf("the source of %q is %q", q.Question, got)
		}
		if got := d.Quotes()[q.ItemIDs()[0]].Line; got != 9 {
			t.Errorf("its quote is on line %d, want 9", got)
		}
		if s := d.Manifest.Settings; s.Agent != "copilot" || s.Model != "m1" || s.JudgeModel != "m2" {
			t.Errorf("the settings are %+v", s)
		}
	}
}

func TestAnAlteredByteOfSkillfidsRecordsIsFound(t *testing.T) {
	files := skillfidFiles(t)
	dir := writeFiles(t, files)
	for name, data := range files {
		if filepath.Ext(name) != ".jsonl" {
			continue
		}
		versions := [][]byte{
			data[:len(data)-1],
			slices.Concat(data, []byte("\n")),
			slices.Concat([]byte("\uFEFF"), data),
			bytes.Replace(data, []byte("\n"), []byte(","), 1),
			bytes.Replace(data, []byte(":"), []byte(": "), 1),
		}
		for at := 0; at < len(data); at += 23 {
			flipped := slices.Clone(data)
			flipped[at] ^= 1
			versions = append(versions, flipped)
		}
		for _, version := range versions {
			writeFile(t, dir, name, version)
			if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "has been altered") {
				t.Fatalf("%s as %q: got %v", name, version, err)
			}
		}
		writeFile(t, dir, name, data)
	}
}

func TestSkillfidsSummariesMustAgreeWithItsRecords(t *testing.T) {
	for _, c := range []struct{ name, old, new, want string }{
		{"manifest.json", `"ds_`, `"ds_0`, "do not match the datasetId"},
		{"manifest.json", `"corpusRevision": "`, `"corpusRevision": "0`, "do not match the datasetId"},
		{"manifest.json", `"limits.md": "`, `"limits.md": "0`, "does not agree with documents.jsonl"},
		{"manifest.json", `{`, `[`, "it is not JSON"},
		{"coverage.json", `"coveredItems": 2`, `"coveredItems": 3`, "does not agree with knowledge.jsonl"},
		{"audit.json", `true`, `false`, "did not pass"},
		{"verifications.json", `Stated`, `Slated`, "does not agree with calibrations.jsonl"},
	} {
		files := skillfidFiles(t)
		files[c.name] = bytes.Replace(files[c.name], []byte(c.old), []byte(c.new), 1)
		if _, err := Load(writeFiles(t, files)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.name, c.new, err, c.want)
		}
	}
}

func TestSectionsAreDerivedFromSkillfidsQuotes(t *testing.T) {
	const text = "---\ntitle: zero\n---\n# A\n\none\n\n# B\n\ntwo\n\n# C\n\nthree\n"
	const joined = "# A\n\none\n\n# B\n\ntwo"
	for name, c := range map[string]struct {
		// questions has the words that each question quotes.
		questions [][]string
		want      []string
	}{
		"one each":         {[][]string{{"three"}, {"one"}}, []string{"# C\n\nthree", "# A\n\none"}},
		"across a heading": {[][]string{{"two", "one"}, {"two"}}, []string{joined, joined}},
		"frontmatter":      {[][]string{{"zero"}}, []string{"---\ntitle: zero"}},
	} {
		// The two documents are equal, and skillfid may then take a question's quotes from both.
		theirs := &skillfid.Dataset{Documents: []skillfid.Document{
			{Path: "a.md", Revision: "same", Content: text},
			{Path: "b.md", Revision: "same", Content: text},
		}}
		for _, words := range c.questions {
			for i, word := range words {
				theirs.Items = append(theirs.Items, skillfid.Item{ID: word, EvidenceIDs: []string{word}})
				theirs.Evidence = append(theirs.Evidence, skillfid.Evidence{
					ID: word, Document: theirs.Documents[i].Path, Quote: word, Start: strings.Index(text, word),
				})
			}
			rubric := []skillfid.Criterion{{Weight: 1, ItemIDs: words}}
			theirs.Questions = append(theirs.Questions, skillfid.Question{ID: strings.Join(words, "+"), Rubric: rubric})
		}
		d := convert(theirs)
		if err := d.verifyChain(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		var got []string
		for _, q := range d.Questions {
			got = append(got, d.Sections()[q.SectionID].Text)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
