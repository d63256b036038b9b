package proc

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
)

// Jobs side by side each write a script and run it, as the replays of a suite do.
func TestScriptRunsRightAfterItIsWritten(t *testing.T) {
	dir := t.TempDir()
	var jobs sync.WaitGroup
	for job := range 16 {
		jobs.Go(func() {
			for step := range 20 {
				script := filepath.Join(dir, strconv.Itoa(job*100+step))
				if err := os.WriteFile(script, []byte("#!/bin/sh\n"), 0o700); err != nil {
					t.Error(err)
					return
				}
				if _, err := Check(t.Context(), Command{Argv: []string{"/bin/sh", "-c", script}, SelfEnding: true}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	jobs.Wait()
}
