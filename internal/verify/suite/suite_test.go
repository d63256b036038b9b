package suite

import (
	"context"
	"maps"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/report"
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

func TestWhenAReplayBearsARunOut(t *testing.T) {
	run := func(exitCode int, stdout string, findings ...contract.Finding) *report.Details {
		step := report.Step{ObservedStep: contract.ObservedStep{ExitCode: exitCode, Stdout: stdout}}
		return &report.Details{Steps: []report.Step{step}, Findings: findings}
	}
	crash := contract.Finding{Kind: contract.KindScriptFailed, Severity: contract.SeverityError, Cause: "a.py"}
	word := contract.Finding{Kind: contract.KindAgentReported, Severity: contract.SeverityError, Cause: "outcome"}
	for name, c := range map[string]struct {
		run, replay *report.Details
		want        bool
	}{
		"the same crash, with other noise": {run(1, "10:00", crash), run(1, "10:01", crash), true},
		"the same exit and output":         {run(1, "no", word), run(1, "no", word), true},
		"the crash is gone":                {run(1, "", crash), run(0, ""), false},
		"another server had answered":      {run(0, "theirs", word), run(0, "ours", word), false},
		"no step was observed":             {&report.Details{}, &report.Details{}, false},
	} {
		if got := sameResult(c.run, c.replay); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAnUnconfirmedResultIsNeverFinal(t *testing.T) {
	if new(runner).isFinal(result{Unconfirmed: true, Result: contract.CaseResult{Verdict: contract.VerdictFail}}) {
		t.Error("it is final")
	}
}

func TestClosingPortsAreThoseOfConnectionsWithinTheMachine(t *testing.T) {
	const table = `  sl  local_address rem_address   st tx_queue rx_queue
   0: 0100007F:1F41 00000000:0000 0A 00000000:00000000
   1: 0100007F:1F40 0100007F:D2F0 06 00000000:00000000
   2: 0F02000A:C350 010200C0:01BB 06 00000000:00000000
   0: 00000000000000000000000001000000:0BB8 00000000000000000000000001000000:D2F2 06 00000000:00000000
`
	if got := parseClosingPorts(table); !maps.Equal(got, map[string]bool{"8000": true, "3000": true}) {
		t.Errorf("got %v", got)
	}
}
