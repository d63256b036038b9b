package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// benchWorkspace runs the program as it is released, not the test binary.
func benchWorkspace(b *testing.B) *workspace {
	b.Helper()
	w := newWorkspace(b)
	w.setenv("PATH=" + os.Getenv("PATH")) // the machine's python3, as it is
	w.program = filepath.Join(w.dir, "bin", contract.Tool)
	build := exec.Command("go", "build", "-o", w.program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return w
}

func milliseconds(total time.Duration, n int) float64 { return total.Seconds() * 1000 / float64(n) }

func reportSpeedup(b *testing.B, ours, baseline time.Duration) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(ours, b.N), "ms")
	b.ReportMetric(milliseconds(baseline, b.N), "baseline-ms")
	b.ReportMetric(float64(baseline)/float64(ours), "times-faster")
}

// peakMiB returns the most memory that a finished command, or any of its children, held.
func peakMiB(cmd *exec.Cmd) float64 {
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return peak
}

// BenchmarkFirstStep compares the first step with python3 -m venv and one pip install for each dependency.
func BenchmarkFirstStep(b *testing.B) {
	for _, c := range []struct {
		name, installer string
		wheels          int
		cold            bool
	}{
		{name: "no_deps", installer: "pip"},
		{name: "five_wheels_pip", installer: "pip", wheels: 5},
		{name: "five_wheels_uv", installer: "uv", wheels: 5},
		{name: "cold_cache", installer: "pip", cold: true},
	} {
		b.Run(c.name, func(b *testing.B) {
			if _, err := exec.LookPath("uv"); err != nil && c.installer == "uv" {
				b.Skip("uv is not on PATH")
			}
			w := benchWorkspace(b)
			var names []string
			for i := range c.wheels {
				names = append(names, fmt.Sprint("wheel", i))
				must(b, writeWheel(w.dir+"/wheels", names[i], names[i]))
			}
			w.skill("requirements.txt", strings.Join(names, "\n"), "scripts/make.py", "import json\nprint(json.dumps(1))\n")
			w.start("--installer", c.installer)
			var ours, baseline time.Duration
			for i := 0; b.Loop(); i++ {
				venv := fmt.Sprint(w.dir, "/venv", i)
				baseline += w.runOther("python3", "-m", "venv", venv)
				for _, name := range names {
					baseline += w.runOther(venv+"/bin/pip", "install", "--disable-pip-version-check", name)
				}
				if c.cold {
					w.setenv("XDG_CACHE_HOME=" + venv + "-cache")
				}
				began := time.Now()
				if brief := w.start("--installer", c.installer); len(brief.Installed) != c.wheels {
					b.Fatalf("skipped %v", brief.Skipped)
				}
				ours += time.Since(began)
			}
			reportSpeedup(b, ours, baseline)
		})
	}
}

// BenchmarkSkillSize runs the first step on skills of files of 4 KiB.
func BenchmarkSkillSize(b *testing.B) {
	for _, files := range []int{150, 1500, 15000} {
		b.Run(fmt.Sprint(files, "_files"), func(b *testing.B) {
			w := benchWorkspace(b)
			w.skill()
			for i := range files {
				w.write(fmt.Sprintf("demo/references/%d/%d.md", i/50, i), strings.Repeat("Some text.\n", 372))
			}
			w.start()
			for b.Loop() {
				w.start()
			}
		})
	}
}

// BenchmarkLargeArtifact measures the memory of both resumes with an artifact of 1 GiB.
func BenchmarkLargeArtifact(b *testing.B) {
	w := benchWorkspace(b)
	var peak float64
	for b.Loop() {
		job := w.delivered()
		must(b, os.Truncate(job+"/a.txt", 1<<30))
		for _, want := range []int{contract.ExitToAgent, contract.ExitOK} {
			cmd := w.command("--resume", job)
			if got := exitCodeOf(b, cmd.Run()); got != want {
				b.Fatalf("exit %d: %s", got, cmd.Stdout)
			}
			peak = max(peak, peakMiB(cmd))
			w.write(job+"/skill_verify_report.md", validReport())
		}
	}
	b.ReportMetric(peak, "peak-MiB")
}

// BenchmarkLargeResult measures the memory of recording and replaying a skill that writes 1 GiB of text.
func BenchmarkLargeResult(b *testing.B) {
	w := benchWorkspace(b)
	w.skill()
	w.write("demo/make.sh", "yes 'row 2026-01-31 41' | head -c 1073741824 > out/a.txt\n")
	var peak float64
	measure := func(want int, args ...string) {
		cmd := w.command(args...)
		if got := exitCodeOf(b, cmd.Run()); got != want {
			b.Fatalf("exit %d: %s", got, cmd.Stdout)
		}
		peak = max(peak, peakMiB(cmd))
	}
	for b.Loop() {
		job := w.start("--record").WorkDir
		w.run(0, "exec", job, "--", "sh", "skill/make.sh")
		w.write(job+"/run_record.json", `{"artifacts": ["out/a.txt"]}`)
		measure(contract.ExitToAgent, "--resume", job)
		measure(contract.ExitOK, "case.json", "--replay")
	}
	b.ReportMetric(peak, "peak-MiB")
}

// BenchmarkExec measures what exec adds to a command, under each sandbox.
func BenchmarkExec(b *testing.B) {
	for _, sandbox := range []string{"bwrap", "landlock", "off"} {
		b.Run(sandbox, func(b *testing.B) {
			w := benchWorkspace(b)
			w.skill()
			first := w.command("case.json", "--sandbox", sandbox)
			if exitCodeOf(b, first.Run()) != contract.ExitToAgent {
				b.Skip(first.Stdout)
			}
			job := w.jobs()[0]
			var added []time.Duration
			for b.Loop() {
				wrapped := w.runOther(w.program, "exec", job, "--", "/usr/bin/true")
				added = append(added, wrapped-w.runOther("/usr/bin/true"))
			}
			flood := w.command("exec", job, "--", "head", "-c", fmt.Sprint(1<<30), "/dev/zero")
			flood.Stdout = nil
			must(b, flood.Run())
			b.ReportMetric(0, "ns/op")
			slices.Sort(added)
			b.ReportMetric(milliseconds(added[len(added)/2], 1), "median-added-ms")
			b.ReportMetric(peakMiB(flood), "peak-MiB-at-1GiB")
		})
	}
}

// collection writes skills of about the size of public ones: 8 kB of SKILL.md,
// a reference page, and for one in four a script of 300 lines. They are in a git repository.
func (w *workspace) collection(n int) {
	const (
		sentence = "Read [the notes](references/notes.md), then use `the tool` on the user's data."
		function = "def f(a, b):\n    return json.dumps({'a': a, 'b': [b, a + 1]})\n\n"
		parser   = "p = argparse.ArgumentParser()\np.add_argument('--output')\np.parse_args()\n"
	)
	prose := strings.Repeat("## Section\n\n"+sentence+"\n\n- one point\n- another\n\n", 70)
	script := "import argparse, json\n" + strings.Repeat(function, 100) + parser
	for i := range n {
		dir := fmt.Sprintf("skills/skill-%d", i)
		text := fmt.Sprintf("---\nname: skill-%d\ndescription: Does a thing.\n---\n%s", i, prose)
		if i%4 == 0 {
			text += "```sh\npython3 scripts/tool.py --output out\n```\n"
			w.write(dir+"/scripts/tool.py", script)
		}
		w.write(dir+"/SKILL.md", text)
		w.write(dir+"/references/notes.md", prose)
	}
	w.runOther("sh", "-c", "git init -q && git add skills")
}

// spent is the time that commands took.
type spent struct{ wall, cpu time.Duration }

// run adds the time of a command and its children. Any checker may find faults, and exit with 1.
func (s *spent) run(b *testing.B, cmd *exec.Cmd) {
	b.Helper()
	began := time.Now()
	if code := exitCodeOf(b, cmd.Run()); code != 0 && code != 1 {
		b.Fatalf("%v: exit %d", cmd.Args, code)
	}
	s.wall += time.Since(began)
	s.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// lintPeer is another program that checks skills.
type lintPeer struct {
	name, program, lack string
	args                []string
	// eachSkill is set if it takes one skill, and not a collection.
	eachSkill bool
}

var lintPeers = []lintPeer{
	{
		name: "release", program: os.Getenv("LINT_BENCH_RELEASE"), args: []string{"lint", "--json"},
		lack: "set LINT_BENCH_RELEASE to the absolute path of an earlier release",
	},
	{
		name: "agnix", program: "agnix", args: []string{"--format", "json", "--max-files", "0"},
		lack: "pip install agnix",
	},
	{
		name: "skills-ref", program: "agentskills", args: []string{"validate"}, eachSkill: true,
		lack: "pip install skills-ref",
	},
}

// BenchmarkLintAgainstReference compares lint with each of lintPeers, on 600 generated skills.
// LINT_BENCH_DIR names a collection to use in their place.
func BenchmarkLintAgainstReference(b *testing.B) {
	for _, peer := range lintPeers {
		b.Run(peer.name, func(b *testing.B) {
			if _, err := exec.LookPath(peer.program); err != nil {
				b.Skip(peer.lack)
			}
			w := benchWorkspace(b)
			w.setenv("DO_NOT_TRACK=1")
			dir := os.Getenv("LINT_BENCH_DIR")
			if dir == "" {
				dir = "skills"
				w.collection(600)
			}
			// The first run finds the interpreter, and brings the files into memory.
			first := w.command("lint", "--json", dir)
			new(spent).run(b, first)
			targets := []string{dir}
			if peer.eachSkill {
				targets = nil
				for _, s := range envelopeOf[contract.Lint](b, fmt.Sprint(first.Stdout)).Data.Skills {
					targets = append(targets, s.Path)
				}
			}
			var ours, theirs spent
			for b.Loop() {
				ours.run(b, w.command("lint", "--json", dir))
				for _, target := range targets {
					cmd := exec.Command(peer.program, slices.Concat(peer.args, []string{target})...)
					cmd.Dir = first.Dir
					cmd.Env = first.Env
					theirs.run(b, cmd)
				}
			}
			reportSpeedup(b, ours.wall, theirs.wall)
			b.ReportMetric(float64(theirs.cpu)/float64(ours.cpu), "times-less-cpu")
		})
	}
}

// BenchmarkLintScale lints collections of growing size.
func BenchmarkLintScale(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(n, "_skills"), func(b *testing.B) {
			w := benchWorkspace(b)
			w.collection(n)
			var peak float64
			for b.Loop() {
				cmd := w.command("lint", "skills")
				must(b, cmd.Run())
				peak = max(peak, peakMiB(cmd))
			}
			b.ReportMetric(peak, "peak-MiB")
		})
	}
}
