package recording

import (
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/observe"
)

func TestArtifactsAreMatchedWhateverTheirFoldersAreCalled(t *testing.T) {
	words := vocabulary{}
	words.add("The report may go to out/run, with charts, figures and logs.")
	// A recorded name that ends in slashes is a directory, with a text file for each.
	for _, test := range []struct{ recorded, made, lost string }{
		{"out/2026-01-31/a.txt", "out/2026-02-01/a.txt", ""},
		{"out/2026/12/31/a.txt", "out/2027/01/01/a.txt", ""},
		{"out/30-Apr-2026/a.txt", "out/1-May-2026/a.txt", ""},
		{"run-3fa85f64-5717/a.txt", "run-c9bf9e57-abcd/b.txt", ""},
		{"run.aBcDeF/charts/a.txt", "run.x7YzQw/charts/a.txt", ""},
		{"out/tmpab_cdefg/a.txt", "out/tmp12345678/a.txt", ""},
		{"out/app.log.20260131", "out/app.log.20260201", ""},
		{"out/run.aBcDeF//", "out/run.x7YzQw/a.txt out/run.x7YzQw/b.txt", ""},
		{"run-1/ run-2//", "run-3/a.txt run-3/b.txt run-4/a.txt", ""},
		{"run-1/", "run-3/a.txt run-3/b.txt", ""},
		{"run-1//", "run-3/a.txt", "run-1"},
		{"run-1/a.txt run-1/b.txt", "run-2/a.txt", "run-1/b.txt"},
		{"run-1/a.txt", "logs-1/a.txt run-2/a.csv run-2/logs/a.txt", "run-1/a.txt"},
		{"out/charts/a.txt", "out/figures/a.txt out/2026/a.txt", "out/charts/a.txt"},
		{"out/ann/a.txt", "out/ann/a.csv out/bob/a.txt", "out/ann/a.txt"},
	} {
		job := t.TempDir()
		for name := range strings.FieldsSeq(test.made) {
			writeFile(t, filepath.Join(job, name), "text")
		}
		var artifacts []Artifact
		for name := range strings.FieldsSeq(test.recorded) {
			a := Artifact{Path: strings.TrimRight(name, "/"), Type: "text/plain"}
			if files := len(name) - len(a.Path); files > 0 {
				a.Type = filetype.Directory
				a.Files = map[string]int{".txt": files}
			}
			artifacts = append(artifacts, a)
		}
		m := artifactMatcher{job: job, now: observe.Scan(job), words: words}
		var lost []string
		for _, a := range m.match(artifacts) {
			lost = append(lost, a.Path)
		}
		if got := strings.Join(lost, " "); got != test.lost {
			t.Errorf("%s against %s: lost %q, want %q", test.recorded, test.made, got, test.lost)
		}
	}
}
