package proc

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// seconds is the time that a command took. On a busy machine, only cpu means much.
type seconds struct{ wall, cpu float64 }

func cpuTime(b *testing.B) float64 {
	b.Helper()
	var total time.Duration
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		must(b, unix.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total.Seconds()
}

func (s *seconds) measure(b *testing.B, c Command) {
	b.Helper()
	before := cpuTime(b)
	result, err := Check(b.Context(), c)
	must(b, err)
	if result.TraceRefused != "" {
		b.Skip(result.TraceRefused)
	}
	s.wall += result.Duration.Seconds()
	s.cpu += cpuTime(b) - before
}

// compare runs c untraced and traced in turn. It returns the mean time untraced, and what the trace adds.
func compare(b *testing.B, c Command) (plain, added seconds) {
	b.Helper()
	untraced := c
	untraced.Trace = false
	var without, with seconds
	for b.Loop() {
		without.measure(b, untraced)
		with.measure(b, c)
	}
	b.ReportMetric(0, "ns/op")
	n := float64(b.N)
	plain = seconds{without.wall / n, without.cpu / n}
	added = seconds{with.wall/n - plain.wall, with.cpu/n - plain.cpu}
	return plain, added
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
	plain, added := compare(b, c)
	b.ReportMetric(plain.wall, "s-untraced")
	b.ReportMetric(100*added.wall/plain.wall, "%-added")
	b.ReportMetric(100*added.cpu/plain.cpu, "%-cpu-added")
}

func processLoop(count int) string {
	return fmt.Sprintf(`i=0; while [ $i -lt %d ]; do /bin/true $i; i=$((i+1)); done`, count)
}

func BenchmarkTracePerProcess(b *testing.B) {
	const count = 2000
	_, added := compare(b, traced(b, Sandbox{}, processLoop(count)))
	b.ReportMetric(1000*added.wall/count, "ms-added/process")
	b.ReportMetric(1000*added.cpu/count, "cpu-ms-added/process")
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
