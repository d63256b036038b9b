package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func script(line string) Command {
	return Command{Argv: []string{"/bin/sh", "-c", line}, Env: []string{"PATH=/usr/bin:/bin"}}
}

func run(t *testing.T, c Command) Result {
	t.Helper()
	result, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestStatusAndOutput(t *testing.T) {
	t.Setenv("LEAK", "x")
	result := run(t, script(`cat; echo a >&2; echo b >/dev/stderr; echo "out$LEAK"; exit 7`))
	if result.ExitCode != 7 || result.Stdout.String() != "out\n" || result.Stderr.String() != "a\nb\n" {
		t.Errorf("%d %q %q", result.ExitCode, result.Stdout, result.Stderr)
	}
	if code := run(t, script("kill -9 $$")).ExitCode; code != 137 {
		t.Errorf("killed: %d", code)
	}
	c := script(`trap "" TERM; sleep 60`)
	c.Timeout = 50 * time.Millisecond
	if result := run(t, c); !result.TimedOut || result.ExitCode != ExitTimeout {
		t.Errorf("%+v", result)
	}
}

type slowWriter struct{ bytes.Buffer }

func (w *slowWriter) Write(p []byte) (int, error) {
	time.Sleep(2 * lateWait)
	return w.Buffer.Write(p)
}

func TestSlowReaderLosesNothing(t *testing.T) {
	var sink slowWriter
	c := script("head -c 300000 /dev/zero; sleep 60 &")
	c.Stdout = &sink
	c.Linger = true
	c.Ledger = Ledger(filepath.Join(t.TempDir(), "groups"))
	defer c.Ledger.Reap()
	run(t, c)
	if sink.Len() != 300000 {
		t.Errorf("got %d bytes", sink.Len())
	}
}

func TestBackgroundProcessWritesOnUntilItIsReaped(t *testing.T) {
	dir := t.TempDir()
	c := script(`(until [ -e go ]; do sleep 0.01; done; head -c 1000000 /dev/zero && touch survived; sleep 60) &`)
	c.Dir = dir
	c.Linger = true
	c.Ledger = Ledger(filepath.Join(dir, "groups"))
	defer c.Ledger.Reap()
	if !run(t, c).Lingering {
		t.Fatal("not lingering")
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	wait := script("until [ -e survived ]; do sleep 0.01; done")
	wait.Dir = dir
	wait.Timeout = time.Minute
	if run(t, wait).TimedOut {
		t.Error("it died of its closed output")
	}
	if groups, busy := c.Ledger.groups(); len(groups) != 1 || busy {
		t.Errorf("groups %v, busy %v", groups, busy)
	}
}

func TestOutputKeepsBothEnds(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var o Output
		var all strings.Builder
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 3*keptBytes), 0, 8).Draw(t, "sizes") {
			chunk := bytes.Repeat([]byte{'a' + byte(i)}, size)
			o.write(chunk)
			all.Write(chunk)
		}
		got := o.String()
		want := all.String()
		n := min(len(want), keptBytes)
		cutTooSoon := len(want) <= 2*keptBytes && got != want
		hasEnds := strings.HasPrefix(got, want[:n]) && strings.HasSuffix(got, want[len(want)-n:])
		if cutTooSoon || !hasEnds || len(got) > 2*keptBytes+50 {
			t.Fatalf("%d bytes became %d", len(want), len(got))
		}
	})
}
