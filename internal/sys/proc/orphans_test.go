package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// awaitEnd fails unless the process whose ID a command printed comes to an end.
func awaitEnd(t *testing.T, printed string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(printed))
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); startTime(pid) != ""; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d lives on", pid)
		}
	}
}

func TestAKillEndsTheWorkersOfACommandWithoutALedger(t *testing.T) {
	const asRunner = "RUN_A_COMMAND"
	if os.Getenv(asRunner) != "" {
		// The command waits for its watchdog, which is this process's other child.
		c := script(`sleep 60 & until [ "$(ps -A -o ppid= | grep -cw $PPID)" -gt 1 ]; do :; done; echo $!; wait`)
		c.Stdout = os.Stdout
		c.Timeout = 30 * time.Second
		_, _ = Run(context.Background(), c)
		return
	}
	if _, err := exec.LookPath("ps"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	runner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	runner.Env = append(os.Environ(), asRunner+"=1")
	out, err := runner.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := runner.Start(); err != nil {
		t.Fatal(err)
	}
	line := make([]byte, 64)
	n, _ := io.ReadAtLeast(out, line, 1)
	_ = runner.Process.Kill()
	_ = runner.Wait()
	awaitEnd(t, string(line[:n]))
}

func TestAPartOfALedgerIsReapedAloneOrWithIt(t *testing.T) {
	t.Parallel()
	job := Ledger(filepath.Join(t.TempDir(), "groups"))
	defer job.Reap()
	serve := func(name string) string {
		c := script("sleep 60 >/dev/null 2>&1 & echo $!")
		c.Linger = true
		c.Ledger = job.Part(name)
		return strings.TrimSpace(run(t, c).Stdout.String())
	}
	first := serve("first")
	second := serve("second")

	job.Part("first").Reap()
	awaitEnd(t, first)
	if pid, _ := strconv.Atoi(second); startTime(pid) == "" {
		t.Error("the other part was reaped too")
	}
	job.Reap()
	awaitEnd(t, second)
}
