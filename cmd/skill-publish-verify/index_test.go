package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"skill-publish-verify/contract"
)

// refused stands for an index that takes no connection, in place of a status.
const refused = 0

// workspaceWithIndex returns a workspace whose package index answers every request with a status.
func workspaceWithIndex(t *testing.T, status int) *workspace {
	t.Helper()
	index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
	}))
	t.Cleanup(index.Close)
	if status == refused {
		index.Close()
	}
	w := memoryWorkspace(t)
	// pip prints the same whatever the status, and logs the cause. The tag live shows that the real one still does.
	w.setenv("no_proxy=127.0.0.1")
	w.setenv("PIP_NO_INDEX=0", "PIP_RETRIES=0", "PIP_INDEX_URL="+index.URL, "PIP_EXTRA_INDEX_URL=")
	return w
}

func TestIndexThatDoesNotAnswerIsNotTheSkillsFault(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]contract.SkipReason{
		refused:                    contract.SkipIndexUnreachable,
		http.StatusBadGateway:      contract.SkipIndexUnreachable,
		http.StatusUnauthorized:    contract.SkipIndexUnreachable,
		http.StatusTooManyRequests: contract.SkipIndexUnreachable,
		http.StatusNotFound:        contract.SkipPipFailed,
	} {
		t.Run(fmt.Sprint(status, " to the runner"), func(t *testing.T) {
			t.Parallel()
			w := workspaceWithIndex(t, status)
			w.skill("requirements.txt", "alpha")
			skipped := w.start("--installer", "pip").Skipped
			if len(skipped) != 1 || skipped[0].Reason != want {
				t.Errorf("skipped %+v, want %s", skipped, want)
			}
		})
		t.Run(fmt.Sprint(status, " to the agent"), func(t *testing.T) {
			t.Parallel()
			w := workspaceWithIndex(t, status)
			w.skill("requirements.txt", "")
			job := w.start().WorkDir
			w.run(0, "exec", job, "--", "sh", "-c", "pip install alpha 2>&1 | tail -1")
			w.write(job+"/run_record.json", `{"artifacts": [], "outcome": "failed"}`)
			got := decode[contract.ReportBrief](t, w.run(2, "--resume", job))
			if (got.Verdict == contract.VerdictInconclusive) != (want == contract.SkipIndexUnreachable) {
				t.Errorf("%+v", got.Judgment)
			}
		})
	}
}
