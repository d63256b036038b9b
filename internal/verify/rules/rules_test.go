package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/verify/observe"
)

const (
	py = "scripts/make.py"
	sh = "scripts/go.sh"

	counter = "import sys\nwords = open(sys.argv[2]).read().split()\ntotal = len(words)\nprint(total)\n"
	example = "from scripts.make import count\nrows = count('notes.txt')\nprint(rows)\n"
)

var documents = block(
	"python3 scripts/make.py add FILE", "python3 scripts/make.py summary --wide", "bash scripts/go.sh", "make report",
) +
	"Set ACME_API_KEY first. It needs pandoc, and keeps its data in `~/.tally/`. It exits 4 when it has remarks.\n\n" +
	"```python\n" + example + "```\n"

func usualScene(tb testing.TB) *scene {
	tb.Helper()
	return newScene(tb, documents, py, counter, sh, "echo hi\n", "lib/tally.py", "", "assets/limits.json", "{}")
}

type story struct {
	play func(*scene)
	want string
}

func judgeStories(t *testing.T, stories map[string]story) {
	t.Helper()
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			s := usualScene(t)
			story.play(s)
			if got := s.judged(); got != story.want {
				t.Errorf("got  %s\nwant %s\n%+v", got, story.want, Judge(&s.Run, nil).Findings)
			}
		})
	}
}

func TestFaultsOfTheSkill(t *testing.T) {
	judgeStories(t, map[string]story{
		"crash behind a pipe": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").crashes(), program("tail"))
		}, "fail error:script_failed"},
		"fatal signal": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").killed(syscall.SIGSEGV), program("true"))
		}, "fail error:script_failed"},
		"127 inside a script": {func(s *scene) {
			s.step(s.script(sh).exits(127), program("true"))
		}, "fail error:script_failed"},
		"another subcommand works": {func(s *scene) {
			s.step(s.script(py, "summary", "--wide").crashes())
			s.step(s.script(py, "add", "a.txt"))
		}, "fail error:script_failed"},
		"only its help works": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").crashes())
			s.step(s.script(py, "add", "--help"))
		}, "fail error:script_failed"},
		"crash below a script that carries on": {func(s *scene) {
			s.step(s.script(sh), s.script(py).crashes().below(1))
		}, "fail error:script_failed"},
		"documented flag is refused": {func(s *scene) {
			s.step(s.script(py, "summary", "--wide").refuses("unrecognized arguments: --wide"))
			s.step(s.script(py, "summary"))
		}, "fail error:script_failed"},
		"documented flag is left out": {func(s *scene) {
			s.step(s.script(py, "summary", "--wide").crashes())
			s.step(s.script(py, "summary"))
		}, "fail error:script_failed"},
		"the same path, spelt another way": {func(s *scene) {
			s.step(s.script(py, "add", "./site").crashes())
			s.step(s.script(py, "add", s.Skill.JobDir+"/site"))
		}, "fail error:script_failed"},
		"module that cannot work": {func(s *scene) {
			s.step(s.importer().dies(lang.NoName, "json").in(s.path(py)))
		}, "fail error:script_failed"},
		"code inside a shell script": {func(s *scene) {
			s.step(s.script(sh), inline("").crashes().below(1)).Stderr = "Error: total"
		}, "fail error:script_failed"},
		"another process's words": {func(s *scene) {
			s.step(s.script(py, "summary", "--wide"))
			step := s.step(program("curl").exits(6), s.script(py, "add", "a.txt").crashes())
			step.Stderr = "curl: (6) Could not resolve host: x\nfind: '/root': Permission denied\n"
		}, "fail error:script_failed"},
		"a variable that is part of a documented one": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoVariable, "API_KEY"))
		}, "fail error:script_failed"},
		"a documented command that does not name it": {func(s *scene) {
			step := s.step(s.script("lib/tally.py").crashes())
			step.Argv = []string{"make", "report"}
			step.Command = "make report"
		}, "fail error:script_failed"},
		"run as a module instead": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").crashes())
			p := s.script(py, "add", "a.txt")
			p.Args = []string{"-m", "scripts.make", "add", "a.txt"}
			s.step(p)
		}, "fail error:script_failed"},
		"a placeholder set as a variable": {func(s *scene) {
			s.step(s.script(sh).exits(1))
			s.step(s.script(sh).with("CLAUDE_PLUGIN_ROOT=/job/plugin"))
		}, "fail error:missing_env"},
		"a file called resume": {func(s *scene) {
			s.step(s.script(py, "add", "resume.txt").crashes().exits(2)).Stdout = "resume"
		}, "fail error:script_failed"},
		"mended by a variable": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").crashes())
			s.step(s.script(py, "add", "a.txt").with("TALLY_MODE=1"))
		}, "fail error:script_failed"},
		"mended by an edit of data": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").crashes())
			s.change("assets/limits.json", Edited)
			s.step(s.script(py, "add", "a.txt"))
		}, "fail error:script_failed error:skill_modified"},
		"mended by a supplied file": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoFile, s.path("assets/rates.csv")))
			s.change("assets/rates.csv", Added)
			s.step(s.script(py, "add", "a.txt"))
		}, "fail error:missing_file"},
		"search path set beforehand": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").loads("lib.tally", s.path("lib/tally.py"), "PYTHONPATH"))
		}, "fail error:missing_module"},
		"package put elsewhere": {func(s *scene) {
			s.Job.Provider = func(*lang.Language, string, string) (lang.Provider, bool) {
				return lang.Provider{Name: "alpha"}, true
			}
			s.step(s.script(py, "add", "a.txt").loads("alpha", "/job/lib/alpha.py", "PYTHONPATH"))
		}, "fail error:package_added"},
		"missing import": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoModule, "alpha"))
		}, "fail error:missing_module"},
		"altered copy": {func(s *scene) {
			s.step(inline(strings.Replace(counter, "[2]", "[1]", 1)))
		}, "fail error:skill_modified"},
		"code from a block": {func(s *scene) {
			p := inline(strings.Replace(example, "notes", "mine", 1)).crashes()
			p.Crash.Frames = []lang.Frame{{Line: 2}, {File: s.path(py), Line: 3}}
			s.step(p)
		}, "fail error:script_failed"},
		"program that this machine happens to have": {func(s *scene) {
			s.step(s.script(sh), program("frobctl").below(1))
		}, "fail error:undeclared_program"},
		"the same from Python": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").spawns("frobctl", "build"))
		}, "fail error:undeclared_program"},
		"program that nobody has": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoProgram, "frobctl"))
		}, "fail error:missing_program"},
		"the agent's word alone": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt"))
			s.Record.Outcome = contract.OutcomeFailed
		}, "fail error:agent_reported"},
	})
}

func TestMistakesOfTheAgent(t *testing.T) {
	works := func(s *scene) { s.step(s.script(py, "add", "a.txt")) }
	judgeStories(t, map[string]story{
		"wrong input, then the right one": {func(s *scene) {
			s.step(s.script(py, "add", "b.txt").crashes())
			works(s)
		}, "pass warning:script_failed"},
		"a file of its own that is not there": {func(s *scene) {
			works(s)
			s.step(s.script(py, "add", "nothing.txt").dies(lang.NoFile, "nothing.txt"))
		}, "pass warning:script_failed"},
		"bare call": {func(s *scene) {
			works(s)
			s.step(s.script(py).crashes())
		}, "pass warning:script_failed"},
		"help": {func(s *scene) {
			s.step(s.script(py, "--help").crashes())
			works(s)
		}, "pass warning:script_failed"},
		"invented flag": {func(s *scene) {
			works(s)
			s.step(s.script(py, "summary", "--json").refuses("unrecognized arguments: --json"))
		}, "pass warning:script_failed"},
		"invented subcommand": {func(s *scene) {
			works(s)
			s.step(s.script(py, "frobnicate", "a.txt").crashes())
		}, "pass warning:script_failed"},
		"its own code crashes": {func(s *scene) {
			works(s)
			s.step(inline("1/0").crashes())
		}, "pass warning:step_failed"},
		"it calls a module wrongly": {func(s *scene) {
			works(s)
			s.step(s.importer().crashes().in(s.path(py)))
		}, "pass warning:script_failed"},
		"a library rejects its input": {func(s *scene) {
			works(s)
			p := s.script(py, "add", "b.txt").crashes()
			p.Crash.Frames = append(p.Crash.Frames, lang.Frame{File: "/usr/lib/json.py", Library: true})
			s.step(p)
		}, "pass warning:script_failed"},
		"another directory, after a success": {func(s *scene) {
			works(s)
			p := s.script(py, "add", "a.txt").dies(lang.NoFile, "words.txt")
			p.Dir = "/elsewhere"
			s.step(p)
		}, "pass warning:script_failed"},
		"sh for bash": {func(s *scene) {
			s.step(s.script(sh).runBy("bash"))
			s.step(s.script(sh).runBy("sh").dies(lang.BadSyntax, ""))
		}, "pass warning:script_failed"},
		"its own program": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt"), program("frobctl"))
		}, "pass"},
		"closed pipe": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").dies(lang.Interrupted, ""), program("head"))
		}, "pass"},
		"its own kill": {func(s *scene) {
			s.step(s.script(sh).killed(syscall.SIGKILL), program("kill"))
		}, "pass"},
		"a faithful copy": {func(s *scene) { s.step(inline(counter)) }, "pass"},
		"its own code exits after an import": {func(s *scene) {
			s.step(s.importer().exits(1)).Stderr = "not found: " + s.path("assets/x.json")
		}, "pass warning:step_failed"},
		"another program's --resume": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").exits(2))
			s.step(s.script(sh, "--help", "--resume"))
		}, "inconclusive warning:step_failed"},
		"every try fails": {func(s *scene) {
			s.step(s.script(py).crashes(), program("true"))
		}, "inconclusive warning:script_failed"},
	})
}

func TestHealthyRuns(t *testing.T) {
	judgeStories(t, map[string]story{
		"words are no evidence": {func(s *scene) {
			s.step(s.script(sh)).Stderr = "go.sh: line 1: index: not found\nTraceback (most recent call last):\n"
		}, "pass"},
		"documented status": {func(s *scene) { s.step(s.script(py, "add", "a.txt").exits(4)) }, "pass"},
		"child that fails by design": {func(s *scene) {
			s.step(s.script(sh), program("grep").exits(1).below(1), program("yes").killed(syscall.SIGPIPE).below(1))
		}, "pass"},
		"what a documented program starts": {func(s *scene) {
			s.step(s.script(sh), program("pandoc").below(1), program("xelatex").below(2))
		}, "pass"},
		"documented place in the home": {func(s *scene) {
			s.Home = []string{".tally/db"}
		}, "pass"},
		"another place in the home": {func(s *scene) {
			s.Home = []string{".other/db"}
		}, "pass warning:wrote_home"},
		"hand-off": {func(s *scene) {
			s.step(s.script(py, "add", "a.txt").exits(2)).Stdout = `{"resume_cmd": "make.py --resume"}`
		}, "pass"},
	})
}

func TestLacksOfTheMachine(t *testing.T) {
	dies := func(reason lang.CrashReason, subject string) func(*scene) {
		return func(s *scene) { s.step(s.script(py, "add", "a.txt").dies(reason, subject)) }
	}
	judgeStories(t, map[string]story{
		"documented program": {dies(lang.NoProgram, "pandoc"), "inconclusive warning:missing_program"},
		"documented key":     {dies(lang.NoVariable, "ACME_API_KEY"), "inconclusive warning:missing_env"},
		"network":            {dies(lang.NoNetwork, "example.org"), "inconclusive warning:step_failed"},
		"full disk":          {dies(lang.NoSpace, ""), "inconclusive warning:step_failed"},
		"sandbox":            {dies(lang.WriteRefused, "/opt/data"), "inconclusive warning:write_blocked"},
		"a program that a library did not find, in silence": {func(s *scene) {
			s.step(s.script(sh).spawns("sh", "-c", "pandoc a.md").dies(lang.ChildFailed, "pandoc"))
		}, "inconclusive warning:missing_program"},
		"what an earlier lack left unmade": {func(s *scene) {
			s.step(s.script(sh).dies(lang.NoProgram, "pandoc"))
			s.step(s.script(py, "summary", "--wide").dies(lang.NoFile, "t.html"))
		}, "inconclusive warning:missing_program warning:script_failed"},
		"another system": {func(s *scene) {
			s.Unmet = []contract.Unmet{{Kind: contract.NeedOS, Name: "darwin"}}
			s.step(s.script(py, "add", "a.txt").crashes())
		}, "inconclusive warning:script_failed warning:unmet_need"},
		"a need that the run did without": {func(s *scene) {
			s.Unmet = []contract.Unmet{{Kind: contract.NeedProgram, Name: "pandoc"}}
			s.step(s.script(py, "add", "a.txt"))
		}, "pass"},
		"a lack excuses no other crash": {func(s *scene) {
			s.Unmet = []contract.Unmet{{Kind: contract.NeedProgram, Name: "pandoc"}}
			s.step(s.script(sh))
			s.step(s.script(py, "add", "a.txt").crashes())
		}, "fail error:script_failed"},
	})
}

func TestRulesAreIndependentOfTheirOrder(t *testing.T) {
	s := usualScene(t)
	s.step(s.script(py, "add", "a.txt").crashes())
	s.change(py, Edited)
	s.step(s.script(py, "add", "a.txt").spawns("frobctl"))
	rules := slices.Concat(skillRules, agentRules)
	var forwards, backwards []contract.Finding
	for in, i := newInquiry(&s.Run), 0; i < len(rules); i++ {
		forwards = append(forwards, rules[i](in)...)
	}
	for in, i := newInquiry(&s.Run), len(rules)-1; i >= 0; i-- {
		backwards = append(rules[i](in), backwards...)
	}
	if d := cmp.Diff(forwards, backwards); d != "" || len(forwards) != 3 {
		t.Errorf("%d findings: %s", len(forwards), d)
	}
}

func TestARepairSharesTheCauseOfItsFault(t *testing.T) {
	s := usualScene(t)
	s.step(s.script(py, "add", "a.txt").crashes())
	s.change(py, Edited)
	s.step(s.script(py, "add", "a.txt"))
	findings := Judge(&s.Run, nil).Findings
	if len(findings) != 2 || findings[0].Cause != findings[1].Cause {
		t.Errorf("%+v", findings)
	}
}

func TestAPassSaysWhichScriptsDidNotRun(t *testing.T) {
	s := usualScene(t)
	s.step(s.script(py, "add", "a.txt"), s.script(sh, "--help"))
	j := Judge(&s.Run, nil)
	want := &contract.Coverage{Scripts: []string{sh, py}, Ran: []string{py}}
	if d := cmp.Diff(want, j.Coverage); d != "" || !strings.HasSuffix(j.Reason, "did not run: "+sh) {
		t.Errorf("%s\n%s", j.Reason, d)
	}
}

func TestADivergenceSharesTheCauseOfWhatItsStepMet(t *testing.T) {
	s := usualScene(t)
	crashed := *s.step(s.script(py, "add", "a.txt").crashes())
	other := *s.step(program("convert").exits(1))
	for _, subject := range []string{Short(crashed, s.Skill.JobDir), Short(other, s.Skill.JobDir), "out/a.txt"} {
		s.Replayed = append(s.Replayed, contract.Finding{Kind: contract.KindReplayDiverged, Subject: subject})
	}
	var got []string
	for _, f := range replayed(newInquiry(&s.Run)) {
		got = append(got, f.Cause)
	}
	const crash = "script_failed:scripts/make.py:3"
	if !slices.Equal(got, []string{crash, "", crash}) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkJudge judges runs in which one thing happens again and again.
func BenchmarkJudge(b *testing.B) {
	for name, round := range map[string]func(s *scene, file string){
		"failures": func(s *scene, file string) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoFile, "a.txt"))
			s.step(s.script(py, "summary", "--wide").exits(4))
			s.change(file+".png", Added)
		},
		"recoveries": func(s *scene, file string) {
			s.step(s.script(py, "add", file).crashes())
			s.step(s.script(py, "add", file))
		},
		"repairs": func(s *scene, file string) {
			s.step(s.script(py, "add", "a.txt").dies(lang.NoFile, s.path(file)))
			s.change(file, Added)
			s.step(s.script(py, "add", "a.txt"))
		},
		"hand_offs": func(s *scene, file string) {
			s.step(s.script(py, "add", file).exits(2)).Stdout = `{"resume_cmd": "make.py --resume ` + file + `"}`
			s.step(inline("print('" + file + "')"))
		},
	} {
		for _, rounds := range []int{500, 5000} {
			b.Run(name+"/"+strconv.Itoa(rounds), func(b *testing.B) {
				s := usualScene(b)
				for i := range rounds {
					round(s, fmt.Sprintf("frames/%05d", i))
				}
				for b.Loop() {
					Judge(&s.Run, nil)
				}
			})
		}
	}
}

func TestSubcommandsAreFoundWhereverTheyStand(t *testing.T) {
	s := newScene(t, block("python3 a.py --db t.json user list", "python3 a.py FILE count --format json"),
		"a.py", "'user' 'list' 'count' 'json' 'secret'")
	for args, want := range map[string]string{
		"--db t.json user list":     "user list",
		"notes count --format json": "count",
		"notes secret":              "",
	} {
		if got := newInquiry(&s.Run).formsOf("a.py").subcommands(strings.Fields(args)); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestAHelperThatCannotBeRunIsACrash(t *testing.T) {
	s := newScene(t, documents, sh, "./step.sh\necho done\n", "scripts/step.sh", "")
	s.step(s.script(sh), (&process{observe.Process{Fork: true}}).exits(126).below(1))
	if got := s.judged(); got != "fail error:script_failed" {
		t.Error(got)
	}
}
