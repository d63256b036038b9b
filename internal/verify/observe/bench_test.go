package observe

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BenchmarkStart compares an interpreter's start with its hook, and with nothing observing it.
func BenchmarkStart(b *testing.B) {
	j := newJob(b, "", map[string]string{"skill/a.py": "", "skill/a.js": ""})
	for program, script := range map[string]string{"python3": "skill/a.py", "node": "skill/a.js"} {
		if _, err := exec.LookPath(program); err != nil {
			continue
		}
		line := program + " " + script
		b.Run(program+"/plain", func(b *testing.B) {
			for b.Loop() {
				j.unhooked(line)
			}
		})
		b.Run(program+"/hooked", func(b *testing.B) {
			for b.Loop() {
				j.run(line, true)
			}
		})
	}
}

func BenchmarkPrepare(b *testing.B) {
	j := newJob(b, "", nil)
	for b.Loop() {
		b.StopTimer()
		j.must(os.RemoveAll(filepath.Dir(j.env.HooksStamp())))
		j.must(os.Remove(filepath.Join(j.env.PythonToolchain().PackageDir, "_skill_verify.pth")))
		b.StartTimer()
		j.must(Prepare(b.Context(), j.env))
	}
}
