package flow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

func TestJobsAreFoundWhateverTheFlowIsNamed(t *testing.T) {
	names := []string{"etl", "etl-v2", "ETL.2", "nightly build", "数据", "a-261225-101010-abcdef", strings.Repeat("x", 200)}
	root := t.TempDir() // shared, so that one flow's jobs must not be taken for another's
	for _, name := range names {
		f := threeSteps(proceed)
		f.Name = name
		first, err := f.Start(root, trail{})
		must(t, err)
		must(t, first.Remember("key", name))
		must(t, first.Close())

		continued, err := f.Continue(t.Context(), root, func(*trail) bool { return true })
		if err != nil || continued == nil || continued.Dir() != first.Dir() {
			t.Fatalf("%s: continued %v, %v", name, continued, err)
		}
		must(t, continued.Close())

		second, err := f.Start(root, trail{})
		must(t, err)
		var inherited string
		if second.Inherit()("key") {
			_, err = second.Recall("key", &inherited)
		}
		if inherited != name {
			t.Errorf("%s: inherited %q, %v", name, inherited, err)
		}
		must(t, second.Close())
		must(t, flow.Remove(t.Context(), second.Dir(), func(string) {}))
	}

	jobs, err := flow.List(t.Context(), root)
	if err != nil || len(jobs) != len(names) {
		t.Fatalf("listed %v, %v", jobs, err)
	}
	for _, job := range jobs {
		f := threeSteps(proceed)
		f.Name = job.Flow
		f.Release = func(*flow.Job, *trail) []string { return []string{"result"} }
		must(t, os.WriteFile(filepath.Join(job.WorkDir, "result"), nil, 0o600))
		_, _, err := resume(t, f, job.WorkDir, true)
		must(t, err)
		status, err := flow.Status(job.WorkDir)
		if err != nil || status.Flow != job.Flow || status.State != contract.JobFinished {
			t.Errorf("%s: finished as %+v, %v", job.Flow, status, err)
		}
	}
}

func TestStartRefusesAFlowThatCannotRun(t *testing.T) {
	nodes := threeSteps(proceed).Nodes
	for want, f := range map[string]flow.Flow[trail]{
		"is empty":          {Nodes: nodes},
		"starts with a dot": {Name: ".job-scrap", Nodes: nodes},
		"has a slash":       {Name: "etl/v2", Nodes: nodes},
		"not printable":     {Name: "etl\n", Nodes: nodes},
		"longer than":       {Name: strings.Repeat("x", 201), Nodes: nodes},
		"has no nodes":      {Name: "etl"},
	} {
		root := t.TempDir()
		if _, err := f.Start(root, trail{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if entries, _ := os.ReadDir(root); len(entries) > 0 {
			t.Errorf("%s: left %v", want, entries)
		}
	}
}

func TestListLeavesOutScrapsAndRenamedJobs(t *testing.T) {
	for _, prefix := range []string{".job-scrap-", "old-"} {
		dir := start(t, threeSteps(proceed))
		root, name := filepath.Split(dir)
		must(t, os.Rename(dir, filepath.Join(root, prefix+name)))
		if jobs, err := flow.List(t.Context(), root); err != nil || len(jobs) > 0 {
			t.Errorf("%s: listed %v, %v", prefix, jobs, err)
		}
	}
}

func TestFinishedJobsAreListedAndTheirLookalikesAreNot(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"etl", "etl-v2"} {
		f := threeSteps(proceed)
		f.Name = name
		f.Release = func(*flow.Job, *trail) []string { return []string{"result"} }
		job, err := f.Start(root, trail{})
		must(t, err)
		must(t, os.WriteFile(filepath.Join(job.Dir(), "result"), nil, 0o600))
		must(t, job.Close())
		_, _, err = resume(t, f, job.Dir(), true)
		must(t, err)
		must(t, os.Mkdir(filepath.Join(root, "old-"+filepath.Base(job.Dir())), 0o700))
	}
	jobs, err := flow.List(t.Context(), root)
	must(t, err)
	var listed []string
	for _, job := range jobs {
		listed = append(listed, job.Flow+" "+string(job.State))
	}
	if got := strings.Join(listed, ", "); got != "etl finished, etl-v2 finished" {
		t.Errorf("listed %s", got)
	}
}
