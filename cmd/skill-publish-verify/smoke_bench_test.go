package main

import (
	"fmt"
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// scriptedSkills writes n skills below skills/, each with one documented command. Every tenth crashes.
func (w *workspace) scriptedSkills(n int) {
	w.Helper()
	w.skill()
	for i := range n {
		script := "print('Hello')\n"
		if i%10 == 9 {
			script = "import json\njson.parse('1')\n"
		}
		w.write(fmt.Sprintf("skills/%d/demo/SKILL.md", i), w.read("demo/SKILL.md")+"\n```sh\npython3 go.py\n```\n")
		w.write(fmt.Sprintf("skills/%d/demo/go.py", i), script)
	}
}

// BenchmarkSmokeOwnTime tries skills one after another, and takes away the time of their bare commands.
func BenchmarkSmokeOwnTime(b *testing.B) {
	const skills = 9
	w := benchWorkspace(b)
	w.scriptedSkills(skills)
	w.run(0, "smoke", "skills") // the first venv fills a cache
	w.runOther("python3", "-m", "venv", "--without-pip", "bare")
	var all, commands time.Duration
	for b.Loop() {
		began := time.Now()
		w.run(0, "smoke", "skills", "--concurrency", "1")
		all += time.Since(began)
		for i := range skills {
			commands += w.runOther(w.abs("bare/bin/python3"), fmt.Sprintf("skills/%d/demo/go.py", i))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(all-commands, b.N*skills), "own-ms/skill")
	b.ReportMetric(milliseconds(commands, b.N*skills), "command-ms/skill")
}

// BenchmarkSmoke tries skills and writes all four reports, and then does so again with nothing changed.
func BenchmarkSmoke(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, "_skills"), func(b *testing.B) {
			w := benchWorkspace(b)
			w.scriptedSkills(n)
			passed := func(stdout string) int {
				return envelopeOf[contract.Smoke](b, stdout).Data.Count(contract.VerdictPass)
			}
			runTwice(b, w, []string{"smoke", "skills", "--sarif", "r.sarif"}, passed, n*9/10)
		})
	}
}
