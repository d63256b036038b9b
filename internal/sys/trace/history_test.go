package trace

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

// story feeds a history as a tracer would.
type story struct {
	history
	root     *task
	lastPID  int
	programs int
}

func newStory() *story {
	s := &story{lastPID: 1, programs: 1}
	s.root = s.begin(1, program("sh"), false)
	return s
}

func program(line string) Process {
	argv := strings.Fields(line)
	return Process{Executable: argv[0], Argv: argv}
}

func (s *story) start(parent *task, line string) *task {
	s.lastPID++
	t := s.fork(s.lastPID, parent)
	s.replace(t, line)
	return t
}

func (s *story) replace(t *task, line string) {
	s.programs++
	s.exec(t, program(line))
}

func exit(t *task, code int) { t.end(syscall.WaitStatus(code << 8)) }

// lineages describes each process with its ancestors, as "sh > make all > cc a.c: 1".
func lineages(tree Tree) []string {
	var paths, described []string
	for _, p := range tree.Processes {
		path := strings.Join(p.Argv, " ")
		if p.Parent >= 0 {
			path = paths[p.Parent] + " > " + path
		}
		paths = append(paths, path)
		described = append(described, fmt.Sprintf("%s: %d", path, p.ExitCode))
	}
	return described
}

func TestTheBoundKeepsWhatAVerdictNeeds(t *testing.T) {
	const flood = 3 * maxEntries
	floods := map[string]func(s *story, i int){
		"one command":   func(s *story, _ int) { exit(s.start(s.root, "true"), 0) },
		"many operands": func(s *story, i int) { exit(s.start(s.root, fmt.Sprint("jq f", i)), 0) },
		"one script":    func(s *story, i int) { exit(s.start(s.root, fmt.Sprint("python a.py ", i)), 0) },
		"failures":      func(s *story, i int) { exit(s.start(s.root, fmt.Sprint("grep p", i)), 1) },
		"daemons":       func(s *story, _ int) { s.start(s.root, "sleep 9") },
		"long lines":    func(s *story, _ int) { exit(s.start(s.root, "echo "+strings.Repeat("x", 5000)), 0) },
		"subtrees": func(s *story, i int) {
			shell := s.start(s.root, fmt.Sprint("dash -c f", i))
			exit(s.start(shell, "cat"), 0)
			exit(shell, 0)
		},
	}
	for name, dull := range floods {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			repeat := func() {
				for i := range flood {
					dull(s, i)
				}
			}
			waiting := s.start(s.root, "python a.py slow")
			repeat()
			script := s.start(s.root, "bash run.sh")
			exit(s.start(script, "jq ."), 0)
			exit(s.start(script, "python b.py"), 0)
			exit(s.start(script, "true"), 1)
			exit(script, 0)
			exit(waiting, 2)
			repeat()
			tree := s.tree()

			got := lineages(tree)
			for _, want := range []string{
				"sh > python a.py slow: 2",
				"sh > bash run.sh > jq .: 0",
				"sh > bash run.sh > python b.py: 0",
				"sh > bash run.sh > true: 1",
			} {
				if !slices.Contains(got, want) {
					t.Errorf("lost %q", want)
				}
			}
			if len(got) > maxEntries+maxAncestors || len(got)+tree.Omitted != s.programs {
				t.Errorf("%d listed and %d omitted, of %d", len(got), tree.Omitted, s.programs)
			}
		})
	}
}

func TestAFailureOutlastsManyNewPrograms(t *testing.T) {
	s := newStory()
	for i := range 3 * maxEntries {
		exit(s.start(s.root, fmt.Sprint("test", i)), 0)
	}
	exit(s.start(s.root, "python a.py"), 1)
	exit(s.start(s.root, "python b.py"), 1)
	got := lineages(s.tree())
	want := []string{"sh > python a.py: 1", "sh > python b.py: 1"}
	if last := got[len(got)-2:]; !slices.Equal(last, want) {
		t.Errorf("the list ends with %q", last)
	}
}

func TestAnEndlessChainIsShortened(t *testing.T) {
	s := newStory()
	for range 5 * maxEntries {
		s.replace(s.root, "sh again.sh")
		if len(s.entries) > 3*maxEntries {
			t.Fatalf("%d entries are held", len(s.entries))
		}
	}
	exit(s.start(s.root, "false"), 1)
	got := lineages(s.tree())
	last := got[len(got)-1]
	if !strings.HasPrefix(last, "sh > sh again.sh > ") || !strings.HasSuffix(last, "sh again.sh > false: 1") {
		t.Errorf("the list ends with %q", last)
	}
}

func TestPruningBeforeTheBoundChangesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		steps := rapid.SliceOfN(rapid.IntRange(0, 999), 0, 100).Draw(t, "steps")
		play := func(prune bool) []string {
			s := newStory()
			live := []*task{s.root}
			for pid, step := range steps {
				i := step / 5 % len(live)
				switch action := step % 5; {
				case action == 0:
					s.replace(live[i], fmt.Sprint("p", pid))
				case action <= 2 || i == 0:
					live = append(live, s.fork(pid, live[i]))
				default:
					exit(live[i], action-3)
					live = slices.Delete(live, i, i+1)
				}
				if prune {
					s.prune()
				}
			}
			return lineages(s.tree())
		}
		if got, want := play(true), play(false); !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}
