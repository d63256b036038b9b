package nodes_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/nodes"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start returns a job for the example's case.
func start(t *testing.T, options nodes.Options) *flow.Job {
	t.Helper()
	options.Sandbox = "off"
	job, err := nodes.Start(t.Context(), t.TempDir(), writeCase(t.TempDir()), options)
	must(t, err)
	t.Cleanup(func() { _ = job.Close() })
	return job
}

func TestCheckNamesWhatIsWrong(t *testing.T) {
	plain := filepath.Join(t.TempDir(), "plain")
	must(t, os.WriteFile(plain, nil, 0o600))
	limited := func(l contract.AgentLimits) nodes.Options {
		return nodes.Options{Agent: contract.AgentOptions{AgentLimits: l}}
	}
	for want, options := range map[string]nodes.Options{
		"auto, pip, uv":             {Installer: "conda"},
		"auto, bwrap, landlock":     {Sandbox: "docker"},
		"install timeout":           {InstallTimeout: -time.Second},
		"either --record":           {Record: true, Replay: true},
		"no agent called":           {Agent: contract.AgentOptions{Agent: "nobody"}},
		"which is a directory":      {HTML: t.TempDir()},
		"plain is not a directory":  {HTML: plain + "/page.html"},
		"permission denied":         {Executable: plain},
		"executable file not found": {Executable: "no-such-program"},
		"--budget":                  limited(contract.AgentLimits{Budget: new(math.NaN())}),
		"--timeout and":             limited(contract.AgentLimits{Timeout: new(-time.Second)}),
	} {
		err := options.Check()
		if err == nil || contract.AsError(err).Code != contract.CodeUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("want a usage error with %q, got %v", want, err)
		}
	}
	must(t, nodes.Options{}.Check())
	must(t, nodes.Options{Installer: "uv", Sandbox: "auto", HTML: t.TempDir() + "/new/page.html"}.Check())
}

func TestBriefsNameTheExecutable(t *testing.T) {
	dir := t.TempDir()
	tool := filepath.Join(dir, "tool")
	must(t, os.WriteFile(tool, []byte("#!/bin/sh\n"), 0o755))
	t.Chdir(dir)
	for given, want := range map[string]string{"./tool": tool, "": self.Path()} {
		started := start(t, nodes.Options{Executable: given})
		must(t, started.Close())
		job, err := flow.Open(t.Context(), started.Dir())
		must(t, err)
		defer job.Close()
		_, suspension, err := nodes.Run(t.Context(), job)
		must(t, err)
		brief := suspension.Brief.(*contract.RunBrief)
		if !strings.HasPrefix(brief.ExecCmd, want+" exec ") || !strings.HasPrefix(brief.ResumeCmd, want+" --resume ") {
			t.Errorf("for %q, the brief has %q and %q", given, brief.ExecCmd, brief.ResumeCmd)
		}
		if linked, _ := os.Readlink(filepath.Join(brief.VenvDir, "bin", contract.Tool)); linked != want {
			t.Errorf("for %q, the job's PATH has %q", given, linked)
		}
	}
}
