package rules

import (
	"strconv"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/smoke"
)

// try adds a step that the documents gave, on line 6 of SKILL.md. It runs in the skill's folder.
func (s *scene) try(p *process) (*observe.Step, *smoke.Step) {
	if s.Plan == nil {
		s.Plan = &smoke.Plan{}
	}
	p.Dir = s.Skill.Dir
	step := s.step(p)
	step.ID = strconv.Itoa(len(s.Steps))
	s.Plan.Steps = append(s.Plan.Steps, smoke.Step{
		Place:    skill.Place{File: "SKILL.md", Line: 6},
		Purpose:  smoke.Try,
		Command:  strings.Join(append([]string{p.Name, s.Skill.Published(p.Script)}, p.ScriptArgs...), " "),
		Observed: step.ID,
	})
	return step, &s.Plan.Steps[len(s.Plan.Steps)-1]
}

func (p *process) raises(message string) *process {
	p.crashes().Crash.Message = message
	return p
}

func TestPlannedSteps(t *testing.T) {
	const (
		accepted = "accepted: pass"
		loaded   = "loaded: pass"
		ran      = "ran: pass"
		failed   = "failed: fail error:script_failed"
	)
	// says is a shell script that prints some words and exits.
	says := func(status int, words string, args ...string) func(*scene) {
		return func(s *scene) {
			step, _ := s.try(s.script(sh, args...).exits(status))
			step.Stdout = words
		}
	}
	tries := func(p func(*scene) *process) func(*scene) { return func(s *scene) { s.try(p(s)) } }
	for name, story := range map[string]struct {
		play func(*scene)
		want string
	}{
		"it ends well": {says(0, "3 rows", "draw"), ran},
		"a property of undefined": {func(s *scene) {
			const message = "TypeError: Cannot read properties of undefined (reading 'y')"
			step, _ := s.try(s.script(py).raises(message))
			step.Stderr = message
		}, failed},
		"a snap that the sandbox stops": {func(s *scene) {
			step, _ := s.try(s.script(py).dies(lang.ChildFailed, "jq"))
			step.Stderr = "snap-confine is packaged without necessary permissions and cannot continue"
		}, accepted},
		"a server that may not listen": {func(s *scene) {
			step, _ := s.try(s.script(py).raises("PermissionError: [Errno 13] Permission denied"))
			step.Stderr = "    self.socket.bind(self.server_address)\nPermissionError: [Errno 13] Permission denied\n"
		}, accepted},
		"a crash with nothing lacking": {
			tries(func(s *scene) *process { return s.script(py).raises("KeyError: 'total'") }), failed},
		"a crash on a sample that is shipped": {
			tries(func(s *scene) *process { return s.script(py, "assets/a.csv").raises("KeyError: 'total'") }), failed},
		"a crash without the user's file": {
			tries(func(s *scene) *process { return s.script(py, "mine.csv").raises("KeyError: 'total'") }), accepted},
		"a wrong call, which no file would mend": {tries(func(s *scene) *process {
			return s.script(py, "mine.csv").raises("TypeError: go() missing 1 required positional argument: 'a'")
		}), failed},
		"a misspelt attribute, likewise": {tries(func(s *scene) *process {
			return s.script(py, "mine.csv").raises("AttributeError: 'Namespace' object has no attribute 'outdir'")
		}), failed},
		"an attribute of what was never read": {tries(func(s *scene) *process {
			return s.script(py, "mine.csv").raises("AttributeError: 'NoneType' object has no attribute 'rows'")
		}), accepted},
		"a value of the example's": {tries(func(s *scene) *process {
			return s.script(py).raises("ValueError: invalid literal for int() with base 10: 'YOUR_PORT'")
		}), accepted},
		"a terminal": {
			tries(func(s *scene) *process { return s.script(py).raises("_curses.error: no input") }), accepted},
		"an undefined name, likewise": {
			tries(func(s *scene) *process { return s.script(py, "mine.csv").dies(lang.NoName, "parse") }), failed},
		"the user's file, by a traceback": {
			tries(func(s *scene) *process { return s.script(py).dies(lang.NoFile, "settings.json") }), accepted},
		"the skill's own file": {
			tries(func(s *scene) *process { return s.script(py).dies(lang.NoFile, s.path("scripts/words.json")) }),
			"failed: fail error:missing_file"},
		"a file that an unfinished set-up would have made": {func(s *scene) {
			_, setUp := s.try(s.script(sh).dies(lang.NoNetwork, ""))
			setUp.Purpose = smoke.SetUp
			s.try(s.script(py).dies(lang.NoFile, s.path("scripts/words.json")))
		}, accepted},
		"a key": {
			tries(func(s *scene) *process { return s.script(py).dies(lang.NoVariable, "TALLY_KEY") }), accepted},
		"the network": {tries(func(s *scene) *process { return s.script(py).dies(lang.NoNetwork, "") }), accepted},
		"time": {func(s *scene) {
			step, _ := s.try(s.script(py).exits(observe.ExitUnfinished))
			step.ExitCode = proc.ExitTimeout
		}, accepted},
		"a later success excuses nothing": {func(s *scene) {
			s.try(s.script(py).raises("KeyError: 'total'"))
			s.try(s.script(py, "--all"))
		}, "ran: fail error:script_failed"},
		"a documented flag is refused": {func(s *scene) {
			_, planned := s.try(s.script(py, "--dest", "example").refuses("unrecognized arguments: --dest example"))
			planned.Filled = []string{"example"}
		}, failed},
		"a made-up value is refused": {func(s *scene) {
			_, planned := s.try(s.script(py, "--n", "example").refuses("argument --n: invalid int value: 'example'"))
			planned.Filled = []string{"example"}
		}, loaded},
		"the parser opens the user's file": {tries(func(s *scene) *process {
			return s.script(py, "a.txt").refuses("argument file: can't open 'a.txt': No such file or directory")
		}), accepted},
		"a required flag is left out": {tries(func(s *scene) *process {
			return s.script(py, "a.txt").refuses("the following arguments are required: --shape")
		}), failed},
		"a usage line leaves it out": {func(s *scene) {
			_, planned := s.try(s.script(py, "a.txt").refuses("the following arguments are required: --shape"))
			planned.Partial = true
		}, loaded},
		"a plain exit with a message":        {says(1, "not a git repository", "draw"), accepted},
		"a subcommand only prints the usage": {says(0, "usage: go.sh draw", "paint"), failed},
		"a checker's report":                 {says(1, "a\nb\nc\nd\ne\nFAIL: missing argument in draw", "draw"), accepted},
		"an unknown subcommand":              {says(1, "unknown command", "paint"), failed},
		"the usage, for an absent file":      {says(1, "usage: go.sh draw FILE", "draw", "a.txt"), accepted},
		"the usage, after the work":          {says(0, "round\nsquare\nUsage: go.sh draw SHAPE", "draw"), ran},
		"the usage of something else":        {says(0, "Usage: 45% of the disk", "draw"), ran},
		"the usage, when asked for":          {says(0, "usage: go.sh draw", "--help"), ran},
		"a script that only has to load": {func(s *scene) {
			_, planned := s.try(s.script(py).raises("IndexError: list index out of range"))
			planned.Purpose = smoke.Load
		}, loaded},
		"a set-up that fails": {func(s *scene) {
			step, planned := s.try(program("npm").exits(2))
			step.Stderr = "error TS2304: no such name"
			planned.Purpose = smoke.SetUp
		}, "accepted: inconclusive warning:step_failed"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, block("bash scripts/go.sh draw", "bash scripts/go.sh paint", "python3 "+py),
				py, "print(1)\n", sh, "case $1 in\n  draw) echo ;;\nesac\n", "assets/a.csv", "1\n")
			story.play(s)
			commands := Judge(&s.Run, nil).Commands
			if got := string(commands[len(commands)-1].Reached) + ": " + s.judged(); got != story.want {
				t.Errorf("got %q, want %q: %+v", got, story.want, commands)
			}
		})
	}
}

func TestAPlannedFailureIsAtTheDocumentsLine(t *testing.T) {
	s := newScene(t, block("python3 "+py), py, "print(1)\n")
	s.try(s.script(py).raises("KeyError: 'total'"))
	found := Judge(&s.Run, nil).Findings[0]
	if found.Kind != contract.KindScriptFailed || found.File != "SKILL.md" || found.Line != 6 ||
		!strings.HasSuffix(found.Message, "("+py+":3)") {
		t.Errorf("got %+v", found)
	}
}
