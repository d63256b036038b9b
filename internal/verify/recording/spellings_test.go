package recording

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/disk"
)

func TestJobIsKnownHoweverItsPathIsSpelt(t *testing.T) {
	top, err := disk.Real(t.TempDir())
	must(t, err)
	for _, job := range []string{"w/job-1", "w/job-10", "é s/job-1"} {
		must(t, os.MkdirAll(filepath.Join(top, job), 0o755))
	}
	must(t, os.Symlink("w", top+"/root"))
	must(t, os.Symlink("w/job-1", top+"/current"))
	must(t, os.Symlink("é s", top+"/a link"))
	inTop := strings.NewReplacer("TOP", top, "ENCODED", percentEncoded(top), "SLASHED", strings.ReplaceAll(top, "/", `\/`))
	for _, test := range []struct{ root, text, want string }{
		{"w", "TOP/root/job-1/a", "@@WORK_DIR@@/a"},
		{"w", "cd TOP/current; ls 'TOP/current'.", "cd @@WORK_DIR@@; ls '@@WORK_DIR@@'."},
		{"w", "TOP//w/./job-1//a TOP/w/job-1/", "@@WORK_DIR@@//a @@WORK_DIR@@/"},
		{"w", "TOP/root/../w/job-1", "@@WORK_DIR@@"},
		{"w", "../../w/job-1/a ../job-1/a", "@@WORK_DIR@@/a ../@@JOB_ID@@/a"},
		{"w", `"a\nTOP/w/job-1"`, `"a\n@@WORK_DIR@@"`},
		{"w", "file://TOP/w/job-1/a", "file://@@URL_WORK_DIR@@/a"},
		{"w", "file://localhostTOP/root/job-1", "file://localhost@@URL_WORK_DIR@@"},
		{"w", "sqlite:///TOP/w/job-1/db", "sqlite:///@@WORK_DIR@@/db"},
		{"w", "?f=file%3A%2F%2FENCODED%2Fw%2Fjob-1%2Fa", "?f=file%3A%2F%2F@@QUERY_WORK_DIR@@%2Fa"},
		{"w", `SLASHED\/w\/job-1\/a`, `@@JSON_WORK_DIR@@\/a`},
		{"w", "TOP/w/job-10/a", "@@WORK_ROOT@@/job-10/a"},
		{"é s", "'TOP/a link/job-1/a'", "'@@WORK_DIR@@/a'"},
		{"é s", `TOP/é\ s/job-1/a`, "@@WORK_DIR@@/a"},
		{"é s", "file://TOP/%c3%a9%20s/job-1/a", "file://@@URL_WORK_DIR@@/a"},
		{"é s", "file://TOP/é s/job-1/a", "file://@@WORK_DIR@@/a"},
		{"é s", "f=ENCODED%2F%C3%A9+s%2Fjob-1", "f=@@QUERY_WORK_DIR@@"},
	} {
		if got := markersFor(filepath.Join(top, test.root, "job-1")).insert(inTop.Replace(test.text)); got != test.want {
			t.Errorf("%s is stored as %s, want %s", test.text, got, test.want)
		}
	}
}

func TestMarkersAreExpandedInTheirForms(t *testing.T) {
	got := markersFor("/é s/j").expand("@@WORK_DIR@@|@@JSON_WORK_DIR@@|@@URL_WORK_DIR@@|@@QUERY_WORK_DIR@@")
	if want := `/é s/j|/\u00e9 s/j|/%C3%A9%20s/j|%2F%C3%A9%20s%2Fj`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnyJobsPathSurvivesTheQuotesOfAScript(t *testing.T) {
	const job = `/Ann's "$jobs"/j`
	script := markersFor(job).expandScript(`printf '%s\n' @@WORK_DIR@@ '@@WORK_DIR@@' "@@WORK_DIR@@"`)
	out, err := exec.Command("sh", "-c", script).Output()
	if err != nil || string(out) != strings.Repeat(job+"\n", 3) {
		t.Errorf("%s printed %q (%v)", script, out, err)
	}
}
