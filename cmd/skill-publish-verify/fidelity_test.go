package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/dataset"
)

var asScholar = []string{"--agent-cmd", "exec scholar", "--json"}

// limits writes a corpus with so many facts, four to a section, and a skill that has all but the last.
func limits(w *workspace, facts int) {
	w.Helper()
	var corpus, skill strings.Builder
	for i := range facts {
		if i%4 == 0 {
			fmt.Fprintf(&corpus, "\n# Part %d\n\n", i/4)
		}
		if fmt.Fprintf(&corpus, "The t%d limit is %[1]d.\n", i); i+1 < facts {
			fmt.Fprintf(&skill, "The t%d limit is %[1]d.\n", i)
		}
	}
	w.write("corpus.md", corpus.String())
	w.write("demo/SKILL.md", "---\nname: demo\ndescription: Knows limits.\n---\n"+skill.String())
}

// stage returns one of the three commands of the flow. The dataset is whichever has been published.
func (w *workspace) stage(i int) []string {
	sets, _ := filepath.Glob(w.dir + "/datasets/*")
	dataset := append(sets, "")[0]
	return [][]string{
		{"dataset", "build", "--corpus", "corpus.md"}, {"eval", "baseline", "--dataset", dataset, "--trials", "1"}, {"eval", "run", "--dataset", dataset, "--trials", "1", "--skill", "demo"},
	}[i]
}

func TestAKillDuringAnyCallRepeatsOnlyThatCall(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	limits(w, 2)
	// Each call's first attempt kills the runner.
	const once = `t=$(dirname "$SKILL_VERIFY_TASK"); if mkdir "$t/tried"; then kill -9 $PPID; sleep 60; fi; exec scholar`
	kills := 0
	for i := range 3 {
		for {
			cmd := w.command(append(w.stage(i), "--agent-cmd", once, "--concurrency", "1")...)
			if code := exitCodeOf(t, cmd.Run()); code == 0 {
				break
			} else if kills++; code != -1 || kills > 100 {
				t.Fatalf("exit %d: %s", code, cmd.Stderr)
			}
		}
	}
	calls := strings.Split(strings.TrimSpace(w.read("calls")), "\n")
	if slices.Sort(calls); len(calls) != 3+2*4+2*4+1 || len(slices.Compact(calls)) != len(calls) {
		t.Errorf("after %d kills, the calls were %q", kills, calls)
	}
}

func TestStopsInAHandOffFollowTheDepthOfTheFlow(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	limits(w, 12)
	for i, want := range []int{5, 2, 3} {
		stops := 0
		for args := w.stage(i); ; stops++ {
			cmd := w.command(args...)
			if exitCodeOf(t, cmd.Run()) != contract.ExitToAgent {
				if stops != want || !cmd.ProcessState.Success() {
					t.Fatalf("%q ended after %d stops: %s", args, stops, cmd.Stderr)
				}
				break
			}
			brief := decode[contract.TasksBrief](t, fmt.Sprint(cmd.Stdout))
			for _, ref := range brief.Tasks {
				task := decode[contract.Task](t, w.read(ref.TaskFile))
				skill, _ := os.ReadFile(task.Workspace + "/.agents/skills/demo/SKILL.md")
				if !strings.HasPrefix(task.Workspace, w.dir+"/jobs/") || task.Role == "answer" && limitFact.MatchString(w.read(ref.TaskFile)) {
					t.Fatalf("the source is in reach of %+v", task)
				}
				w.write(ref.OutputFile, decode[fidelityInput](t, string(task.Input)).reply(task.Role, string(skill)))
			}
			args = []string{"--resume", brief.WorkDir}
		}
	}
	if left := filesIn(w.dir + "/jobs"); len(left) > 0 {
		t.Errorf("workspaces were left: %q", left)
	}
}

func TestAnyAlteredByteOfADatasetIsFound(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	limits(w, 1)
	dir := envelopeOf[contract.Dataset](t, w.run(0, append(w.stage(0), asScholar...)...)).Data.Path
	for _, name := range filesIn(dir) {
		path := filepath.Join(dir, name)
		must(t, os.Chmod(path, 0o644))
		original := w.read(path)
		for at := range len(original) + 1 {
			altered := []byte(original + " ")
			altered[at] ^= 3
			w.write(path, string(altered[:max(at+1, len(original))]))
			if _, err := dataset.Load(dir); err == nil || contract.AsError(err).Code != contract.CodeInput {
				t.Fatalf("byte %d of %s: %v", at, name, err)
			}
		}
		w.write(path, original)
	}
}

// BenchmarkFidelity builds a dataset, and makes a baseline and a run of one trial. With an agent that takes
// half a second, it compares the time with the ideal for 10 calls at once. With one that takes none, it shows the runner's own cost.
func BenchmarkFidelity(b *testing.B) {
	for _, c := range []struct{ questions, ms int }{{100, 500}, {100, 0}, {1000, 0}} {
		b.Run(fmt.Sprintf("%d_questions_%d_ms", c.questions, c.ms), func(b *testing.B) {
			var took time.Duration
			var peak, calls float64
			for b.Loop() {
				w := benchWorkspace(b)
				limits(w, c.questions)
				w.env = append(w.env, fmt.Sprint("SCHOLAR_MS=", c.ms))
				for i := range 3 {
					cmd, began := w.command(append(w.stage(i), asScholar...)...), time.Now()
					must(b, cmd.Run())
					took, peak = took+time.Since(began), max(peak, peakMiB(cmd))
				}
				calls += float64(strings.Count(w.read("calls"), "\n"))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(took, b.N), "ms")
			b.ReportMetric(calls/float64(b.N), "calls")
			if b.ReportMetric(peak, "MiB"); c.ms > 0 {
				b.ReportMetric(took.Seconds()*1000/(calls*float64(c.ms)/10), "of-ideal")
			}
		})
	}
}
