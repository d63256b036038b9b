package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

// tracker reports how far a suite has got. It is safe for concurrent use.
type tracker struct {
	progress      flow.Progress
	reused, total int

	mu              sync.Mutex
	running         []string
	done, notPassed int
}

func (t *tracker) begin(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running = append(t.running, filepath.Base(name))
	t.show()
}

// end notes a case's verdict, which is blank if it was stopped or has yet to be confirmed.
func (t *tracker) end(name string, v contract.Verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.Index(t.running, filepath.Base(name))
	t.running = slices.Delete(t.running, at, at+1)
	if v != "" {
		t.done++
	}
	if v != "" && v != contract.VerdictPass {
		t.notPassed++
	}
	t.show()
}

func (t *tracker) show() {
	status := strings.Join(t.running, ", ")
	if t.notPassed > 0 {
		status = fmt.Sprintf("(%d not passed)  %s", t.notPassed, status)
	}
	t.progress.Status(status)
	t.progress.Count(t.reused+t.done, t.reused, t.total)
}

// asStatus shows all of a job's progress as the status of another's.
type asStatus struct{ flow.Progress }

func (p asStatus) Stage(name string, _, _ int) { p.Status(name) }

func (asStatus) Count(_, _, _ int) {}
