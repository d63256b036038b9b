package nodes_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/nodes"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// writeCase writes a small skill and a case for it in dir, and returns the path of the case.
func writeCase(dir string) string {
	const skill = "---\nname: greet\ndescription: Greets the user. Use when asked for a greeting.\n---\n" +
		"Run `echo Hello`.\n"
	check(os.Mkdir(filepath.Join(dir, "greet"), 0o755))
	check(os.WriteFile(filepath.Join(dir, "greet", "SKILL.md"), []byte(skill), 0o644))
	path := filepath.Join(dir, "case.json")
	check(os.WriteFile(path, []byte(`{"skill_path": "greet", "demand": "Greet me."}`), 0o644))
	return path
}

// A program verifies a skill, and plays the agent itself.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()

	// To pass the briefs on to a real agent, also set Executable: "skill-publish-verify".
	job, err := nodes.Start(ctx, filepath.Join(dir, "jobs"), writeCase(dir), nodes.Options{Sandbox: "off"})
	check(err)
	defer job.Close()

	// The job first waits for the skill to be used.
	_, suspension, err := nodes.Run(ctx, job)
	check(err)
	use := suspension.Brief.(*contract.RunBrief)
	fmt.Println("demand:", use.Demand)
	_, err = nodes.Exec(ctx, job.Dir(), nodes.Command{Argv: []string{"echo", "Hello"}, Stdout: os.Stdout})
	check(err)
	check(os.WriteFile(use.RunRecordFile, []byte(`{"artifacts": [], "answer": "Hello"}`), 0o644))

	// Then it waits for the report.
	_, suspension, err = nodes.Run(ctx, job)
	check(err)
	review := suspension.Brief.(*contract.ReportBrief)
	var report strings.Builder
	for _, section := range review.ReportRequiredSections {
		fmt.Fprintf(&report, "## %s\n\nNothing to add.\n\n", section)
	}
	check(os.WriteFile(review.ReportFile, []byte(report.String()), 0o644))

	result, _, err := nodes.Run(ctx, job)
	check(err)
	fmt.Println("verdict:", result.Verdict)
	check(job.Finish())

	// Output:
	// demand: Greet me.
	// Hello
	// verdict: pass
}

func ExampleOptions_Check() {
	fmt.Println(nodes.Options{Installer: "conda"}.Check())
	// Output: there is no installer called "conda"; choose one of auto, pip, uv
}
