package observe

import (
	"os"
	"path/filepath"
	"testing"
)

func TestObservingFollowsNoLinkThatACommandLeaves(t *testing.T) {
	for _, name := range []string{
		".job/hooks/installed", ".job/hooks/read-by-skill.json", ".job/hooks/reports/traceable",
		".job/hooks/reports", ".job/hooks/python", ".job/hooks/python/__pycache__", "venv/lib",
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, "", nil)
			outside := t.TempDir()
			link := filepath.Join(j.env.Dir, name)
			target := filepath.Join(outside, "made")
			if info, err := os.Stat(link); err == nil && info.IsDir() {
				j.must(os.Rename(link, target))
			}
			j.must(os.RemoveAll(j.env.HooksStamp()))
			j.must(os.Symlink(target, link))
			before := Scan(outside)
			if step := j.run("true", false); step.ExitCode != 0 {
				t.Errorf("%+v", step)
			}
			if changed := Scan(outside).ChangedSince(before); len(changed) > 0 {
				t.Errorf("written outside the job: %v", changed)
			}
		})
	}
}

func TestAHiddenFileIsNotReadAsAScript(t *testing.T) {
	j := newJob(t, "", map[string]string{"own.sh": "own"})
	hidden := t.TempDir()
	j.must(os.WriteFile(filepath.Join(hidden, "notes"), []byte("private"), 0o600))
	j.must(os.Symlink(filepath.Join(hidden, "notes"), filepath.Join(j.env.Dir, "link.sh")))
	j.env.Sandbox.Sealed = true
	j.env.Sandbox.Hidden = []string{hidden}
	res := newResolver(j.env)
	for name, want := range map[string]string{"own.sh": "own", "link.sh": ""} {
		if got := res.head(filepath.Join(j.env.Dir, name)); got != want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAFolderThatBecameALinkIsNotListed(t *testing.T) {
	j := newJob(t, "", nil)
	outside := t.TempDir()
	j.must(os.WriteFile(filepath.Join(outside, "notes"), nil, 0o600))
	home := filepath.Join(j.env.Dir, "home")
	j.must(os.Symlink(outside, home))
	if found := ScanIn(j.env.Files(), home); len(found) > 0 {
		t.Error(found)
	}
}
