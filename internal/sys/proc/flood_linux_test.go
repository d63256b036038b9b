package proc

import (
	"bufio"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

func TestForkedWorkersCountTheirSharedMemoryOnce(t *testing.T) {
	if rollup, _ := os.ReadFile("/proc/self/smaps_rollup"); !strings.Contains(string(rollup), "Pss_Anon") {
		t.Skip("this kernel does not say how memory is shared")
	}
	const program = `import os, sys
data = b"x" * (50 << 20)
if all(os.fork() for _ in range(7)):
    print("forked", flush=True)
sys.stdin.read()`
	cmd := exec.Command("python3", "-c", program)
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	defer func() {
		_ = input.Close()
		_ = cmd.Wait()
	}()
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)

	w := watcher{root: strconv.Itoa(cmd.Process.Pid), dir: t.TempDir()}
	for limit, want := range map[uint64]string{200 << 20: "", 40 << 20: "40 MiB of memory"} {
		w.memory = limit
		if got := w.exceeded(); got != want {
			t.Errorf("with a limit of %d bytes: got %q, want %q", limit, got, want)
		}
	}
}
