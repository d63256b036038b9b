package index

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestIndexSettingsFollowPipsPrecedence(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	conf := "[install]\nindex_url: https://b.example\n[global]\nindex-url = https://a.example\nuser = true\n" +
		"# note\nfind-links =\n  wheels\n  https://c.example\nproxy = from-file\n"
	if err := os.WriteFile("pip.conf", []byte(conf), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PIP_CONFIG_FILE", filepath.Join(dir, "pip.conf"))
	t.Setenv("PIP_INDEX_URL", "")
	t.Setenv("PIP_FIND_LINKS", "")
	t.Setenv("PIP_PROXY", "from-environment")
	pip := Read().pip
	got := []string{pip["index-url"], pip["find-links"], pip["proxy"], pip["user"]}
	want := []string{"https://b.example", "file://" + dir + "/wheels https://c.example", "from-environment", ""}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIndexesThatOnlyUVWasTold(t *testing.T) {
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("PIP_INDEX_URL", "")
	t.Setenv("PIP_EXTRA_INDEX_URL", "")
	t.Setenv("UV_NO_CONFIG", "1")
	t.Setenv("UV_DEFAULT_INDEX", "own=https://a.example")
	t.Setenv("UV_INDEX", "torch=https://b.example https://c.example/?key=1")
	t.Setenv("UV_EXTRA_INDEX_URL", "https://d.example")
	pip := Read().pip
	want := []string{"https://a.example", "https://b.example https://c.example/?key=1 https://d.example"}
	if diff := cmp.Diff(want, []string{pip["index-url"], pip["extra-index-url"]}); diff != "" {
		t.Error(diff)
	}
}

func TestIndexesInUVsOwnFile(t *testing.T) {
	dir := t.TempDir()
	conf := `index-url = "https://older-form.example"
pip.find-links = ["my wheels"]
index = [
  {url = "https://extra.example"}, {url = "https://default.example", default = true},
  {url = "https://pinned.example", explicit = true}, {url = "https://flat.example", format = "flat"},
]`
	files := fstest.MapFS{"uv/uv.toml": {Data: []byte(conf)}, "empty": {}}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		"UV_CONFIG_FILE", "UV_NO_CONFIG", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_DIRS", dir)
	t.Setenv("UV_INDEX", "https://first.example")
	want := map[string]string{
		"index-url": "https://default.example", "extra-index-url": "https://first.example https://extra.example",
		"find-links": "https://flat.example file://" + dir + "/uv/my%20wheels",
	}
	if diff := cmp.Diff(want, readUVSettings()); diff != "" {
		t.Error(diff)
	}
	t.Setenv("UV_CONFIG_FILE", dir+"/empty")
	if got := readUVSettings()["index-url"]; got != "" {
		t.Errorf("UV_CONFIG_FILE did not replace the other files: the index is %s", got)
	}
}

func TestINIKeepsToItsSections(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		before := seeded.Soup("[global]", "[other]", "\n", "\n  ", "key", "=", ":", "#").Draw(t, "before")
		sections := map[string]map[string]string{"global": {}}
		readINI(before+"\n[global]\nwanted = a\n  b\n[other]\nwanted = c\n", sections)
		if got := strings.Fields(sections["global"]["wanted"]); !cmp.Equal(got, []string{"a", "b"}) {
			t.Fatal(got)
		}
	})
}
