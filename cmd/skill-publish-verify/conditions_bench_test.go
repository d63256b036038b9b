package main

import (
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// record records case.json with some shell lines as the agent's steps.
func (w *workspace) record(lines ...string) {
	w.Helper()
	job := w.start("--record").WorkDir
	for _, line := range lines {
		w.run(0, "exec", job, "--", "bash", "-c", line)
	}
	w.write(job+"/run_record.json", `{"artifacts": [], "answer": "Done."}`)
	w.run(2, "--resume", job)
	w.write(job+"/skill_verify_report.md", validReport())
	w.run(0, "--resume", job)
}

// BenchmarkConditions compares a replay under all ten conditions with a plain one. The skill has no dependencies,
// and has both Python and Node and an executable file, so that no condition is spared its job.
func BenchmarkConditions(b *testing.B) {
	w := benchWorkspace(b)
	w.skill()
	w.write("demo/SKILL.md", w.read("demo/SKILL.md")+
		"\n```sh\npython3 \"{baseDir}/count.py\" words.txt\nnode \"{baseDir}/show.cjs\" words.txt\n```\n")
	w.write("demo/count.py", "#!/usr/bin/env python3\nimport sys\nopen(sys.argv[1], 'w').write('12')\n")
	w.write("demo/show.cjs", "console.log(require('fs').readFileSync(process.argv[2], 'utf8'))\n")
	w.runOther("chmod", "+x", "demo/count.py")
	w.record("python3 skill/count.py out/words.txt", "node skill/show.cjs out/words.txt")
	all := []string{"case.json", "--replay", "--conditions", "all"}
	for _, c := range envelopeOf[contract.Result](b, w.run(0, all...)).Data.Conditions { // this also fills the caches
		if c.Result != contract.ConditionHolds {
			b.Logf("%s is %s: %s", c.Name, c.Result, c.Reason)
		}
	}
	var plain, ten time.Duration
	for b.Loop() {
		began := time.Now()
		w.run(0, "case.json", "--replay")
		between := time.Now()
		w.run(0, all...)
		plain += between.Sub(began)
		ten += time.Since(between)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(plain, b.N), "replay-ms")
	b.ReportMetric(milliseconds(ten, b.N), "all-ten-ms")
	b.ReportMetric(float64(ten)/float64(plain), "times")
}
