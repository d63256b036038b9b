package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// growthSkill documents a script that makes files, as sh scripts/make.sh FOLDER COUNT, and prints their names.
// Each name holds the ID of the run.
var growthSkill = []string{
	"SKILL.md", defaultFiles["demo/SKILL.md"] + "Run `sh scripts/make.sh FOLDER COUNT`.\n",
	"scripts/make.sh", `set -eu
mkdir -p "$1"
id=$(date +%Y%m%d-%H%M%S)-$$
for i in $(seq "$2"); do echo x > "$1/frame-$id-$i.txt"; echo "wrote $1/frame-$id-$i.txt"; done
`,
}

// atSizes runs a benchmark at a size and at ten times that, and reports the CPU time of the call that it returns.
func atSizes(b *testing.B, size int, unit string, measured func(w *workspace, n int) time.Duration) {
	b.Helper()
	for _, n := range []int{size, 10 * size} {
		b.Run(fmt.Sprint(n, "_", unit), func(b *testing.B) {
			w := benchWorkspace(b)
			w.skill(growthSkill...)
			var total time.Duration
			for b.Loop() {
				total += measured(w, n)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(total, b.N), "cpu-ms")
		})
	}
}

// cpuTime runs the program, checks its exit code, and returns the CPU time that it and its children took.
func (w *workspace) cpuTime(want int, args ...string) time.Duration {
	w.Helper()
	cmd := w.command(args...)
	if got := exitCodeOf(w, cmd.Run()); got != want {
		w.Fatalf("%v: exit %d, want %d\n%s", args, got, want, cmd.Stdout)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// thirdStep delivers a run with the artifacts given, and returns the CPU time that judging it took.
func (w *workspace) thirdStep(job string, artifacts ...string) time.Duration {
	w.Helper()
	record, err := json.Marshal(contract.RunRecord{Artifacts: artifacts, Answer: "Done."})
	must(w, err)
	w.write(job+"/run_record.json", string(record))
	return w.cpuTime(contract.ExitToAgent, "--resume", job)
}

// BenchmarkGrowthNewFiles judges a run that made many files in the skill's own folder.
func BenchmarkGrowthNewFiles(b *testing.B) {
	atSizes(b, 200, "files", func(w *workspace, n int) time.Duration {
		job := w.start("--record").WorkDir
		w.run(0, "exec", job, "--", "sh", "-c", fmt.Sprint("cd skill && sh scripts/make.sh frames ", n))
		return w.thirdStep(job, "skill/frames")
	})
}

// BenchmarkGrowthSteps judges a run of many steps. One in four fails, and the others make a file each.
func BenchmarkGrowthSteps(b *testing.B) {
	for _, record := range []bool{false, true} {
		b.Run(fmt.Sprint("record_", record), func(b *testing.B) {
			atSizes(b, 50, "steps", func(w *workspace, n int) time.Duration {
				job := w.start(fmt.Sprint("--record=", record)).WorkDir
				for i := range n {
					if i%4 == 0 {
						w.run(1, "exec", job, "--", "sh", "-c", "sh skill/scripts/make.sh || exit 1")
					} else {
						w.run(0, "exec", job, "--", "sh", "skill/scripts/make.sh", "out", "1")
					}
				}
				return w.thirdStep(job, "out")
			})
		})
	}
}

// BenchmarkGrowthReplay replays a run that listed many artifacts, each of which now has another name.
func BenchmarkGrowthReplay(b *testing.B) {
	atSizes(b, 1000, "artifacts", func(w *workspace, n int) time.Duration {
		job := w.start("--record").WorkDir
		w.run(0, "exec", job, "--", "sh", "skill/scripts/make.sh", "out", fmt.Sprint(n))
		entries, err := os.ReadDir(job + "/out")
		must(w, err)
		var artifacts []string
		for _, entry := range entries {
			artifacts = append(artifacts, filepath.Join("out", entry.Name()))
		}
		w.thirdStep(job, artifacts...)
		return w.cpuTime(contract.ExitOK, "case.json", "--replay")
	})
}
