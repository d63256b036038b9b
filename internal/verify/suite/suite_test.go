package suite

import (
	"context"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

func TestAnAgentsFailureSaysHowToCarryOn(t *testing.T) {
	// The agent's own words may be the same as the runner's.
	const said = "the agent said: Stop. Nothing is lost"
	fail := func(context.Context, *flow.Job, *int) (*flow.Suspension, error) {
		return nil, contract.Errorf(contract.CodeAgent, said).Retry()
	}
	f := flow.Flow[int]{Name: "test", Nodes: []flow.Node[int]{{Name: "only", Run: fail}}}
	job, err := f.Start(t.TempDir(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer job.Close()
	_, _, err = f.Run(t.Context(), job)

	for out, want := range map[string]string{
		"":        err.Error(),
		"results": said + ". Running the suite again carries this case on",
	} {
		var got contract.CaseResult
		r := &runner{Options: Options{Out: out}}
		r.explain(&got, err)
		if got.Reason != want || got.Verdict != contract.VerdictInconclusive || !got.Error.Retryable {
			t.Errorf("with --out %q, got %+v", out, got)
		}
	}
}

// lastProgress is a flow.Progress that keeps what it was last told.
type lastProgress struct {
	done, reused, total int
	status              string
}

func (*lastProgress) Stage(string, int, int) {}

func (p *lastProgress) Status(text string) { p.status = text }

func (p *lastProgress) Count(done, reused, total int) {
	*p = lastProgress{done, reused, total, p.status}
}

func TestProgressNamesRunningCasesAndCountsThoseWithAVerdict(t *testing.T) {
	var got lastProgress
	tr := &tracker{progress: &got, reused: 1, total: 4}
	for _, name := range []string{"cases/a.json", "cases/b.json", "cases/c.json"} {
		tr.begin(name)
	}
	tr.end("cases/a.json", contract.VerdictFail)
	tr.end("cases/c.json", "")
	if want := (lastProgress{2, 1, 4, "(1 not passed)  b.json"}); got != want {
		t.Errorf("got %+v", got)
	}
}
