package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/programs"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/testutil/skilltest"
	"skill-publish-verify/internal/verify/observe"
)

// scene is a run that is made of events alone: no process is started.
type scene struct {
	Run
	clock time.Time
}

// newScene makes a skill of the body of SKILL.md, and further names and contents.
func newScene(tb testing.TB, body string, files ...string) *scene {
	tb.Helper()
	loaded := skilltest.Load(tb, "---\nname: demo\ndescription: Counts.\n---\n"+body, files...)
	sources, err := languages.All.Parse(tb.Context(), nil, loaded)
	if err != nil {
		tb.Fatal(err)
	}
	read := analysis.Read(sources[0], analysis.Options{Folder: "demo"})
	s := &scene{clock: time.Unix(1e9, 0)}
	s.Skill = &Skill{Analysis: read, Programs: programs.Of(read), JobDir: filepath.Dir(loaded.Dir)}
	s.Record = contract.ReportedRun{Outcome: contract.OutcomeDone, Answer: "Done."}
	s.Job = Job{
		Sandboxed:   true,
		ProgramPath: func(string) string { return "" },
		Provider:    func(*lang.Language, string, string) (lang.Provider, bool) { return lang.Provider{}, false },
		InstalledAs: func(string) string { return "" },
		HasPackage:  func(*lang.Language, string) bool { return false },
		HasModule:   func(string) bool { return false },
	}
	return s
}

func block(lines ...string) string { return "```sh\n" + strings.Join(lines, "\n") + "\n```\n" }

func (s *scene) path(name string) string { return filepath.Join(s.Skill.Dir, name) }

// process is an event under construction.
type process struct{ observe.Process }

// script is a run of a published file that ended well, started by the step's shell.
func (s *scene) script(name string, args ...string) *process {
	language := languages.All.Of(s.Skill.Skill, name)
	return &process{observe.Process{
		Program:    "/usr/bin/" + language.Shebang,
		Name:       language.Shebang,
		Args:       append([]string{s.path(name)}, args...),
		Dir:        s.Skill.JobDir,
		Language:   language.Name,
		Script:     s.path(name),
		ScriptArgs: args,
		Report:     lang.Report{Reported: !language.Shell},
	}}
}

// inline is a run of the agent's own Python code.
func inline(code string) *process {
	return &process{observe.Process{Program: "/usr/bin/python3", Name: "python3", Language: "Python", Code: code}}
}

// importer is the agent's own code, which loads the skill's Python script.
func (s *scene) importer() *process {
	p := inline("import make").loads("make", s.path(py), "")
	p.Reported = true
	return p
}

// in moves a crash to another file.
func (p *process) in(file string) *process {
	p.Crash.Frames = append(p.Crash.Frames, lang.Frame{File: file, Line: 3})
	return p
}

func (p *process) runBy(name string) *process {
	p.Name = name
	return p
}

func program(name string) *process {
	return &process{observe.Process{Program: "/usr/bin/" + name, Name: name}}
}

func (p *process) below(parent int) *process {
	p.Parent = parent
	return p
}

func (p *process) exits(code int) *process {
	p.ExitCode = code
	return p
}

func (p *process) killed(signal syscall.Signal) *process {
	p.Signal = int(signal)
	return p.exits(128 + p.Signal)
}

// dies is an uncaught exception on line 3 of the process's own script.
func (p *process) dies(reason lang.CrashReason, subject string) *process {
	p.Crash = &lang.Crash{
		Message: "Error: " + subject,
		Frames:  []lang.Frame{{File: p.Script, Line: 3}},
		Reason:  reason,
		Subject: subject,
	}
	return p.exits(1)
}

func (p *process) crashes() *process { return p.dies("", "total") }

func (p *process) refuses(message string) *process {
	p.Refusal = message
	return p.exits(2)
}

func (p *process) with(vars ...string) *process {
	p.Vars = vars
	return p
}

func (p *process) loads(module, file, through string) *process {
	p.Loads = append(p.Loads, lang.Load{By: lang.Frame{File: p.Script, Line: 1}, Module: module, File: file, Through: through})
	return p
}

func (p *process) spawns(argv ...string) *process {
	p.Spawns = append(p.Spawns, lang.Spawn{By: lang.Frame{File: p.Script, Line: 2}, Argv: argv})
	return p
}

// step adds a step whose shell, process 0, ran the processes. Its status is that of the shell's last child.
func (s *scene) step(processes ...*process) *observe.Step {
	ran := []observe.Process{{Parent: -1, Program: "/bin/sh", Name: "sh"}}
	var commands []string
	for _, p := range processes {
		ran = append(ran, p.Process)
		if p.Parent == 0 {
			ran[0].ExitCode = p.ExitCode
			commands = append(commands, shell.Join(append([]string{p.Name}, p.Args...)))
		}
	}
	step := observe.Step{Argv: []string{"sh", "-c", strings.Join(commands, "; ")}, Started: s.tick(), Ran: ran}
	step.Trace = contract.TraceProcesses
	step.Command = shell.Join(step.Argv)
	step.ExitCode = ran[0].ExitCode
	s.Steps = append(s.Steps, step)
	return &s.Steps[len(s.Steps)-1]
}

func (s *scene) change(name string, kind ChangeKind) {
	s.Changes = append(s.Changes, Change{Name: name, Kind: kind, Time: s.tick()})
}

func (s *scene) tick() time.Time {
	s.clock = s.clock.Add(time.Second)
	return s.clock
}

// judged returns the verdict, and each finding as SEVERITY:KIND.
func (s *scene) judged() string {
	j := Judge(&s.Run, nil)
	var findings []string
	for _, f := range j.Findings {
		findings = append(findings, fmt.Sprintf("%s:%s", f.Severity, f.Kind))
	}
	slices.Sort(findings)
	return strings.Join(append([]string{string(j.Verdict)}, slices.Compact(findings)...), " ")
}
