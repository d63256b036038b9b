package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
)

const recordsFile = "records.jsonl"

type testManifest struct {
	Header
	Note string `json:"note"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func publish(t *testing.T, parent string, m *testManifest, records ...string) string {
	t.Helper()
	dir, err := Publish(parent, Run, m, map[string][]byte{recordsFile: JSONLines(records)})
	must(t, err)
	return dir
}

// edit replaces text in a read-only file.
func edit(t *testing.T, path, from, to string) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.Remove(path))
	must(t, os.WriteFile(path, []byte(strings.Replace(string(data), from, to, 1)), 0o644))
}

func wantInputError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || contract.AsError(err).Code != contract.CodeInput || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an input error with %q", err, text)
	}
}

func TestWhatIsPublishedIsReadBack(t *testing.T) {
	written := testManifest{Note: "note"}
	dir := publish(t, t.TempDir(), &written, "one", "two")

	var read testManifest
	result, err := Open(dir, Run, &read)
	must(t, err)
	if diff := cmp.Diff(written, read); diff != "" {
		t.Error(diff)
	}
	var records []string
	must(t, Decode(result, recordsFile, &records))
	if diff := cmp.Diff([]string{"one", "two"}, records); diff != "" {
		t.Error(diff)
	}
	wantInputError(t, Decode(result, "other.jsonl", &records), "it does not list other.jsonl")
	wantInputError(t, Decode(result, recordsFile, new([]int)), recordsFile+" has been altered")
}

func TestTheIDCoversAllButTheTime(t *testing.T) {
	parent := t.TempDir()
	manifest := func(created, note string) *testManifest {
		return &testManifest{Header: Header{Created: created}, Note: note}
	}
	first := publish(t, parent, manifest("Monday", "note"), "one")
	if publish(t, parent, manifest("Tuesday", "note"), "one") != first {
		t.Error("the time changed the ID")
	}
	if publish(t, parent, manifest("Monday", "note"), "two") == first {
		t.Error("a file did not change the ID")
	}
	if publish(t, parent, manifest("Monday", "other"), "one") == first {
		t.Error("the manifest did not change the ID")
	}
}

func TestAnAlteredResultIsRefusedUntilItIsPublishedAgain(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{recordsFile, "one", "two", "it does not match its digest"},
		{manifestFile, "kept", "lost", "it does not match its id"},
		{manifestFile, `"format_version": 1`, `"format_version": 2`, "has format 2"},
	} {
		parent := t.TempDir()
		dir := publish(t, parent, &testManifest{Note: "kept"}, "one")
		edit(t, filepath.Join(dir, c.file), c.from, c.to)
		_, err := Open(dir, Run, new(testManifest))
		wantInputError(t, err, c.want)

		publish(t, parent, &testManifest{Note: "kept"}, "one")
		_, err = Open(dir, Run, new(testManifest))
		must(t, err)
	}
}

func TestAWrongDirectoryIsExplained(t *testing.T) {
	parent := t.TempDir()
	dir := publish(t, parent, &testManifest{})
	wantInputError(t, ReadManifest(dir, Dataset, new(testManifest)), "is a run, not a dataset")
	wantInputError(t, ReadManifest(parent, Run, new(testManifest)), "though it holds "+dir)
	wantInputError(t, ReadManifest(t.TempDir(), Run, new(testManifest)), "name the directory that was printed")
}

func TestAFailedPublicationLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	_, err := Publish(parent, Run, new(testManifest), map[string][]byte{"no/such/folder": nil})
	wantInputError(t, err, "cannot write")
	left, err := os.ReadDir(parent)
	must(t, err)
	if len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}

func TestResultsAreToldFromOtherFiles(t *testing.T) {
	parent := t.TempDir()
	dir := publish(t, parent, &testManifest{})
	must(t, os.Rename(publish(t, parent, &testManifest{}, "one"), filepath.Join(parent, ".partial")))
	if diff := cmp.Diff([]string{dir}, List(parent)); diff != "" {
		t.Error(diff)
	}

	webApp := t.TempDir()
	must(t, os.WriteFile(filepath.Join(webApp, manifestFile), []byte(`{"id": "app"}`), 0o644))
	if !IsResult(dir) || IsResult(webApp) {
		t.Errorf("IsResult is %t for a result, and %t for a web app", IsResult(dir), IsResult(webApp))
	}
	for name, want := range map[string]bool{manifestFile: true, recordsFile: true, "report.html": false} {
		if got := IsResultFile(filepath.Join(dir, name)); got != want {
			t.Errorf("IsResultFile(%s) = %t", name, got)
		}
	}
}
