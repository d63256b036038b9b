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
	"skill-publish-verify/internal/testutil/fakeagent"
)

var asScholar = []string{"--agent-cmd", "exec scholar", "--json"}

// corpus writes a corpus with so many facts, four to a section, and a skill that has all but the last.
func (w *workspace) corpus(facts int) {
	w.Helper()
	var corpus, skill strings.Builder
	for i := range facts {
		if i%4 == 0 {
			fmt.Fprintf(&corpus, "\n# Part %d\n\n", i/4)
		}
		fact := fmt.Sprintf("The t%d limit is %[1]d.\n", i)
		corpus.WriteString(fact)
		if i < facts-1 {
			skill.WriteString(fact)
		}
	}
	w.write("corpus.md", corpus.String())
	w.write("demo/SKILL.md", "---\nname: demo\ndescription: Knows limits.\n---\n"+skill.String())
}

// stage is one of the commands that measure a skill's fidelity.
type stage int

const (
	buildStage stage = iota
	baselineStage
	runStage
)

var stages = []stage{buildStage, baselineStage, runStage}

// stageArgs returns a stage's command line. The dataset is the one that has been published.
func (w *workspace) stageArgs(s stage, flags ...string) []string {
	w.Helper()
	if s == buildStage {
		return append([]string{"dataset", "build", "--corpus", "corpus.md"}, flags...)
	}
	sets, _ := filepath.Glob(w.dir + "/datasets/*")
	if len(sets) == 0 {
		w.Fatal("no dataset has been published")
	}
	command := []string{"eval", "baseline"}
	if s == runStage {
		command = []string{"eval", "run", "--skill", "demo"}
	}
	return slices.Concat(command, []string{"--dataset", sets[0], "--trials", "1"}, flags)
}

// killsOnce is an agent that kills the runner at the first attempt of each call.
const killsOnce = `t=$(dirname "$SKILL_VERIFY_TASK")
if mkdir "$t/tried"; then kill -9 $PPID; sleep 60; fi
exec scholar`

func TestAKillDuringAnyCallRepeatsOnlyThatCall(t *testing.T) {
	t.Parallel()
	const (
		killed   = -1 // the exit code of a process that a signal ended
		maxKills = 100
		// Two inventories and the questions; for each of two questions an oracle and three judges,
		// and an answer and a judge on each of two arms; and one diagnosis.
		wantCalls = 3 + 2*4 + 2*4 + 1
	)
	w := memoryWorkspace(t)
	w.corpus(2)
	kills := 0
	for _, s := range stages {
		for {
			cmd := w.command(w.stageArgs(s, "--agent-cmd", killsOnce, "--concurrency", "1")...)
			code := exitCodeOf(t, cmd.Run())
			if code == contract.ExitOK {
				break
			}
			kills++
			if code != killed || kills > maxKills {
				t.Fatalf("exit %d: %s", code, cmd.Stderr)
			}
		}
	}
	calls := slices.Sorted(strings.Lines(w.read("calls")))
	distinct := slices.Compact(slices.Clone(calls))
	if len(calls) != wantCalls || len(distinct) != wantCalls {
		t.Errorf("after %d kills, %d calls were made, of which %d differ:\n%s", kills, len(calls), len(distinct), calls)
	}
}

func TestStopsInAHandOffFollowTheDepthOfTheFlow(t *testing.T) {
	t.Parallel()
	w := memoryWorkspace(t)
	w.corpus(12)
	wantStops := map[stage]int{buildStage: 5, baselineStage: 2, runStage: 3}
	for _, s := range stages {
		stops := 0
		cmd := w.command(w.stageArgs(s)...)
		for exitCodeOf(t, cmd.Run()) == contract.ExitToAgent {
			stops++
			brief := decode[contract.TasksBrief](t, fmt.Sprint(cmd.Stdout))
			w.replyTo(brief)
			cmd = w.command("--resume", brief.WorkDir)
		}
		if stops != wantStops[s] || !cmd.ProcessState.Success() {
			t.Fatalf("%q ended after %d stops: %s", w.stageArgs(s), stops, cmd.Stderr)
		}
	}
	if left := filesIn(w.dir + "/jobs"); len(left) > 0 {
		t.Errorf("workspaces were left: %q", left)
	}
}

// replyTo does the tasks of a hand-off, and checks that none gives the corpus away.
func (w *workspace) replyTo(brief contract.TasksBrief) {
	w.Helper()
	for _, ref := range brief.Tasks {
		text := w.read(ref.TaskFile)
		task := decode[contract.Task](w, text)
		apart := strings.HasPrefix(task.Workspace, w.dir+"/jobs/")
		if !apart || task.Role == "answer" && fakeagent.StatesAFact(text) {
			w.Fatalf("the source is in reach of %+v", task)
		}
		skill, _ := os.ReadFile(task.Workspace + "/.agents/skills/demo/SKILL.md") // most tasks have none
		input := decode[fakeagent.FidelityInput](w, string(task.Input))
		w.write(ref.OutputFile, input.Reply(task.Role, string(skill)))
	}
}

func TestAnyAlteredByteOfADatasetIsFound(t *testing.T) {
	t.Parallel()
	w := memoryWorkspace(t)
	w.corpus(1)
	dir := envelopeOf[contract.Dataset](t, w.run(0, w.stageArgs(buildStage, asScholar...)...)).Data.Path
	for _, name := range filesIn(dir) {
		path := filepath.Join(dir, name)
		must(t, os.Chmod(path, 0o644))
		original := w.read(path)
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		must(t, err)
		for at, b := range []byte(original + " ") { // the last is a byte too many
			_, err := file.WriteAt([]byte{b ^ 3}, int64(at))
			must(t, err)
			if _, err := dataset.Load(dir); err == nil || contract.AsError(err).Code != contract.CodeInput {
				t.Fatalf("byte %d of %s: %v", at, name, err)
			}
			_, err = file.WriteAt([]byte{b}, int64(at))
			must(t, err)
		}
		must(t, file.Close())
		w.write(path, original)
	}
}

// BenchmarkFidelity builds a dataset, and makes a baseline and a run of one trial. With an agent that takes half a
// second, it compares the time with the ideal for 10 calls at once. With one that takes none, it shows our own cost.
func BenchmarkFidelity(b *testing.B) {
	for _, c := range []struct{ questions, ms int }{{100, 500}, {100, 0}, {1000, 0}} {
		b.Run(fmt.Sprintf("%d_questions_%d_ms", c.questions, c.ms), func(b *testing.B) {
			var took time.Duration
			var peak, calls float64
			for b.Loop() {
				w := benchWorkspace(b)
				w.corpus(c.questions)
				w.setenv(fmt.Sprint("SCHOLAR_MS=", c.ms))
				for _, s := range stages {
					cmd := w.command(w.stageArgs(s, asScholar...)...)
					began := time.Now()
					must(b, cmd.Run())
					took += time.Since(began)
					peak = max(peak, peakMiB(cmd))
				}
				calls += float64(strings.Count(w.read("calls"), "\n"))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(took, b.N), "ms")
			b.ReportMetric(calls/float64(b.N), "calls")
			b.ReportMetric(peak, "MiB")
			if c.ms > 0 {
				b.ReportMetric(took.Seconds()*1000/(calls*float64(c.ms)/10), "of-ideal")
			}
		})
	}
}
