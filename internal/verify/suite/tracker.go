package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
)

// tracker logs how far a suite has got. It is safe for concurrent use.
type tracker struct {
	log           *zerolog.Logger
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

// end notes a case's verdict, which is blank if it was stopped.
func (t *tracker) end(name string, v contract.Verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.Index(t.running, filepath.Base(name))
	if t.running = slices.Delete(t.running, at, at+1); v != "" {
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
	t.log.Debug().Int("done", t.reused+t.done).Int("reused", t.reused).Int("total", t.total).Msg(status)
}
