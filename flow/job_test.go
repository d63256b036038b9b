package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"skill-publish-verify/flow"
)

func TestExecutableIsRemembered(t *testing.T) {
	job, err := threeSteps(proceed).Start(t.TempDir(), trail{})
	must(t, err)
	must(t, job.SetExecutable("/opt/my tool"))
	must(t, job.Close())

	job, err = flow.Open(t.Context(), job.Dir())
	must(t, err)
	defer job.Close()
	status, err := flow.Status(job.Dir())
	must(t, err)
	if got := job.ResumeCmd(); !strings.HasPrefix(got, "'/opt/my tool' --resume ") || status.ResumeCmd != got {
		t.Errorf("the job says %q, and its status %q", got, status.ResumeCmd)
	}
}

type transcript struct{ strings.Builder }

func (p *transcript) Stage(name string, step, steps int) { fmt.Fprintln(p, name, step, steps) }
func (p *transcript) Count(done, reused, total int)      { fmt.Fprintln(p, done, reused, total) }
func (p *transcript) Status(text string)                 { fmt.Fprintln(p, text) }

// runWithProgress runs a job that reports its progress, and returns what was logged.
func runWithProgress(t *testing.T, p flow.Progress) string {
	t.Helper()
	f := threeSteps(func(job *flow.Job) (*flow.Suspension, error) {
		job.Progress().Status("busy")
		job.Progress().Count(2, 1, 5)
		return nil, nil
	})
	job, err := f.Start(t.TempDir(), trail{})
	must(t, err)
	defer job.Close()
	job.Progress().Status("there is no logger yet")
	job.ShowProgress(p)
	var log strings.Builder
	_, _, err = f.Run(zerolog.New(&log).WithContext(t.Context()), job)
	must(t, err)
	return log.String()
}

func TestProgressGoesToTheDisplayAlone(t *testing.T) {
	var shown transcript
	logged := runWithProgress(t, &shown)
	if shown.String() != "a 1 3\nb 2 3\nbusy\n2 1 5\nc 3 3\n" || logged != "" {
		t.Errorf("showed %q and logged %q", shown.String(), logged)
	}
}

func TestProgressIsLoggedWithoutADisplay(t *testing.T) {
	const want = `{"level":"info","stage":"a","step":1,"steps":3}
{"level":"info","stage":"b","step":2,"steps":3}
{"level":"debug","message":"busy"}
{"level":"debug","done":2,"reused":1,"total":5}
{"level":"info","stage":"c","step":3,"steps":3}
`
	if got := runWithProgress(t, nil); got != want {
		t.Errorf("logged:\n%s", got)
	}
}
