package proc

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// compare runs c untraced and traced in turn, and returns the mean time of each.
func compare(b *testing.B, c Command) (plain, withTrace time.Duration) {
	b.Helper()
	untraced := c
	untraced.Trace = false
	for b.Loop() {
		result, err := Check(b.Context(), untraced)
		must(b, err)
		plain += result.Duration
		withTrace += runTraced(b, c).Duration
	}
	b.ReportMetric(0, "ns/op")
	return plain / time.Duration(b.N), withTrace / time.Duration(b.N)
}

// BenchmarkTracePython times about a second of imports, computing, system calls, threads and subprocesses.
func BenchmarkTracePython(b *testing.B) {
	c := traced(b, Sandbox{}, `exec python -c "$0"`)
	c.Argv = append(c.Argv, `
import argparse, concurrent.futures, json, os, subprocess
def work(n):
    for i in range(20_000):
        json.loads(json.dumps({"n": [n, i]}))
    for i in range(2_000):
        os.stat(".")
    subprocess.run(["true"], check=True)
for n in range(10):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pool.submit(work, n).result()`)
	plain, withTrace := compare(b, c)
	b.ReportMetric(plain.Seconds(), "s-untraced")
	b.ReportMetric(100*(withTrace.Seconds()/plain.Seconds()-1), "%-added")
}

func processLoop(count int) string {
	return fmt.Sprintf(`i=0; while [ $i -lt %d ]; do /bin/true $i; i=$((i+1)); done`, count)
}

func BenchmarkTracePerProcess(b *testing.B) {
	const count = 2000
	plain, withTrace := compare(b, traced(b, Sandbox{}, processLoop(count)))
	b.ReportMetric((withTrace-plain).Seconds()*1000/count, "ms-added/process")
}

// BenchmarkTraceMemory reports the peak memory of the whole test binary, so it is to be run with no tests.
func BenchmarkTraceMemory(b *testing.B) {
	const count = 100_000
	c := traced(b, Sandbox{}, processLoop(count)+"; /bin/false; exit")
	c.Timeout = 0
	for b.Loop() {
		tree := runTraced(b, c).Tree
		last := tree.Processes[len(tree.Processes)-1]
		if len(tree.Processes)+tree.Omitted != count+2 || last.Executable != "/bin/false" {
			b.Fatalf("%d listed, %d omitted, and last %+v", len(tree.Processes), tree.Omitted, last)
		}
	}
	var usage unix.Rusage
	must(b, unix.Getrusage(unix.RUSAGE_SELF, &usage))
	b.ReportMetric(float64(usage.Maxrss)/1024, "MiB-peak")
}
