package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// recordedCases writes n cases, each with a skill and a recording of its own. Every tenth skill is broken.
func (w *workspace) recordedCases(n int) {
	w.Helper()
	const script = "import os\nos.mkdir('out')\nopen('out/a.html', 'w').write('<p>Hello')\n"
	w.skill("make.py", script)
	w.run(0, "case.json", "--agent-cmd", "exec new-user", "--record")
	for i := range n {
		w.write(fmt.Sprintf("skills/%d/demo/SKILL.md", i), w.read("demo/SKILL.md"))
		w.write(fmt.Sprintf("skills/%d/demo/make.py", i), script)
		if i%10 == 9 {
			w.write(fmt.Sprintf("skills/%d/demo/make.py", i), "import absent_module\n")
		}
		caseFile := fmt.Sprintf(`{"skill_path": "../skills/%d/demo", "demand": "Show it."}`, i)
		w.write(fmt.Sprintf("verify.cases/%d.json", i), caseFile)
		w.write(fmt.Sprintf("verify.cases/recordings/%d.json", i), w.read("recordings/case.json"))
	}
}

// BenchmarkSuite replays cases and writes all three reports, and then does so again with nothing changed.
func BenchmarkSuite(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, "_cases"), func(b *testing.B) {
			w := benchWorkspace(b)
			w.recordedCases(n)
			passed := func(stdout string) int {
				return envelopeOf[contract.Suite](b, stdout).Data.Count(contract.VerdictPass)
			}
			runTwice(b, w, []string{"suite", "--replay"}, passed, n*9/10)
		})
	}
}

// runTwice measures a command with its reports, and a rerun with the same --out. passed reads its envelope.
func runTwice(b *testing.B, w *workspace, args []string, passed func(stdout string) int, want int) {
	b.Helper()
	args = append(args, "--json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md")
	var times [2]time.Duration
	var peak float64
	for i := 0; b.Loop(); i++ {
		for pass := range times {
			cmd := w.command(append(args, "--out", fmt.Sprint("out", i))...)
			began := time.Now()
			_ = cmd.Run() // its result is checked below
			times[pass] += time.Since(began)
			peak = max(peak, peakMiB(cmd))
			if got := passed(fmt.Sprint(cmd.Stdout)); got != want {
				b.Fatalf("%d passed, want %d\n%s", got, want, cmd.Stderr)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0], b.N), "ms")
	b.ReportMetric(milliseconds(times[1], b.N), "rerun-ms")
	b.ReportMetric(peak, "MiB")
}

func TestShardsMergeToTheResultOfOneRun(t *testing.T) {
	t.Parallel()
	if plainMachine {
		shardsAgainstOneRun(newWorkspace(t), 20, 3)
		return
	}
	shardsAgainstOneRun(memoryWorkspace(t), 10, 2)
}

func BenchmarkShards(b *testing.B) {
	for b.Loop() {
		shardsAgainstOneRun(benchWorkspace(b), 1000, 8)
	}
}

// shardsAgainstOneRun runs the shards as processes side by side. It kills the first part-way, and runs it again.
func shardsAgainstOneRun(w *workspace, cases, shards int) {
	w.Helper()
	w.recordedCases(cases)
	shard := func(i int) []string {
		return []string{
			"suite", "--replay", "--json", "--concurrency", "1",
			"--shard", fmt.Sprintf("%d/%d", i, shards), "--out", fmt.Sprint("parts/", i),
		}
	}
	var running []*exec.Cmd
	for i := range shards {
		running = append(running, w.command(shard(i)...))
		must(w, running[i].Start())
	}
	eventually(w, "the first shard's second case", func() bool {
		begun, _ := filepath.Glob(w.dir + "/parts/0/cases/*")
		return len(begun) > 1
	})
	must(w, running[0].Process.Kill())
	for i, cmd := range running {
		if err := cmd.Wait(); (err != nil) != (i == 0) {
			w.Fatalf("shard %d: %v\n%s", i, err, cmd.Stderr)
		}
	}
	w.run(contract.ExitValidation, "merge", "parts")
	if again := envelopeOf[contract.Suite](w, w.run(0, shard(0)...)); !again.Data.Cases[0].Cached {
		w.Error("the killed shard repeated a case that it had finished")
	}
	merged := envelopeOf[contract.Suite](w, w.run(1, "merge", "parts", "--json")).Data
	whole := envelopeOf[contract.Suite](w, w.run(1, "suite", "--replay", "--json")).Data
	if len(merged.Cases) != cases || len(whole.Cases) != cases {
		w.Fatalf("%d cases were merged, and one run has %d", len(merged.Cases), len(whole.Cases))
	}
	for i := range cases {
		got := withoutVarying(merged.Cases[i])
		want := withoutVarying(whole.Cases[i])
		if !reflect.DeepEqual(got, want) {
			w.Errorf("merged: %+v\none run: %+v", got, want)
		}
	}
}

// withoutVarying clears what differs between two runs of a case.
func withoutVarying(c contract.CaseResult) contract.CaseResult {
	c.ReportPath = ""
	c.WorkDir = ""
	c.Cached = false
	c.DurationMS = 0
	return c
}
