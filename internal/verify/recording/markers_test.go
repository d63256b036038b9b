package recording

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
)

func markersFor(job string, pass ...string) markers {
	env := &jobenv.Env{Dir: job, Executable: "/opt/tool", Pass: pass}
	return newMarkers(env, casefile.Case{Path: "/cases/a.json", SkillDir: "/src/café"})
}

func TestMarkersCarryPathsToAnotherJob(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	recorded := markersFor("/jobs/job-1")
	replayed := markersFor("/runs/job-2")
	for _, test := range []struct{ text, stored, expanded string }{
		{"/jobs/job-1/out.txt", "@@WORK_DIR@@/out.txt", "/runs/job-2/out.txt"},
		{"/jobs/job-1:/jobs/job-1", "@@WORK_DIR@@:@@WORK_DIR@@", "/runs/job-2:/runs/job-2"},
		{"-I/jobs/job-1", "-I@@WORK_DIR@@", "-I/runs/job-2"},
		{"/jobs/job-10", "@@WORK_ROOT@@/job-10", "/runs/job-10"},
		{"resume job-1", "resume @@JOB_ID@@", "resume job-2"},
		{"/src/café/a.py", "@@WORK_DIR@@/skill/a.py", "/runs/job-2/skill/a.py"},
		{`/src/caf\u00e9/a.py`, "@@JSON_WORK_DIR@@/skill/a.py", "/runs/job-2/skill/a.py"},
		{"/opt/tool /cases ~", "@@TOOL@@ @@CASE_DIR@@ ~", "/opt/tool /cases ~"},
		{"/home/ann/a /home/anna", "@@HOME@@/a /home/anna", "/home/ann/a /home/anna"},
		{"old/jobs", "old/jobs", "old/jobs"},
	} {
		if got := recorded.insert(test.text); got != test.stored {
			t.Errorf("%q is stored as %q, want %q", test.text, got, test.stored)
		}
		if got := replayed.expand(test.stored); got != test.expanded {
			t.Errorf("%q expands to %q, want %q", test.stored, got, test.expanded)
		}
	}
}

func TestJobInsideTheSkillIsNotTakenForTheSkill(t *testing.T) {
	if got := markersFor("/src/café/job-1").insert("/src/café/job-1/a"); got != "@@WORK_DIR@@/a" {
		t.Errorf("got %q", got)
	}
}

func TestTmpGetsNoMarker(t *testing.T) {
	if got := markersFor("/tmp/job-1").insert("/tmp/a"); got != "/tmp/a" {
		t.Errorf("got %q", got)
	}
}

func TestSecretComesFromTheReplaysEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "second")
	if got := markersFor("/jobs/job-1", "TOKEN").expand("--key=" + jobenv.Redacted("TOKEN")); got != "--key=second" {
		t.Errorf("got %q", got)
	}
}

func TestPathWithASpaceStaysOneWordOfAScript(t *testing.T) {
	argv := markersFor("/my jobs/job-1").expandArgv([]string{"sh", "-c", "cat @@WORK_DIR@@/a"})
	commands := shell.Commands(argv)
	if len(commands) != 1 || !slices.Equal(commands[0].Args, []string{"cat", "/my jobs/job-1/a"}) {
		t.Errorf("got %q", argv)
	}
}

func TestSkillsPlaceInItsPluginIsNotStored(t *testing.T) {
	inPlugin := func(place string) string {
		job := t.TempDir()
		if err := os.Symlink(place, filepath.Join(job, jobenv.SkillDir)); err != nil {
			t.Fatal(err)
		}
		return job
	}
	first := inPlugin("plugin/skills/demo")
	stored := markersFor(first).insert(first + "/plugin/skills/demo/a.py plugin/skills/demo plugin/skills/demo2")
	for job, place := range map[string]string{inPlugin("plugin/moved"): "plugin/moved", t.TempDir(): "skill"} {
		want := job + "/" + place + "/a.py " + place + " plugin/skills/demo2"
		if got := markersFor(job).expand(stored); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
