package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

func cmdFixture(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata/fixtures", args[0]+".txtar"))
	ts.Check(err)
	for _, file := range archive.Files {
		ts.Check(writeFile(ts.MkAbs(file.Name), string(file.Data)))
	}
}

func cmdPut(ts *testscript.TestScript, _ bool, args []string) {
	text := os.Expand(strings.Join(args[1:], " "), ts.Getenv)
	ts.Check(writeFile(ts.MkAbs(args[0]), strings.ReplaceAll(text, `\n`, "\n")))
}

func cmdResave(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	var data []byte
	switch args[0] {
	case "bom":
		data = fmt.Append(nil, "\ufeff", text)
	case "crlf":
		data = []byte(strings.ReplaceAll(text, "\n", "\r\n"))
	case "utf16":
		data, _ = binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	default:
		ts.Fatalf("unknown form %q", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o644))
}

func cmdWheel(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writeWheel(ts.Getenv("WORK")+"/wheels", args[0], args[1], args[2:]...))
}

func cmdRealPip(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("PATH", realPip.path())
}

func cmdFaults(ts *testscript.TestScript, _ bool, args []string) {
	for i, kind := range args[1:] {
		ts.Check(writeFile(fmt.Sprintf("%s/faults/%s/%02d.%s", ts.Getenv("WORK"), args[0], i, kind), ""))
	}
}

func cmdSpv(ts *testscript.TestScript, _ bool, args []string) {
	expectExit(ts, args[0], contract.Tool, args[1:]...)
}

func cmdSh(ts *testscript.TestScript, _ bool, args []string) {
	expectExit(ts, args[0], "sh", "-c", args[1])
}

func cmdRun(ts *testscript.TestScript, _ bool, args []string) {
	expectExit(ts, args[0], contract.Tool, "exec", ts.Getenv("JOB"), "--", "sh", "-c", args[1])
}

func expectExit(ts *testscript.TestScript, want, program string, args ...string) {
	got := 0
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit %d, want %s", got, want)
	}
	rememberJob(ts)
}

// rememberJob sets $JOB if stdout is a brief or a result, and $RESUME if it is a brief.
func rememberJob(ts *testscript.TestScript) {
	stdout := []byte(ts.ReadFile("stdout"))
	var brief contract.Brief
	if json.Unmarshal(stdout, &brief) == nil && brief.WorkDir != "" {
		ts.Setenv("JOB", brief.WorkDir)
		ts.Setenv("RESUME", brief.ResumeCmd)
		return
	}
	var end contract.Envelope[contract.Result]
	if json.Unmarshal(stdout, &end) == nil && end.Data != nil && end.Data.WorkDir != "" {
		ts.Setenv("JOB", end.Data.WorkDir)
	}
}

func cmdDeliver(ts *testscript.TestScript, _ bool, args []string) {
	members := `"answer": "Done."`
	if len(args) > 0 {
		members = args[0]
	}
	if !strings.Contains(members, `"artifacts"`) {
		members += `, "artifacts": []`
	}
	cmdPut(ts, false, []string{ts.Getenv("JOB") + "/run_record.json", "{" + members + "}"})
	expectExit(ts, "2", contract.Tool, "--resume", ts.Getenv("JOB"))
	ts.Setenv("FACTS", ts.Getenv("JOB")+"/verify_facts.json")
}

func cmdReport(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.WriteFile(ts.Getenv("JOB")+"/skill_verify_report.md", []byte(validReport()), 0o644))
}

func cmdPublished(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], excerpt.LastLines(ts.ReadFile("stdout"), 1))
}
