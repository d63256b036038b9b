package python

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/self"
)

func TestTheHookIsCompiledOnceForAllJobs(t *testing.T) {
	s := newReadScene(t)
	source, err := hookFiles.ReadFile("hook/" + hookModule + ".py")
	if err != nil {
		t.Fatal(err)
	}
	newJob := func(wantStarts int) (dir string) {
		dir = t.TempDir()
		s.write(filepath.Join(dir, hookModule+".py"), string(source))
		if err := placeHookBytecode(t.Context(), disk.Beneath(dir), dir, s.toolchain); err != nil {
			t.Fatal(err)
		}
		s.started(wantStarts)
		return dir
	}
	newJob(1)
	newJob(1)
	s.tear(self.CacheDir() + "/hooks/*")
	dir := newJob(2)

	const load = "import " + hookModule + " as hook; print(hook.start.__code__.co_filename)"
	cmd := exec.Command(s.toolchain.Interpreter, "-S", "-v", "-c", load)
	cmd.Env = []string{"PYTHONPATH=" + dir}
	out, err := cmd.CombinedOutput()
	usesBytecode := strings.Contains(string(out), "# code object from '"+dir+"/__pycache__/")
	knowsItsFile := strings.Contains(string(out), "\n"+filepath.Join(dir, hookModule+".py")+"\n")
	if err != nil || !usesBytecode || !knowsItsFile {
		t.Errorf("%v\n%s", err, out)
	}
}
