package rules

import (
	"slices"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/testutil/seeded"
	"skill-publish-verify/internal/verify/observe"
)

func drawProcess(rt *rapid.T, s *scene) *process {
	words := rapid.SampledFrom([]string{
		"", "add", "summary", "--wide", "--help", "a.txt", "pandoc", "frobctl", "alpha", "ACME_API_KEY", "/opt/x",
		"install", s.path("assets/x.json"), s.path(py),
	})
	args := rapid.SliceOfN(words, 0, 3).Draw(rt, "args")
	installer := program("pip")
	installer.Args = append([]string{"install"}, args...)
	p := rapid.SampledFrom([]*process{
		s.script(py, args...), s.script(sh, args...), s.importer(), inline(example), inline(counter + "x = 1\n"),
		program("frobctl"), installer, {observe.Process{Fork: true}},
	}).Draw(rt, "process")
	reasons := []lang.CrashReason{
		"", lang.NoModule, lang.NoFile, lang.NoProgram, lang.NoVariable, lang.NoInput, lang.NoNetwork, lang.Exists,
		lang.WriteRefused, lang.NotRunnable, lang.BadSyntax, lang.NoName, lang.ChildFailed, lang.Interrupted,
	}
	word := words.Draw(rt, "word")
	rapid.SampledFrom([]func(){
		func() {},
		func() {
			p.exits(rapid.SampledFrom([]int{observe.ExitUnfinished, 1, 2, 4, 126, 127}).Draw(rt, "status"))
		},
		func() { p.dies(rapid.SampledFrom(reasons).Draw(rt, "reason"), word) },
		func() { p.dies(rapid.SampledFrom(reasons).Draw(rt, "reason"), word).in(s.path(py)) },
		func() { p.killed(syscall.SIGSEGV) },
		func() { p.refuses(word) },
		func() { p.spawns(word).loads(word, words.Draw(rt, "file"), "PYTHONPATH").with("PYTHONPATH=x") },
	}).Draw(rt, "ending")()
	return p
}

func TestAnyRunCanBeJudged(t *testing.T) {
	base := usualScene(t)
	seeded.Check(t, func(rt *rapid.T) {
		s := *base
		for range rapid.IntRange(0, 5).Draw(rt, "steps") {
			var processes []*process
			for i := range rapid.IntRange(1, 3).Draw(rt, "processes") {
				processes = append(processes, drawProcess(rt, &s).below(rapid.IntRange(0, i).Draw(rt, "parent")))
			}
			s.step(processes...).Stderr = rapid.SampledFrom([]string{
				"", "go.sh: line 1: frobctl: not found", "not found: " + s.path("x.json"), "unknown flag --wide",
			}).Draw(rt, "stderr")
		}
		if rapid.Bool().Draw(rt, "edited") {
			s.change(py, Edited)
		}
		j := Judge(&s.Run, nil)
		if (j.Verdict == contract.VerdictFail) != slices.ContainsFunc(j.Findings, isError) {
			rt.Fatalf("%s with %+v", j.Verdict, j.Findings)
		}
		for _, f := range j.Findings {
			if f.Message == "" || f.Fix == "" || f.Cause == "" {
				rt.Fatalf("%+v", f)
			}
		}
	})
}
