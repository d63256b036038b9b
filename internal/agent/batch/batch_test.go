package batch

import (
	"maps"
	"os"
	"sync"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/secret"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lastCount is a flow.Progress that keeps the latest done, reused and total.
type lastCount [3]int

func (*lastCount) Stage(string, int, int) {}

func (*lastCount) Status(string) {}

func (c *lastCount) Count(done, reused, total int) { *c = lastCount{done, reused, total} }

// fixture is a job whose batches have no sandbox to set up.
type fixture struct {
	*testing.T
	job      *flow.Job
	options  contract.AgentOptions
	config   Config
	keys     secret.Keyring
	progress lastCount
}

func newFixture(t *testing.T, command string) *fixture {
	t.Helper()
	job, err := flow.Flow[int]{Name: "test", Nodes: []flow.Node[int]{{Name: "only"}}}.Start(t.TempDir(), 0)
	must(t, err)
	t.Cleanup(func() { _ = job.Close() })
	f := &fixture{T: t, job: job, options: contract.AgentOptions{Command: command}}
	f.config.Workspaces = t.TempDir()
	job.ShowProgress(&f.progress)
	return f
}

// ask does a unit for each list of prompts, and returns the replies by prompt.
func (f *fixture) ask(units ...[]string) (map[string]string, *flow.Suspension, error) {
	var mu sync.Mutex
	replies := map[string]string{}
	suspension, err := Run(f.Context(), f.job, f.options, &f.keys, f.config, func(b *Batch) error {
		return b.Each(len(units), func(u *Unit, i int) error {
			return u.Parallel(len(units[i]), func(j int) error {
				result, err := Do(f.Context(), u, Call[string]{Role: "answer", Prompt: units[i][j], Accept: AcceptText})
				mu.Lock()
				defer mu.Unlock()
				replies[units[i][j]] = result.Value
				return err
			})
		})
	})
	return replies, suspension, err
}

func TestAUnitIsReusedOnlyIfAllItsCallsWere(t *testing.T) {
	f := newFixture(t, "cat")
	_, _, err := f.ask([]string{"a", "b"})
	must(t, err)
	replies, _, err := f.ask([]string{"a", "b"}, []string{"a", "c"})
	must(t, err)
	if f.progress != (lastCount{2, 1, 2}) || !maps.Equal(replies, map[string]string{"a": "a", "b": "b", "c": "c"}) {
		t.Errorf("progress %v, replies %v", f.progress, replies)
	}
}

func TestAHandOffListsItsTasksTogetherAndRedactsTheReplies(t *testing.T) {
	f := newFixture(t, "")
	f.keys.Learn("stored-token-1")
	units := [][]string{{"a", "b"}, {"a"}}
	_, suspension, err := f.ask(units...)
	must(t, err)
	tasks := suspension.Brief.(contract.TasksBrief).Tasks
	if len(tasks) != 2 {
		t.Fatalf("the brief has %+v", tasks)
	}
	for _, task := range tasks {
		must(t, os.WriteFile(task.OutputFile, []byte("it is stored-token-1"), 0o600))
	}
	replies, suspension, err := f.ask(units...)
	if err != nil || suspension != nil || replies["b"] != "it is [redacted]" {
		t.Errorf("got %v, %v, %v", replies, suspension, err)
	}
}

func TestAFailedCallFailsTheBatch(t *testing.T) {
	f := newFixture(t, "exit 3")
	_, _, err := f.ask([]string{"a"}, []string{"b"})
	if err == nil || contract.AsError(err).Code != contract.CodeAgent || f.progress != (lastCount{0, 0, 2}) {
		t.Errorf("got %v, with progress %v", err, f.progress)
	}
}
